import { statSync } from "node:fs";
import { embedCode, openBuilder, overflow, settled } from "./support/embeds.js";
import { expect, field, figure, press, test } from "./support/site.js";

const CLASSIC = "runtime=simple&params=8&bits=4.8&bw=1000&tflops=165";

test("a strictly sandboxed frame answers, and leaves its host alone", async ({ page, site, article }) => {
  const src = `${site.url}?${CLASSIC}&embed=answer&edit=bw,device&title=<i>Mine</i>`;
  await article(`<input autofocus><iframe sandbox="allow-scripts" width="680" height="600" src="${src}"></iframe>`);
  const frame = page.frameLocator("iframe");
  await expect(figure(frame, "decode_tok_s")).toHaveAttribute("data-value", "125");
  await expect(frame.locator(".heading")).toHaveText("<i>Mine</i>");
  await expect(frame.locator("input[name]")).toHaveCount(2);
  await expect(page.locator("input")).toBeFocused();

  const entries = await page.evaluate(() => history.length);
  await field(frame, "device").fill("rtx 4090");
  await field(frame, "device").press("Enter");
  await field(frame, "bw").fill("2000");
  await expect(figure(frame, "decode_tok_s")).toHaveText("250");
  expect(await page.evaluate(() => history.length)).toBe(entries);
  await press(frame, "Play");
  await expect(frame.locator(".stream")).toContainText("A model answers");

  // The sandbox refuses a new tab.
  await frame.getByRole("link", { name: "Open in tokenpace" }).click();
  const selection = () => frame.locator("textarea").evaluate((area) => area.value.slice(area.selectionStart, area.selectionEnd));
  await expect.poll(selection).toMatch(/^http.*bw=2000.*output=500$/);
});

test("a refused clipboard shows the text instead", async ({ page, site, article }) => {
  await article(`<iframe width="680" height="700" src="${site.url}?embed=table"></iframe>`);
  await press(page.frameLocator("iframe"), "Copy as Markdown");
  await expect(page.frameLocator("iframe").locator("textarea")).toHaveValue(/^\| GB\/s/);
});

test("an embed never touches the visitor's storage", async ({ page, site }) => {
  await page.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => (window.wasTouched = true) }));
  await site.open("embed=full");
  await field(page, "prompt").fill("2");
  await expect(page.getByRole("link", { name: "Open in tokenpace" })).toHaveAttribute("href", /prompt=2&/);
  expect(await page.evaluate(() => window.wasTouched)).toBeUndefined();
});

test("the dialog's code works when pasted, and its script sizes each frame", async ({ page, site, article }) => {
  await site.open(CLASSIC);
  await openBuilder(page);
  await page.locator("#link-name").fill('A "title"');
  await page.getByRole("checkbox", { name: "Bandwidth" }).check();
  await expect(field(page.frameLocator("dialog iframe"), "bw")).toHaveValue("1000");
  const code = embedCode(page);
  const answer = await code.textContent();
  await page.locator("#share-embed").selectOption("working");
  await page.getByRole("checkbox", { name: "Add the script" }).check();
  await expect(code).toContainText("embed.js");

  await article(`<div style="width: 600px">${answer}${await code.textContent()}</div>`);
  for (const element of await page.locator("iframe").all()) {
    await element.scrollIntoViewIfNeeded();
    await expect(element).toHaveAttribute("title", 'A "title"');
    await element.contentFrame().locator("main.embed").waitFor();
    const content = () => element.contentFrame().locator("body").evaluate((body) => body.scrollHeight);
    await expect.poll(async () => Math.abs((await element.boundingBox()).height - (await content()))).toBeLessThan(2);
  }
  const heights = () => page.locator("iframe").evaluateAll((frames) => frames.map((frame) => frame.style.height));
  const before = await heights();
  await page.evaluate(() => new Promise((done) => [addEventListener("message", done), postMessage({ tokenpaceHeight: 7 }, "*")]));
  expect(await heights()).toEqual(before);

  const opened = page.waitForEvent("popup");
  await page.frameLocator("iframe").first().getByRole("link", { name: "Open in tokenpace" }).click();
  await expect((await opened).getByRole("button", { name: "Share" })).toBeVisible();
  expect(statSync("assets/embed.js").size).toBeLessThan(1000);
});

test("an embed without a verdict still says that the model does not fit", async ({ page, site }) => {
  await site.open("embed=chart&model=llama-3.3-70b&runtime=vllm");
  await expect(page.locator("main")).toContainText("It does not fit");
});

test("the answer fits 680 by 500", async ({ page, site }) => {
  await page.setViewportSize({ width: 680, height: 500 });
  const race = "prompt=32k&b.device=m4-max-40c&c.device=strix-halo-395&d.device=dgx-spark";
  for (const query of ["", "batch=8&reasoning=500&title=A+title&edit=device,prompt,output", "model=llama-3.3-70b", race]) {
    await site.open(`embed=answer&${query}`);
    expect(await overflow(page), query).toEqual({ across: 0, down: 0 });
  }
});

for (const view of ["answer", "chart", "working", "table", "full", "figure"]) {
  test(`the ${view} embed fits every width, in the theme that is asked for`, async ({ page, site }) => {
    await site.open(`embed=${view}&theme=dark`);
    await settled(page);
    await expect(page.locator("html")).toHaveCSS("background-color", "rgb(22, 23, 25)");
    for (const width of [320, 500, 900]) {
      await page.setViewportSize({ width, height: 600 });
      expect((await overflow(page)).across, `at ${width}`).toBe(0);
    }
  });
}
