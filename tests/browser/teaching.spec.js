// The opening page, as somebody who wants to understand the sum uses it.
import { expect, field, figure, press, test, type, unfold } from "./support/site.js";

test("the learner types the articles' own sum on the opening page", async ({ page, site }) => {
  await site.open();
  for (const key of ["model", "device"]) {
    await field(page, key).click();
    await page.locator(`#field-${key}-list`).getByRole("option").first().click();
  }
  for (const [key, text] of [["params", "8"], ["bits", "4.8"], ["bw", "1,000"]]) await type(page, key, text);
  await press(page, "Use the rule of thumb");

  await expect(page.locator(".is-decode .steps .result")).toHaveText(["4.80 GB", "208 tok/s", "125 tok/s", "4.0 s"]);
  await expect(page.locator(".verdict")).toContainText("125 tok/s");
  await expect(page.locator(".subject")).toHaveText(/^8B model at 4.8 bits on 1,000 GB\/s/);
  await expect(page).not.toHaveTitle(/Qwen/);
});

test("typing custom starts one's own", async ({ page, site }) => {
  await site.open();
  for (const key of ["model", "device"]) {
    await type(page, key, "custom");
    await page.keyboard.press("Enter");
  }
  await expect(page).toHaveURL(/params=.*bw=/);
  await expect(page).not.toHaveURL(/model=|device=/);
});

test("the rule of thumb stands beside the calibrated figure, with the reason", async ({ page, site }) => {
  await site.open("model=llama-3.1-8b&device=rtx-4090");
  const calibrated = await figure(page, "decode_tok_s").textContent();
  const [, rule] = (await page.locator(".other-way").textContent()).match(/says (\S+)\stok\/s: the rule assumes 60%.*llama.cpp reaches \d+%/);
  await press(page, "Use the rule of thumb");
  await expect(figure(page, "decode_tok_s")).toHaveText(rule);
  await expect(page.locator(".other-way")).toContainText(`decode is ${calibrated}`);
});

test("the working starts from the numbers in the form, and says where the rest goes", async ({ page, site }) => {
  await site.open();
  for (const key of ["active", "bits", "bw", "tflops", "prompt", "output"]) {
    await expect(page.locator("#working")).toContainText(await field(page, key).inputValue());
  }
  await expect(page.locator("#working .step")).toHaveCount(8);
  await page.locator(".is-decode summary", { hasText: /Why [\d.]+%/ }).click();
  await expect(page.locator(".shares")).toContainText(/at top speed.*fixed costs/);
  await unfold(page, "Every term");
  await expect(page.locator(".terms")).toContainText("Fetching the weights");
});

test("an edited preset says so in the title", async ({ page, site }) => {
  await site.open();
  await type(page, "params", "8");
  await expect(page.locator(".subject")).toContainText("Qwen3.8 27B (edited)");
});

test("the first screen of a laptop holds the main inputs, the answer and the steps", async ({ page, site }) => {
  await site.open();
  for (const key of ["model", "quant", "params", "active", "bits", "device", "gpus", "bw", "tflops", "vram", "prompt", "output", "context", "batch"]) {
    await expect(field(page, key)).toBeInViewport({ ratio: 1 });
  }
  await expect(page.locator("summary", { hasText: "KV cache" })).toContainText("64 layers");
  for (const step of await page.locator("#working .step").all()) await expect(step).toBeInViewport({ ratio: 1 });
});

test("a phone has the answer, the model and the machine on its first screen, and three in all", async ({ page, site }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await site.open();
  for (const part of [figure(page, "fits"), field(page, "model"), field(page, "device")]) await expect(part).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBeLessThan(844 * 3.2);
  await field(page, "batch").scrollIntoViewIfNeeded();
  await expect(page.locator(".one-line")).toBeInViewport();
  await expect(page.locator(".one-line")).toContainText("First token after");
});

test("the chart is drawn in both hues, and follows the theme, printing, an edit and its width", async ({ page, site }) => {
  await site.open();
  const [plot, curves] = [page.locator(".plot"), page.locator(".plot polyline[stroke-width='2']")];
  const hues = () => curves.evaluateAll((lines) => lines.map((line) => getComputedStyle(line).stroke));
  await expect.poll(hues).toEqual(["rgb(176, 84, 10)", "rgb(29, 95, 203)"]);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(hues).toEqual(["rgb(240, 169, 75)", "rgb(130, 180, 255)"]);
  await page.emulateMedia({ media: "print" });
  await expect.poll(hues).toEqual(["rgb(176, 84, 10)", "rgb(29, 95, 203)"]);
  await page.emulateMedia({ media: "screen" });

  const before = await curves.last().getAttribute("points");
  await field(page, "bw").fill("100");
  await expect(curves.last()).not.toHaveAttribute("points", before);

  await page.setViewportSize({ width: 390, height: 844 });
  await expect(plot.locator("svg")).toHaveAttribute("viewBox", "0 0 358 250");
});

test("the chart reads out by key, pointer and finger, and says where a curve ends", async ({ page, site }) => {
  await site.open("model=qwen3-8b&device=h200");
  const [readOut, plot] = [page.locator(".chart .read-out").first(), page.locator("#charts [tabindex='0']").first()];
  await plot.press("ArrowRight");
  await expect(readOut).toContainText("1,024 tokens in the chat: prefill");
  const { width } = await plot.boundingBox();
  await plot.hover({ position: { x: width - 20, y: 100 } });
  await expect(readOut).toHaveText(/^[\d,]+ tokens in the chat: model’s context ends at 40K$/);

  await press(page, "by batch");
  await expect(page).toHaveURL(/by=batch/);
  await expect(page.locator("#charts h2")).toHaveText("Speed as the batch grows");
  await plot.locator(".plot").dispatchEvent("pointerdown", { pointerType: "touch", clientX: (await plot.boundingBox()).x + width / 2 });
  await plot.dispatchEvent("pointerleave", { pointerType: "touch" });
  await expect(readOut).toContainText(/\d\d chats at once/);
});

test("each row of the bandwidth table has the speed that its machine then gets", async ({ page, site }) => {
  await site.open("model=llama-3.1-8b");
  await expect(page.locator("#bandwidths tr[aria-current]")).toContainText("RTX 3090");
  const row = page.locator("#bandwidths tr", { hasText: "M4 Max" });
  const speed = await row.locator(".speed").textContent();
  await row.getByRole("button").click();
  await expect(figure(page, "decode_tok_s")).toHaveText(speed);
  await expect(page.locator("#bandwidths tr[aria-current]")).toContainText("M4 Max");
});

test("listed bandwidths are bare ones, and a row applies its own", async ({ page, site }) => {
  await site.open("runtime=simple&params=8&bits=4.8&bw=1000");
  await unfold(page, "bandwidths of your own");
  await field(page, "bws").fill("100 400, 1,792");
  await expect(page.locator("#bandwidths tbody tr")).toHaveCount(3);
  await expect(page.locator("#bandwidths")).toContainText("only its bandwidth changed");
  await press(page, "400");
  await expect(figure(page, "decode_tok_s")).toHaveText("50.0");
  await expect(page.locator("#bandwidths tr[aria-current]")).toContainText("400");
});

test("the footer leads to the error and the method", async ({ page, site }) => {
  await site.open();
  await page.locator("footer").getByRole("link", { name: "Method" }).click();
  await expect(page.getByRole("heading", { name: "The rule of thumb" })).toBeVisible();
  const broken = (links) => links.filter((link) => link.protocol !== "https:" && !document.getElementById(link.hash.slice(1))).map((link) => link.href);
  expect(await page.locator("article a").evaluateAll(broken)).toEqual([]);
  await expect(page.locator("footer")).toContainText(/Data of \w+ 20\d\d/);
});
