// What happens between the keys.
import { expect, field, figure, note, pick, press, test, type, valueOf } from "./support/site.js";

const CLASSIC = "runtime=simple&params=8&bits=4.8&bw=500&tflops=165";

test("a value takes effect whole, and Escape puts the old one back", async ({ page, site }) => {
  await site.open(CLASSIC);
  await type(page, "bw", "1O00");
  await expect(field(page, "bw")).toHaveValue("1O00");
  await expect(note(page, "bw")).toContainText("is not a number");
  await expect(page.locator("#answer")).toContainText("last good answer");
  expect(await valueOf(page, "decode_tok_s")).toBe(62.5);
  await expect(page).toHaveURL(/&bw=500&/);

  await page.keyboard.press("Escape");
  await expect(field(page, "bw")).toHaveValue("500");
  await expect(page.locator("#answer")).not.toContainText("last good answer");

  await type(page, "bw", "2000");
  await expect(figure(page, "decode_tok_s")).toHaveText("250");
  await page.keyboard.press("Escape");
  await expect(figure(page, "decode_tok_s")).toHaveText("62.5");
});

test("a reload straight after typing keeps the last key", async ({ page, site }) => {
  await site.open();
  await type(page, "prompt", "12345");
  await page.reload();
  await expect(field(page, "prompt")).toHaveValue("12,345");
});

test("a browser that refuses the address gets it later", async ({ page, site }) => {
  await site.open();
  await page.evaluate(() => {
    history.replaceState = () => {
      throw new DOMException("too often", "SecurityError");
    };
  });
  await type(page, "prompt", "777");
  await page.evaluate(() => delete history.replaceState);
  await expect(page).toHaveURL(/prompt=777/);
});

test("choosing the same preset again changes nothing", async ({ page, site }) => {
  await site.open("model=llama-3.1-8b&params=9&device=m4-max-40c&vram=64&bw=400");
  const before = page.url();
  for (const [key, text] of [["model", "llama 3.1 8b"], ["device", "m4 max 40"]]) {
    await type(page, key, text);
    await page.keyboard.press("Enter");
    await field(page, key).click();
    await page.getByRole("option", { selected: true }).first().click();
  }
  await expect(field(page, "vram")).toHaveValue("64");
  expect(page.url()).toBe(before);
});

test("Enter on an empty picker keeps the choice", async ({ page, site }) => {
  await site.open("model=phi-4");
  await field(page, "model").focus();
  for (const key of ["Backspace", "Enter"]) await page.keyboard.press(key);
  await expect(field(page, "model")).toHaveValue("Phi-4 14B");
  await expect(page).toHaveURL(/model=phi-4&/);
});

test("Tab takes the highlighted row, and a second search replaces the first", async ({ page, site }) => {
  await site.open();
  await type(page, "device", "rtx 40");
  await page.keyboard.press("ArrowDown");
  const name = await page.locator("#field-device-list [aria-selected=true] > :first-child").textContent();
  await page.keyboard.press("Tab");
  await expect(field(page, "device")).toHaveValue(name);
  await expect(field(page, "runtime")).toBeFocused();

  await type(page, "device", "h200");
  await page.keyboard.press("Enter");
  await page.keyboard.type("strix halo");
  await expect(field(page, "device")).toHaveValue("strix halo");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/device=strix-halo-395/);
});

test("a list of like cards keeps each of them", async ({ page, site }) => {
  await site.open("device=h200");
  await type(page, "device", "3090, 3090 ti");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/device=rtx-3090,rtx-3090-ti/);
});

test("an offload does not follow the visitor to the next machine", async ({ page, site }) => {
  await site.open("model=gpt-oss-120b&device=rtx-3090&cpumoe=26");
  await type(page, "device", "h200");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/device=h200/);
  await expect(page).not.toHaveURL(/cpumoe/);
});

test("a link that was cut short says so", async ({ page, site }) => {
  for (const query of ["model=phi-4&device", "model=phi-4&quant=q4_k", "model=phi-4&device=strix-halo"]) {
    await site.open(query);
    await expect(page.locator(".messages")).toContainText("cut short");
  }
});

test("the answer follows a slider's drag, which Undo takes back as one", async ({ page, site }) => {
  await site.open("model=llama-3.1-8b");
  const [before, box] = [await valueOf(page, "decode_tok_s"), await page.getByRole("slider", { name: "Context" }).boundingBox()];
  await page.mouse.move(box.x + 8, box.y + box.height / 2);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width * 0.7, box.y + box.height / 2, { steps: 12 });
  await expect.poll(() => valueOf(page, "decode_tok_s")).toBeLessThan(before * 0.8);
  await page.mouse.up();
  await expect(page).toHaveURL(/context=\d+k/);
  await press(page, "Undo");
  await expect(field(page, "context")).toHaveValue("0");

  await page.getByRole("slider", { name: "Batch" }).press("ArrowRight");
  await expect(field(page, "batch")).toHaveValue("2");
});

test("Start again, a choice and a typed value can each be undone", async ({ page, site }) => {
  await site.open("model=phi-4&b.device=h200");
  const addresses = [page.url()];
  await type(page, "prompt", "4321");
  addresses.push(page.url());
  await pick(page, "quant", "q8_0");
  await expect(page).toHaveURL(/q8_0/);
  addresses.push(page.url());
  await press(page, "Start again");
  await expect(page).toHaveURL(/model=qwen3.8-27b.*prompt=1000&output=500$/);
  for (const address of addresses.reverse()) {
    await press(page, "Undo");
    await expect(page).toHaveURL(address);
  }
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
});

test("a field that another overrules says so", async ({ page, site }) => {
  await site.open("model=phi-4&size=9&bits=3");
  await expect(note(page, "bits")).toContainText("the file size decides");
});

for (const width of [320, 375]) {
  test(`at ${width} px no value is cut off, and no name scrolls the page`, async ({ page, site }) => {
    await page.setViewportSize({ width, height: 700 });
    const name = "x".repeat(120);
    for (const query of ["model=qwen3-coder-30b-a3b&device=m4-max-40c&runtime=lm-studio&prompt=128k", "model=deepseek-r1&device=b200&bw=7999.5&gpus=16&context=1m", `params=8&name=${name}&label=${name}&b.label=${name}y`]) {
      await site.open(query);
      const cut = await page.locator("#inputs [type=text]").evaluateAll((inputs) => inputs.filter((it) => it.scrollWidth > it.clientWidth + 1 && it.value.length < 40).map((it) => it.name));
      expect(cut, query).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), query).toBeLessThanOrEqual(width);
    }
  });
}
