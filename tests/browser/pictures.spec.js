import { readFileSync } from "node:fs";
import puppeteer from "puppeteer-core";
import { firefox } from "./support/browsers.js";
import { expect, figure, press, test, unfold } from "./support/site.js";

const RIG = "model=llama-3.1-8b&device=rtx-4090";
const preview = (page) => page.locator(".picture > div > svg").first();

async function saved(page, format) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, `Save as ${format}`)]);
  return readFileSync(await download.path());
}

/** The SVG as a program without the site's style sheet reads it. */
const parsed = (page, file) =>
  page.evaluate((text) => {
    const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    return {
      tags: [...new Set([...svg.querySelectorAll("*")].map((it) => it.localName))],
      text: [...svg.querySelectorAll("text")].map((it) => it.textContent.trim()).join(" "),
      paper: svg.querySelector("rect").getAttribute("fill"),
      size: ["width", "height"].map((side) => Number(svg.getAttribute(side))),
    };
  }, file.toString());

const spilling = (page) =>
  preview(page).evaluate((svg) => {
    const { left, right } = svg.getBoundingClientRect();
    const isOut = (box) => box.left < left || box.right > right;
    return [...svg.querySelectorAll("text")].filter((it) => isOut(it.getBoundingClientRect())).map((it) => it.textContent);
  });

test("the answer saves as an SVG that explains itself, light or dark, and as a PNG of twice its size", async ({ page, site }) => {
  await site.open(RIG);
  const decode = await figure(page, "decode_tok_s").textContent();
  await press(page, "Share");
  const file = await saved(page, "SVG");
  const light = await parsed(page, file);
  for (const part of ["Llama 3.1 8B Q4_K_M on RTX 4090", `${decode} tok/s`, "likely", site.url.slice(7, -1)]) expect(light.text).toContain(part);
  expect(file.toString()).not.toContain("var(");
  expect(light.paper).toBe("rgb(253, 252, 250)");

  await press(page, "Dark");
  expect((await parsed(page, await saved(page, "SVG"))).paper).toBe("rgb(22, 23, 25)");
  const png = await saved(page, "PNG");
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(light.size.map((side) => side * 2));
});

test("a picture and a post are copied", async ({ page, site, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await site.open(`${RIG}&b.device=m4-max-40c`);
  await press(page, "Share");
  await press(page, "Copy picture");
  await expect(page.locator(".picture")).toContainText("Copied");
  const copied = async () => (await createImageBitmap(await (await navigator.clipboard.read())[0].getType("image/png"))).width;
  expect(await page.evaluate(copied)).toBe(1600);

  await press(page, "Markdown");
  await page.getByRole("dialog").getByRole("button", { name: "Copy as Markdown" }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain(`](${page.url()})`);
});

test("a refused copy says so", async ({ page, site }) => {
  await page.addInitScript(() => delete window.ClipboardItem);
  await site.open(RIG);
  await press(page, "Share");
  await press(page, "Copy picture");
  await expect(page.locator(".picture")).toContainText("Save it instead");
});

const CHARTS = {
  [RIG]: ["RTX 4090", "tokens in the chat", "tok/s", "A band holds"],
  "view=find&budget=2000": ["Speed against price", "price, $"],
  "view=serve": ["Latency against load", "requests a second", "target, 2 s", "knee"],
  "view=accuracy&hardware=mac": ["published runs · Macs", "measured, tok/s"],
};

for (const [query, parts] of Object.entries(CHARTS)) {
  test(`the chart of ${query} saves with its subject and its axes`, async ({ page, site }) => {
    await site.open(query);
    await unfold(page, "As a picture");
    const { text } = await parsed(page, await saved(page, "SVG"));
    for (const part of parts) expect(text).toContain(part);
    expect(await spilling(page)).toEqual([]);
  });
}

test("a user's text stays text, and inside the card", async ({ page, site }) => {
  const name = '</text><script>x</script> & "var(--ink)"';
  await site.open(new URLSearchParams({ title: "W".repeat(119) + "\uffff", label: name, "b.bw": 500, "b.label": "字".repeat(120) }));
  await press(page, "Share");
  const { text, tags } = await parsed(page, await saved(page, "SVG"));
  expect(text).toContain(`A: ${name}`);
  expect(tags.sort()).toEqual(["polyline", "rect", "text", "title", "tspan"]);
  expect(await spilling(page)).toEqual([]);
});

test("Firefox draws the PNG", async ({ server }) => {
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: firefox() });
  try {
    const page = await browser.newPage();
    await page.goto(`${server.url}?${RIG}&theme=dark`);
    await page.locator("button::-p-text(Share)").click();
    await page.evaluate(() => {
      HTMLAnchorElement.prototype.click = function () {
        window.saved = this.href;
      };
    });
    await page.locator("button::-p-text(Save as PNG)").click();
    await page.waitForFunction(() => window.saved);
    const corner = await page.evaluate(async () => {
      const image = Object.assign(new Image(), { src: window.saved });
      await image.decode();
      const pen = new OffscreenCanvas(1, 1).getContext("2d");
      pen.drawImage(image, 0, 0);
      return [image.width, ...pen.getImageData(0, 0, 1, 1).data];
    });
    expect(corner).toEqual([1600, 22, 23, 25, 255]);
  } finally {
    await browser.close();
  }
});
