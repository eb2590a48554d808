import puppeteer from "puppeteer-core";
import { firefox } from "./support/browsers.js";
import { serveSite } from "./support/server.js";
import { expect, field, pick, test, unfold } from "./support/site.js";

const bytes = (files) => files.reduce((sum, file) => sum + file.bytes, 0);
const SHARED = ["model=qwen3-30b-a3b&quant=q4_k_m&device=rtx-3060-12gb&prompt=32k", "prompt=4k&b.device=m4-max-40c&turns=9", "embed=answer&title=Mine"];

for (const query of SHARED) {
  test(`${query} is answered within 200 kB, and nothing moves as the rest arrives`, async ({ page }) => {
    const server = await serveSite();
    const { promise: answered, resolve } = withResolvers();
    await page.route(/split_|chunk_/, async (route) => answered.then(() => route.continue()));
    await page.goto(`${server.url}?${query}`);
    const places = () => page.locator(".verdict, [data-figure]").evaluateAll((all) => all.map((it) => [it.textContent, it.getBoundingClientRect().x, it.getBoundingClientRect().y]));
    await page.locator("[data-figure]").first().waitFor();
    const first = await places();
    expect(bytes(server.sent)).toBeLessThanOrEqual(200_000);

    resolve();
    await page.locator("footer, .way-out").waitFor();
    await page.waitForLoadState("networkidle");
    server.close();
    expect(await places()).toEqual(first);
    expect(bytes(server.sent)).toBeLessThanOrEqual(340_000);
  });
}

function withResolvers() {
  const both = {};
  both.promise = new Promise((resolve) => (both.resolve = resolve));
  return both;
}

const FAILURES = {
  "without WebAssembly": (page) => page.addInitScript(() => delete window.WebAssembly),
  "after the app failed to load": (page) => page.route("**/split_app.wasm", (route) => route.abort()),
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
  await field(page, "prompt").blur();
  await expect(page.locator("#working")).toContainText("123 tokens");
  // The page panics when the browser refuses it an element.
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

/** Leaves the first request for a file unanswered, and lets its time run out. */
async function hang(page, file, act) {
  await page.clock.install();
  await page.route(file, () => {}, { times: 1 });
  const asked = page.waitForRequest(file);
  await act();
  await asked;
  await page.clock.fastForward(16_000);
}

test("a part that hangs times out, and can be tried again", async ({ page, site }) => {
  await hang(page, "**/split_imports.wasm", () => site.open("view=check"));
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.locator("#own-run")).toBeVisible();
});

test("an article that hangs times out, and can be tried again", async ({ page, site }) => {
  await hang(page, "**/guide.html", () => site.open("view=guide"));
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(page.locator("article")).toBeVisible();
});

test("an app that hangs times out, and can be tried again", async ({ page, site }) => {
  await hang(page, "**/split_app.wasm", () => page.goto(`${site.url}?prompt=123`));
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(field(page, "prompt")).toHaveValue("123");
});

test("names that hang time out, and load at the next try", async ({ page, site }) => {
  await hang(page, "**/split_names.wasm", () => site.open().then(() => pick(page, "device", "4090")));
  await expect(page.locator(".messages")).toContainText("try again");
  await pick(page, "device", "4090");
  await expect(page).toHaveURL(/device=rtx-4090/);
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
    const hues = (plot) => [...plot.querySelectorAll("polyline")].map((line) => getComputedStyle(line).stroke);
    await expect.poll(read(".plot", hues)).toContain("rgb(29, 95, 203)");
    await page.click("nav a:nth-of-type(3)");
    await expect.poll(read("#matches", (section) => section.textContent)).toContain("tok/s");
    await page.click("nav a:nth-of-type(4)");
    await expect.poll(read("#latency svg", (chart) => chart.textContent)).toContain("knee");
  } finally {
    await browser.close();
  }
});
