import { expect, field, figure, pick, press, test, unfold, valueOf } from "./support/site.js";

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
  await expect(page.getByRole("option", { selected: true }).first()).toContainText("Llama 3.1 405B");
  for (const key of ["ArrowDown", "ArrowDown", "Enter", "Tab"]) await page.keyboard.press(key);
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
  await expect(page.locator("#field-active-hint")).toContainText("more than the model’s 8 B");
  await expect(page.locator("#answer")).toContainText("last good answer");
  expect(await valueOf(page, "decode_tok_s")).toBe(125);

  await field(page, "params").fill("40");
  await expect(figure(page, "decode_tok_s")).toHaveText("50");
  await expect(page.locator("#answer")).not.toContainText("last good answer");
});

test("emptying a custom setup's field does not bring a preset back", async ({ page, site }) => {
  await site.open(CLASSIC);
  for (const [key, text] of [["params", "16"], ["bw", "500"]]) {
    await field(page, key).fill("");
    await expect(page.locator(`#field-${key}-hint`)).toContainText("is needed");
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

test("choosing a row of the bandwidth table applies it", async ({ page, site }) => {
  await site.open(CLASSIC);
  await field(page, "bws").fill("100 400, 800");
  await expect(page.locator("#bandwidths tbody tr")).toHaveCount(3);
  await press(page, "400");
  await expect(figure(page, "decode_tok_s")).toHaveText("50");
  await expect(page.locator("#bandwidths tr[aria-current]")).toContainText("400");
});

test("the charts are drawn in both hues, follow an edit, read out and save", async ({ page, site }) => {
  await site.open("batch=4");
  await expect(page.locator("canvas")).toHaveCount(3);
  const pixels = ([red, green, blue]) =>
    page.locator("canvas").first().evaluate((canvas, colour) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((_, at) => at % 4 === 0 && colour.every((value, channel) => data[at + channel] === value)).length;
    }, [red, green, blue]);
  await expect.poll(() => pixels([0xb0, 0x54, 0x0a])).toBeGreaterThan(500);
  await expect.poll(() => pixels([0x1d, 0x5f, 0xcb])).toBeGreaterThan(500);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(() => pixels([0x82, 0xb4, 0xff])).toBeGreaterThan(500);

  const picture = () => page.locator("canvas").first().evaluate((canvas) => canvas.toDataURL());
  const before = await picture();
  await field(page, "bw").fill("100");
  await expect.poll(picture).not.toBe(before);

  await page.getByRole("group", { name: "Speed as the chat grows" }).press("ArrowRight");
  await expect(page.locator(".chart .read-out").first()).toContainText("1,024 tokens in the chat");
  const saved = page.waitForEvent("download");
  await press(page, "Save as PNG");
  expect((await saved).suggestedFilename()).toBe("tokenpace.png");
});

test("what does not fit says so first, and one click mends it", async ({ page, site }) => {
  await site.open("model=gpt-oss-120b&device=rtx-3090");
  await expect(page.locator(".verdict")).toContainText("It does not fit");
  await page.getByRole("button", { name: /Experts of \d+ layers in RAM/ }).click();
  await expect(figure(page, "fits")).toHaveText("Fits");
  await expect(page.locator("summary", { hasText: "offload" })).toContainText(/Experts in RAM \d+/);
});

test("the focus stays nearby when the button that was pressed goes", async ({ page, site }) => {
  await site.open("model=gpt-oss-120b&device=rtx-3090");
  await page.getByRole("button", { name: /Experts of \d+ layers in RAM/ }).press("Enter");
  await expect(page.locator("#answer")).toBeFocused();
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
    await expect(page.locator(".messages, .warning, .figure.bad, .racer.out")).toHaveCount(0);
  }
});

test("on a phone the answer comes first, and one line of it stays in view", async ({ page, site }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await site.open();
  await expect(figure(page, "fits")).toBeInViewport();
  await field(page, "output").scrollIntoViewIfNeeded();
  await expect(page.locator(".one-line")).toBeInViewport();
  await expect(page.locator(".one-line")).toContainText("First token after");
});
