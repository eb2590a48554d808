import { expect, field, figure, note, pick, press, test, unfold, valueOf } from "./support/site.js";

const CLASSIC = "runtime=simple&params=8&bits=4.8&bw=1000&tflops=165&prompt=0&output=500";

test("a link opens, an edit changes the answer and the address, and a reload keeps both", async ({ page, site }) => {
  await site.open(CLASSIC);
  expect(await valueOf(page, "decode_tok_s")).toBe(125);
  for (const result of ["4.80 GB", "208 tok/s", "125 tok/s", "4.0 s"]) await expect(page.locator("#working")).toContainText(result);

  await field(page, "bw").fill("2 TB/s");
  await expect(figure(page, "decode_tok_s")).toHaveText("250");
  await expect(page.locator("#field-bw-hint")).toHaveText("Read as 2000 GB/s");
  await expect(page).toHaveURL(/&bw=2000&/);
  await page.reload();
  await expect(figure(page, "decode_tok_s")).toHaveText("250");
});

test("typing replaces the history entry, and choosing adds one", async ({ page, site }) => {
  await site.open("device=rtx-3090");
  const entries = () => page.evaluate(() => history.length);
  const before = await entries();
  await field(page, "prompt").fill("");
  await field(page, "prompt").pressSequentially("2500");
  await pick(page, "device", "h200");
  await page.getByRole("link", { name: "Guide" }).click();
  expect(await entries()).toBe(before + 2);

  await page.goBack();
  await page.goBack();
  await expect(field(page, "device")).toHaveValue("RTX 3090");
  await expect(field(page, "prompt")).toHaveValue("2,500");
  await page.goForward();
  await expect(field(page, "bw")).toHaveValue("4800");
});

test("presets are picked by keyboard alone", async ({ page, site }) => {
  await site.open();
  await field(page, "model").focus();
  await page.keyboard.type("llama31");
  await expect(page.getByRole("option", { selected: true }).first()).toContainText("Llama 3.1 8B");
  for (const key of ["ArrowDown", "ArrowUp", "Enter", "Tab"]) await page.keyboard.press(key);
  await page.keyboard.type("q8");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/model=llama-3.1-8b&quant=q8_0/);
  await expect(field(page, "params")).toHaveValue("8.03");

  await field(page, "device").fill("strix");
  await page.keyboard.press("Escape");
  await expect(field(page, "device")).toHaveValue("RTX 3090");
  await pick(page, "device", "rtx 3090, p40");
  await expect(page).toHaveURL(/device=rtx-3090,p40/);
});

test("an edited number is marked, and can be put back", async ({ page, site }) => {
  await site.open();
  await field(page, "bw").fill("500");
  await press(page, "Put Bandwidth back to 935.8");
  await expect(field(page, "bw")).toHaveValue("935.8");
  await expect(page).not.toHaveURL(/bw=/);
});

test("a bad value keeps its text and the last good answer", async ({ page, site }) => {
  await site.open(CLASSIC);
  await field(page, "active").fill("20");
  await expect(note(page, "active")).toContainText("more than the model’s 8 B");
  await expect(page.locator("#answer")).toContainText("last good answer");
  expect(await valueOf(page, "decode_tok_s")).toBe(125);

  await field(page, "params").fill("40");
  await expect(figure(page, "decode_tok_s")).toHaveText("50.0");
  await expect(page.locator("#answer")).not.toContainText("last good answer");
});

test("emptying a custom setup's field does not bring a preset back", async ({ page, site }) => {
  await site.open(CLASSIC);
  for (const [key, text] of [["params", "16"], ["bw", "500"]]) {
    await field(page, key).fill("");
    await expect(note(page, key)).toContainText("is needed");
    await field(page, key).fill(text);
  }
  await expect(figure(page, "decode_tok_s")).toHaveAttribute("data-value", "31.25");
  await expect(page).not.toHaveURL(/model=|device=/);
});

test("a damaged link opens, with its bad parts listed as text", async ({ page, site }) => {
  await site.open("model=lama-3.1-8b&device=h200&prompt=<img src=x>&colour=red");
  await expect(field(page, "device")).toHaveValue(/H200/);
  for (const phrase of ["nearest is llama-3.1-8b", "<img src=x>", "colour"]) await expect(page.locator(".messages")).toContainText(phrase);
});

test("what does not fit headlines no speed, and one click mends it", async ({ page, site }) => {
  await site.open("model=qwen3-32b&quant=fp8&device=rtx-4090&runtime=vllm");
  await expect(page.locator(".verdict")).toHaveText("It does not fit.");
  await expect(figure(page, "decode_tok_s")).toHaveText("–");
  await page.getByRole("button", { name: /2 cards/ }).press("Enter");
  await expect(figure(page, "fits")).toHaveText("Fits");
  // The button has gone, and the focus stays nearby.
  await expect(page.locator("#answer")).toBeFocused();
});

test("what spills is answered as it then runs, beside the RAM that this rests on", async ({ page, site }) => {
  await site.open("model=qwen3-30b-a3b&device=rtx-3060-12gb");
  await expect(page.locator(".verdict")).toHaveText(/^Runs with \d+ layers’ experts in RAM, at \d+\stok\/s/);
  const before = await valueOf(page, "decode_tok_s");
  await page.locator("#answer [name=rambw]").fill("40");
  await expect.poll(() => valueOf(page, "decode_tok_s")).toBeLessThan(before * 0.8);
  await expect(page.locator("#answer [name=rambw]")).toBeFocused();
  await expect(page.locator("summary", { hasText: "offload" })).toContainText("RAM speed 40");
});

test("the headline and the line that follows the scroll speak of the whole job", async ({ page, site }) => {
  await site.open("model=qwen3-8b&device=h200&prompt=4k&turns=30");
  await expect(page.locator(".verdict")).toContainText("turn 9");
  await page.locator("footer").scrollIntoViewIfNeeded();
  await expect(page.locator(".one-line")).toContainText("turn 9");
});

test("a name that could mean several things offers each", async ({ page, site }) => {
  await site.open("model=gemma+4&prompt=77");
  await page.locator(".messages").getByRole("button", { name: "Gemma 4 31B", exact: true }).click();
  await expect(page).toHaveURL(/model=gemma-4-31b.*prompt=77/);
  await expect(page.locator(".messages")).toHaveCount(0);
});

test("the measurements load only when they are wanted", async ({ page, site }) => {
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  await site.open("model=llama-3-8b&device=rtx-4090");
  expect(fetched.join()).not.toContain("evidence");
  await unfold(page, "Measured runs like this one");
  await expect(page.getByRole("group", { name: "Measured runs" }).locator("tbody tr").first()).toContainText("Llama 3 8B Q4_K_M on RTX 4090");
  expect(fetched.join()).toContain("evidence");

  await page.getByRole("link", { name: "Accuracy" }).click();
  await page.getByLabel("Filter").fill("thor awq");
  await expect(page.locator("#runs tbody tr")).toHaveCount(2);
  await page.locator("#runs tbody a").first().click();
  await expect(field(page, "device")).toHaveValue(/Thor/);
});

test("every example in the Guide opens without complaint", async ({ page, site }) => {
  await site.open("view=guide");
  await page.locator("article").waitFor();
  const links = await page.locator("article a").evaluateAll((links) => links.map((link) => link.search.slice(1)));
  expect(links.length).toBeGreaterThan(10);
  for (const query of links) {
    await site.open(query);
    await expect(page.locator(".messages, #answer .warning, .figure.bad, .racer.out")).toHaveCount(0);
  }
});
