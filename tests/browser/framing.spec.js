// The height in an embed's code holds it, without the script, at any width and wherever its controls are.
import { embedCode, openBuilder, overflow, settled, slide } from "./support/embeds.js";
import { expect, test } from "./support/site.js";

const WIDTHS = [320, 465, 570, 730];
const SMALL = "model=llama-3.1-8b&device=rtx-4090";
const SETUPS = [
  "",
  `${SMALL}&tunedecode=80&tuneprefill=120&title=What+a+long+context+does+to+both+speeds+on+my+own+RTX+4090&edit=context`,
  "model=qwen3-30b-a3b&device=rtx-3060-12gb&edit=quant:q2_k:q8_0:f16,prompt,batch:1..16",
  "model=llama-3.3-70b&runtime=vllm&quant=fp8&device=h100-sxm&rate=1&edit=rate:0.1..20,gpus:1:2:4",
  "turns=20&reasoning=2000&edit=device:m4-max-40c:strix-halo-395:dgx-spark:rtx-3060-12gb:h100-sxm,turns",
  "prompt=32k&b.device=m4-10c&b.vram=16&c.device=strix-halo-395&d.device=&d.decode=50&d.prefill=900&d.label=An+API&edit=prompt",
  "runtime=simple&params=8&bits=4.8&bw=1000&bws=100,200,400,800,1600,3200&edit=params,bw,model",
];
const SEARCHES = [
  "view=models&device=m2-8c&vram=8",
  "view=models&device=rtx-3060-12gb&tunedecode=80&turns=10&edit=device:m4-max-40c:rtx-5090:dgx-spark,mindecode",
  "view=find&budget=2000",
  "view=find&model=llama-3.3-70b&turns=10&title=What+to+buy&edit=budget,model:gpt-oss-120b:qwen3-8b:deepseek-r1",
  "view=serve&model=llama-3.3-70b&edit=rate",
  "view=serve&batch=200&precision=4-bit&edit=model:qwen3-8b:deepseek-r1,maxttft",
  "view=quants",
  "view=quants&model=llama-3.3-70b&edit=context",
];
const CASES = [
  ...["answer", "figure", "chart", "working", "table", "full"].flatMap((shown) => SETUPS.map((query) => [shown, query])),
  ...SEARCHES.map((query) => ["view", query]),
];

for (const [shown, query] of CASES) {
  test(`nothing is cut off from embed=${shown}&${query}`, async ({ page, site }) => {
    await site.open(query);
    await openBuilder(page);
    await page.locator("#share-embed").selectOption(shown);
    await expect(embedCode(page)).toContainText(`embed=${shown}`);
    const [, link, height] = (await embedCode(page).textContent()).match(/src="(.*?)".*height="(\d+)"/);
    const holds = async (width, when) => {
      await page.setViewportSize({ width, height: Number(height) });
      await settled(page);
      expect(await overflow(page), `${width} px, ${when}`).toEqual({ across: 0, down: 0 });
    };

    await site.open(new URL(link).search.slice(1));
    for (const width of WIDTHS) await holds(width, "as written");
    for (const chip of await page.locator(".controls [type=radio]").all()) {
      await chip.check();
      await holds(320, await chip.getAttribute("value"));
    }
    for (const slider of await page.locator(".controls [type=range]").all()) {
      for (const share of [0, 0.6, 0.85, 1]) {
        await slide(slider, share);
        await holds(320, `${await slider.getAttribute("data-key")} at ${share}`);
      }
    }
  });
}
