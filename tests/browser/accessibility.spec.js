import AxeBuilder from "@axe-core/playwright";
import { openBuilder } from "./support/embeds.js";
import { expect, field, press, test } from "./support/site.js";

const openEveryFold = async (page) => {
  await page.locator("details").evaluateAll((folds) => folds.forEach((fold) => (fold.open = true)));
  await page.getByRole("group", { name: "Measured runs" }).waitFor();
};

const sharing = (way, shown) => async (page) => {
  await press(page, "Share");
  await press(page, way);
  await page.locator(shown).waitFor();
};

const VIEWS = {
  calculator: ["model=llama-3.3-70b&turns=3&colour=red", openEveryFold],
  comparison: ["b.device=m4-10c&b.vram=16&c.device=&c.decode=50&c.prefill=900", (page) => press(page, "Play")],
  search: ["", (page) => field(page, "device").fill("mac")],
  stale: ["", (page) => field(page, "bw").fill("fast")],
  share: ["", sharing("Picture", ".picture svg")],
  markdown: ["b.device=m4-max-40c", sharing("Markdown", ".post")],
  saved: ["", sharing("Saved", "#share-name")],
  find: ["view=find&budget=2000", (page) => page.locator("#value svg").waitFor()],
  price: ["view=find", (page) => press(page, "Set price")],
  models: ["view=models&device=rtx-4060-ti", (page) => press(page, "Detect my machine")],
  serve: ["view=serve&apiin=1&apiout=4", (page) => page.locator("#throughput svg").first().waitFor()],
  commands: ["view=serve&batch=50", (page) => press(page, "Commands")],
  quants: ["view=quants"],
  "empty check": ["view=check", (page) => page.locator("#own-run").waitFor()],
  check: ["view=check", (page) => page.locator("#own-run").fill("llama 3.1 8b on a 3060: pp512 700, tg128 20")],
  accuracy: ["view=accuracy"],
  guide: ["view=guide"],
  method: ["view=method", (page) => page.locator("article").waitFor()],
  opening: [""],
  spilled: ["model=qwen3-30b-a3b&device=rtx-3060-12gb"],
  ...Object.fromEntries(["answer", "chart", "working", "table", "full"].map((view) => [`${view} embed`, [`embed=${view}&edit=model,prompt`]])),
  "figure embed": ["embed=figure&edit=context,quant:q8_0:f16,runtime", (page) => page.getByRole("radio", { name: "F16" }).check()],
  "embedded comparison": ["embed=figure&b.device=m4-max-40c&title=Two&edit=prompt"],
  "embedded search": ["embed=view&view=models&edit=mindecode"],
  "embedded plan": ["embed=view&view=serve&edit=rate"],
  "embed builder": ["edit=context,quant:q8_0,batch:1:8", openBuilder],
};

for (const [name, [query, prepare]] of Object.entries(VIEWS)) {
  test(`axe finds nothing in the ${name} view`, async ({ page, site }) => {
    await site.open(query);
    await prepare?.(page);
    await expect(page.getByText("Loading…")).toHaveCount(0);
    for (const width of [360, 1366]) {
      for (const colorScheme of ["light", "dark"]) {
        await page.setViewportSize({ width, height: 800 });
        await page.emulateMedia({ colorScheme });
        const { violations } = await new AxeBuilder({ page }).options({ iframes: false, rules: { "target-size": { enabled: true } } }).analyze();
        const findings = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 160)}`));
        expect(findings, `${width} px, ${colorScheme}`).toEqual([]);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
      }
    }
  });
}

test("a result is announced once, when typing pauses", async ({ page, site }) => {
  await page.clock.install();
  await site.open("decode=5&prompt=0");
  await page.clock.pauseAt(Date.now() + 60_000);
  const spoken = page.locator("#answer [role=status]");
  for (const text of ["1", "12", "123"]) await field(page, "decode").fill(text);
  await expect(spoken).toBeEmpty();
  await page.clock.runFor(1500);
  await expect(spoken).toHaveText("It decodes at 123 tok/s.");
});
