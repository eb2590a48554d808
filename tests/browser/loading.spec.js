import puppeteer from "puppeteer-core";
import { firefox } from "./support/browsers.js";
import { serveSite } from "./support/server.js";
import { expect, field, test, unfold } from "./support/site.js";

const BUDGET = 300_000;

for (const query of ["prompt=32k&b.device=m4-max-40c&turns=9", "embed=full", "view=find", "view=guide", "view=accuracy"]) {
  test(`a link to ${query} loads at most 300 kB gzipped`, async ({ page }) => {
    const server = await serveSite();
    await page.goto(`${server.url}?${query}`, { waitUntil: "networkidle" });
    await expect(page.locator("#frame").or(page.getByText("Loading…"))).toHaveCount(0);
    server.close();
    expect(server.sent.reduce((sum, file) => sum + file.bytes, 0)).toBeLessThanOrEqual(BUDGET);
  });
}

const FAILURES = {
  "without WebAssembly": (page) => page.addInitScript(() => delete window.WebAssembly),
  "after a failed load": (page) => page.route("**/site_bg.wasm", (route) => route.abort()),
};

for (const [name, sabotage] of Object.entries(FAILURES)) {
  test(`${name}, the visitor gets a message and keeps the link`, async ({ page, site }) => {
    await sabotage(page);
    await site.open("prompt=123");
    await expect(page.getByRole("alert")).toContainText("could not run");
    await expect(page.getByRole("link")).toHaveText(/prompt=123/);
  });
}

test("after a panic, the visitor gets a message and keeps the link", async ({ page, site }) => {
  await site.open();
  await field(page, "prompt").fill("123");
  // Leptos panics when the browser refuses it an element.
  await page.evaluate(() => {
    const create = document.createElement.bind(document);
    document.createElement = (tag) => (tag === "span" ? create("not a tag") : create(tag));
  });
  await page.getByRole("button", { name: "Bulk job" }).click();
  await expect(page.getByRole("alert")).toContainText("could not run");
  await expect(page.getByRole("link")).toHaveText(/docs=1000/);
  site.faults.length = 0;
});

test("a part that fails to load can be tried again", async ({ page, site }) => {
  await page.route("**/split_extras.wasm", (route) => route.abort(), { times: 1 });
  await site.open();
  await unfold(page, "Cost");
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(field(page, "price")).toBeVisible();
});

test("Firefox answers, follows an edit, draws and loads a part on demand", async ({ server }) => {
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: firefox() });
  try {
    const page = await browser.newPage();
    const read = (selector, look) => () => page.$eval(selector, look).catch(() => null);
    await page.goto(`${server.url}?runtime=simple&params=8&bits=4.8&bw=100&tflops=165&theme=light`);
    await page.waitForSelector("[name=bw]");
    await page.focus("[name=bw]");
    await page.keyboard.press("End");
    await page.keyboard.type("0");
    await expect.poll(read('[data-figure="decode_tok_s"]', (figure) => figure.dataset.value)).toBe("125");
    const hasBlue = (canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.join().includes("29,95,203,255");
    await expect.poll(read("canvas", hasBlue)).toBe(true);
    await page.click("nav a:nth-of-type(2)");
    await expect.poll(read("#matches", (section) => section.textContent)).toContain("tok/s");
  } finally {
    await browser.close();
  }
});
