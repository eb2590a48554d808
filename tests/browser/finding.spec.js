import { readFile } from "node:fs/promises";
import { expect, field, figure, pick, press, test } from "./support/site.js";

const stored = (page) => page.evaluate(() => localStorage.getItem("tokenpace.machine"));

// Makes WebGL give this name for the GPU.
const naming = (page, renderer) =>
  page.addInitScript((name) => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      if (kind !== "webgl") return getContext.call(this, kind, ...rest);
      globalThis.wasAsked = true;
      return { getExtension: () => ({}), getParameter: () => name };
    };
  }, renderer);

test("the owner gets a short list with commands from two inputs", async ({ page, context, site }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await site.open();
  await press(page, "What can it run?");
  await page.locator(".pick").first().waitFor();
  await pick(page, "device", "MacBook Air M2");
  await field(page, "runtime").selectOption("ollama");
  await expect(page.locator("#picks")).toContainText("24 GB version, the largest");
  await press(page, "16 GB");

  await expect(page.locator(".subject")).toContainText(/M2 .*16 GB with Ollama/);
  await expect(page.locator(".pick").first()).toContainText(/Largest.*Decode\d+ tok\/s.*Longest context\d+K.*ollama run [a-z]/s);
  await expect(page.locator(".pick").last()).toBeInViewport();
  await press(page, "Copy");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(/\nollama run \S+ --verbose$/);
  await expect(page.locator("#matches tbody tr")).toHaveCount(10);
  await field(page, "like").fill("gemma");
  await expect(page.locator("#matches tbody tr").filter({ hasNotText: "Gemma" })).toHaveCount(0);
});

test("models that need system RAM appear only once it is given", async ({ page, site }) => {
  await site.open("view=models&device=rtx-4060-laptop");
  await expect(page.locator("#picks")).toContainText("Give the system RAM");
  await expect(page.locator(".finder")).not.toContainText("experts in RAM");
  await press(page, "32");
  await expect(page.locator(".pick").first()).toContainText("experts in RAM");
  await expect(page).toHaveURL(/ram=32/);
});

test("the machine is remembered, but not one that came with a link", async ({ page, site }) => {
  await site.open("view=models&device=h200");
  await page.locator(".pick").first().waitFor();
  expect(await stored(page)).toBeNull();
  await pick(page, "device", "rtx 3060 12gb");
  await expect.poll(() => stored(page)).toMatch(/^\{"version":1,"query":"device=rtx-3060-12gb/);

  await site.open("device=m4-10c");
  await field(page, "prompt").fill("77");
  await page.getByRole("link", { name: "What can I run?" }).click();
  await expect(page.getByRole("button", { name: /^Use my RTX 3060/ })).toBeVisible();
  await site.open("view=models");
  await expect(page.locator(".subject")).toContainText("RTX 3060");
  await press(page, "Forget it");
  expect(await stored(page)).toBeNull();
});

test("a remembered machine that cannot be read is left alone", async ({ page, site }) => {
  const newer = '{"version":2,"machine":{}}';
  await site.open();
  await page.evaluate((text) => localStorage.setItem("tokenpace.machine", text), newer);
  await site.open("view=models");
  await expect(page.getByText("Your remembered machine was stored by a newer version")).toBeVisible();
  await pick(page, "device", "rtx 4090");
  await expect(page.locator(".subject")).toContainText("RTX 4090");
  expect(await stored(page)).toBe(newer);
});

test("the machine is detected on a click, and offered as a guess", async ({ page, site }) => {
  await naming(page, "ANGLE (NVIDIA, NVIDIA GeForce RTX 4070 (0x00002786) Direct3D11 vs_5_0 ps_5_0, D3D11)");
  await site.open("view=models");
  await page.locator(".pick").first().waitFor();
  expect(await page.evaluate(() => globalThis.wasAsked)).toBeUndefined();
  await press(page, "Detect my machine");
  await expect(page.locator(".guess")).toContainText("It is a guess");
  await expect(page).toHaveURL(/device=rtx-3090/);
  await press(page, "Use RTX 4070");
  await expect(page.locator(".subject")).toContainText("RTX 4070");
});

test("a blurred name is not offered", async ({ page, site }) => {
  await naming(page, "Apple M1, or similar");
  await site.open("view=models");
  await press(page, "Detect my machine");
  await expect(page.locator(".guess")).toContainText("Firefox blurs");
  await expect(page.locator(".guess button")).toHaveCount(0);
});

test("one screen tells the buyer which, why and for how much", async ({ page, site }) => {
  await site.open("view=find");
  await field(page, "budget").fill("$2,000");
  await press(page, "Coding agent");
  await expect(page.locator(".subject")).toContainText("12 turns");
  await expect(page.locator(".verdict")).toHaveText(/^Best for \$2,000: RTX 3090, at about \$1,700 without the PC/);
  await expect(page.locator(".pick")).toHaveText([/RTX 3090.*street price of Oct 2026/, /Cheapest/, /Mac/, /Strix Halo/]);
  await expect(page.locator(".pick").last()).toBeInViewport({ ratio: 1 });

  await page.getByRole("group", { name: "Speed against price" }).press("ArrowLeft");
  await expect(page.locator("#value .read-out").first()).toContainText(/a best buy: \d+ tok\/s for \$/);
  await press(page, "Compare these side by side");
  await expect(page.locator(".racer")).toHaveCount(4);
  await expect(page.locator(".verdict")).toBeInViewport();
});

test("any price can be overwritten, and travels in the link", async ({ page, site }) => {
  await site.open("view=find&budget=2000&context=24k");
  await press(page, "Set price");
  const [dialog, own] = [page.getByRole("dialog"), page.locator("#own-price")];
  await expect(dialog.locator("tr[aria-current]")).toContainText(/\$1,700.*used.*street.*2026-10-20/);
  await own.fill("cheap");
  await own.press("Enter");
  await expect(dialog).toContainText("“cheap”");
  await own.fill("900");
  await own.press("Enter");
  await expect(page.locator(".verdict")).toContainText("RTX 3090, at about $900");

  await page.locator("#unpriced").getByRole("button", { name: "Set price" }).first().click();
  await expect(dialog).toContainText("No price is known");
  await own.fill("1500");
  await own.press("Enter");
  await expect(page.locator(".verdict")).toContainText("$1,500");
  await page.reload();
  await expect(page.locator("#matches tr", { hasText: "your price" })).toHaveCount(2);
});

test("opening a row scrolls to the answer, and Back returns to the row", async ({ page, site }) => {
  await site.open("view=find&model=llama-3.1-8b");
  await page.locator("#matches .more").click();
  const row = page.locator("#matches .row-choice").nth(40);
  await row.scrollIntoViewIfNeeded();
  const [name, { y }] = [await row.textContent(), await row.boundingBox()];
  await row.click();
  await expect(page.locator(".subject")).toContainText(name);
  await expect(figure(page, "decode_tok_s")).toBeInViewport();

  await page.goBack();
  await expect(row).toHaveText(name);
  await expect.poll(async () => Math.abs((await row.boundingBox()).y - y)).toBeLessThan(2);
  await page.locator("#matches tr", { has: page.getByRole("button", { name, exact: true }) }).getByRole("button", { name: "Compare" }).click();
  await expect(page.locator(".racer").last()).toBeInViewport();
});

test("on a phone the form comes first", async ({ page, site }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  for (const view of ["find", "models", "quants"]) {
    await site.open(`view=${view}`);
    const [form, found] = [await page.locator("#inputs").boundingBox(), await page.locator(".finder").boundingBox()];
    expect(form.y).toBeLessThan(found.y);
    if (view !== "quants") await expect(page.locator(".verdict")).toBeInViewport({ ratio: 1 });
  }
});

test("each list is saved under its own name, in plain numbers", async ({ page, site }) => {
  await site.open("view=find&budget=2000");
  await page.locator("#misses").waitFor();
  const files = new Map();
  for (const button of await page.getByRole("button", { name: "Save as CSV" }).all()) {
    const [file] = await Promise.all([page.waitForEvent("download"), button.click()]);
    files.set(file.suggestedFilename(), await readFile(await file.path(), "utf8"));
  }
  expect(files.size).toBe(3);
  const csv = files.get("tokenpace-machines-that-meet-your-targets.csv");
  expect(csv).toContain('"First token, s","In all, s","Memory, GB","Price, $"');
  expect(csv).toMatch(/\r\n"RTX 3090"(,[\d.]+){4},1700,"card alone/);
});

test("the quants of a model are listed for a machine", async ({ page, site }) => {
  await site.open("view=find&device=rtx-3060-12gb&model=llama-3.3-70b");
  await press(page, "See this model in every quant");
  await expect(page.locator("#quants tr", { hasText: "BF16" })).toContainText("Too big");
});
