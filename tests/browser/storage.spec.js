import { readFileSync } from "node:fs";
import { expect, field, press, test } from "./support/site.js";

const stored = (page) => page.evaluate(() => ({ ...localStorage }));

async function save(page, name) {
  await page.locator("#share-name").fill(name);
  await press(page, "Save");
}

test("the last setup is remembered, and a link wins over it", async ({ page, site }) => {
  await site.open();
  await field(page, "prompt").fill("4321");
  await site.open("prompt=5");
  await expect(field(page, "prompt")).toHaveValue("5");
  await site.open("utm_source=x");
  await expect(field(page, "prompt")).toHaveValue("4,321");
});

test("a second tab neither undoes a save nor takes its name", async ({ page, context, site }) => {
  const other = await context.newPage();
  await other.goto(`${site.url}?prompt=222`);
  await press(other, "Share");
  await press(other, "Saved");
  await site.open("prompt=111");
  await press(page, "Share");
  await press(page, "Saved");
  await save(page, "<b>mine</b>");
  await save(other, "<b>mine</b>");
  await expect(other.getByRole("dialog")).toContainText("is taken");
  await save(other, "theirs");

  await press(other, "<b>mine</b>");
  await expect(field(other, "prompt")).toHaveValue("111");
  await expect(page.getByRole("button", { name: "theirs" })).toBeVisible();
});

test("what a release stored still opens", async ({ page, site }) => {
  const [[text, query]] = JSON.parse(readFileSync("tests/engine/released/1.0.json", "utf8")).stored;
  await page.addInitScript((text) => localStorage.setItem("tokenpace.last", text), text);
  await site.open();
  await expect(page).toHaveURL(`${site.url}?${query}`);
});

test("corrupt storage gives a message and is not overwritten", async ({ page, site }) => {
  const corrupt = { "tokenpace.last": "{oops", "tokenpace.saved.old": '{"version":9}' };
  await site.open("prompt=1");
  await page.evaluate((entries) => Object.assign(localStorage, entries), corrupt);
  await site.open();
  await expect(page.locator(".messages")).toContainText("is damaged");
  await field(page, "prompt").fill("2");
  await press(page, "Share");
  await press(page, "Saved");
  await expect(page.getByRole("dialog")).toContainText("“old” was stored by a newer version");
  await save(page, "old");
  expect(await stored(page)).toEqual(corrupt);
});

test("full storage gives a message", async ({ page, site }) => {
  await site.open();
  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size >= 1; key += 1) {
      try {
        localStorage.setItem(key, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await press(page, "Share");
  await press(page, "Saved");
  await save(page, "mine");
  await expect(page.getByRole("dialog")).toContainText("storage is full");
});

test("blocked storage gives a message, and the calculator works", async ({ page, site }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("blocked", "SecurityError");
    };
    if (window === top) Object.defineProperty(window, "localStorage", { get });
  });
  await site.open();
  await field(page, "prompt").fill("2");
  await press(page, "Share");
  await press(page, "Saved");
  await expect(page.getByRole("dialog")).toContainText("blocks storage");
});
