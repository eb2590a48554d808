import { readFile } from "node:fs/promises";
import { expect, field, pick, press, test, unfold } from "./support/site.js";

test("the buyer compares three machines in at most eight interactions, on the first screen", async ({ page, site }) => {
  await site.open();
  const interactions = [
    () => press(page, "Coding agent"),
    () => field(page, "compare").click(),
    () => page.keyboard.type("64 GB Mac Studio"),
    () => page.keyboard.press("Enter"),
    () => page.keyboard.type("Strix Halo"),
    () => page.keyboard.press("Enter"),
  ];
  expect(interactions.length).toBeLessThanOrEqual(8);
  for (const interact of interactions) await interact();

  await expect(page.locator(".racer")).toHaveText([/RTX 3090.*Fits/, /M4 Max.*64 GB.*Fits/, /Strix Halo.*Fits/]);
  await expect(page.locator(".verdict")).toContainText("RTX 3090 finishes first");
  await expect(page.locator(".because")).toContainText(/RTX 3090 prefills [\d.]+× as fast.*; M4 Max.* holds a chat/);
  const costs = page.getByRole("group", { name: "Cost side by side" }).locator("tbody tr");
  await expect(costs).toHaveText([/RTX 3090.*\$1,700.*card alone/, /M4 Max.*\$2,699.*launch price/, /Strix Halo.*\$3,599/]);
  await expect(costs.last()).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => scrollY)).toBe(0);
  for (const row of await page.locator(".racer").all()) await expect(row).toBeInViewport({ ratio: 1 });
  await expect(page).toHaveURL(/turns=12.*b.device=m4-max-40c&b.vram=64.*c.device=strix-halo-395/);
});

test("each setup of a comparison is edited on its own, and the work for all", async ({ page, site }) => {
  await site.open("device=rtx-3090&b.device=rtx-4090");
  await press(page, "B");
  await pick(page, "quant", "q6_k");
  await field(page, "prompt").fill("77");
  await expect(page).toHaveURL(/quant=q4_k_m.*&prompt=77&.*b.quant=q6_k/);
  await press(page, "A");
  await press(page, "Remove A");
  await expect(page).toHaveURL(/quant=q6_k&device=rtx-4090.*prompt=77&output=500$/);
});

test("known speeds join a comparison, marked as given, with a cold start", async ({ page, site }) => {
  await site.open();
  await pick(page, "compare", "api");
  await field(page, "decode").fill("250");
  await field(page, "load").fill("20");
  await expect(page.locator(".racer").nth(1)).toContainText(/given.*21 s cold.*250/);
});

test("a comparison warns of every setup, and a fix goes to the one that needs it", async ({ page, site }) => {
  await site.open("model=qwen3-32b&b.device=m4-max-40c&b.runtime=vllm");
  await expect(page.locator("#answer")).toContainText("B: vLLM is not usually run on Metal");
  await press(page, "Use llama.cpp");
  await expect(page).toHaveURL(/b.runtime=llama.cpp/);
  await expect(page.locator(".warning")).toHaveCount(0);
});

test("a whole job is played out turn by turn", async ({ page, site }) => {
  await site.open("model=qwen3-32b&prompt=2000");
  await unfold(page, "Longer work");
  await field(page, "turns").fill("1000");
  await expect(page.locator(".verdict")).toHaveText(/The chat stops fitting at turn \d+/);
  await expect(page.locator(".because")).toContainText(/leaves room for \d+ of its 1,000 turns/);
  await unfold(page, "Turn by turn");
  await expect(page.getByText("40 of the 1,000 turns")).toBeVisible();
  await expect(page.getByRole("group", { name: "Turn by turn" }).locator("tbody tr").first()).toContainText("2,500");
});

test("Play starts only when asked, and can be paused and skipped", async ({ page, site }) => {
  await site.open("decode=1&prefill=1&prompt=5000&reasoning=5000&b.decode=2");
  await expect(page.locator(".screen")).toHaveCount(0);
  await press(page, "Play");
  await expect(page.locator(".doing")).toHaveText([/Reading/, /Reading/]);
  await press(page, "Skip ahead");
  await expect(page.locator(".doing")).toHaveText([/Thinking/, "Writing"]);
  await expect(page.locator(".stream").nth(1)).toContainText("A model answers");
  await press(page, "Pause");
  await expect(page.getByRole("button", { name: "Resume" })).toBeVisible();
  await field(page, "output").fill("9");
  await expect(page.locator(".screen")).toHaveCount(0);
});

test("a setup that cannot do the work does not play", async ({ page, site }) => {
  await site.open("model=llama-3.3-70b&quant=awq&device=rtx-5090&runtime=vllm&b.device=h200&b.runtime=vllm");
  await press(page, "Play");
  await press(page, "Skip ahead");
  await press(page, "Skip ahead");
  await expect(page.locator(".doing")).toHaveText(["It does not fit.", /Done in/]);
  await expect(page.locator(".stream").first()).toHaveText("");
});

test("a double click on Remove takes one setup, and Undo brings it back", async ({ page, site }) => {
  await site.open("device=rtx-3090&b.device=rtx-4090&c.device=rtx-5090");
  await page.getByRole("button", { name: "Remove A" }).dblclick();
  await expect(page.locator(".racer")).toHaveText([/RTX 4090/, /RTX 5090/]);
  await press(page, "Undo");
  await expect(page.locator(".racer")).toHaveText([/RTX 3090/, /RTX 4090/, /RTX 5090/]);
});

test("costs, flags and tables can be taken away", async ({ page, context, site }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await site.open("model=llama-3.1-8b&device=rtx-4090");
  await press(page, "Copy link");
  await expect.poll(clipboard).toBe(page.url());

  await unfold(page, "Cost");
  await expect(page.getByText("The launch price was $1,599")).toBeVisible();
  await field(page, "price").fill("$1,000");
  await expect(page.getByRole("group", { name: "Cost" })).toContainText(/for a dollar0\.1\d tok\/s/);

  await unfold(page, "The command");
  await press(page, "Copy the command");
  await expect.poll(clipboard).toMatch(/^llama-server .* -c \d+/);
  await press(page, "Copy as Markdown");
  await expect.poll(clipboard).toContain("| GB/s | Machine |");
  const saved = page.waitForEvent("download");
  await press(page, "Save as CSV");
  expect(await readFile(await (await saved).path(), "utf8")).toContain('\r\n1792,"RTX 5090"');
});
