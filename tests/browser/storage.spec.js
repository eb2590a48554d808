import { readFileSync } from "node:fs";
import { drop, expect, field, press, test } from "./support/site.js";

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

test("a link's name is the tab's title, as text, and goes and comes back with its setup", async ({ page, site }) => {
  const name = '<b>Zoë & "Al"</b> #1';
  await site.open("prompt=111");
  await press(page, "Share");
  await page.getByLabel("Name of the link").fill("x".repeat(121));
  await expect(page.getByRole("dialog")).toContainText("at most 120 characters");
  await page.getByLabel("Name of the link").fill(name);
  await expect(page).toHaveTitle(`${name} · tokenpace`);
  await site.open(new URL(page.url()).search.slice(1));
  await expect(page).toHaveTitle(`${name} · tokenpace`);

  await page.getByRole("link", { name: "Find hardware" }).click();
  await expect(page).toHaveTitle(`${name} · Find hardware · tokenpace`);
  await page.getByRole("link", { name: "Calculator" }).click();
  await field(page, "prompt").fill("222");
  await expect(page).toHaveURL(/prompt=222.*title=/);
  await press(page, "Start again");
  await expect(page).toHaveTitle(/ on RTX /);
  await press(page, "Undo");
  await expect(page).toHaveTitle(`${name} · tokenpace`);
});

test("a saved setup is renamed, and a clash or an empty name loses nothing", async ({ page, site }) => {
  await site.open("prompt=111");
  await press(page, "Share");
  await press(page, "Saved");
  await save(page, "one");
  await save(page, "two");
  const before = await stored(page);
  await press(page, "Rename");
  await expect(page.getByLabel("New name")).toBeFocused();
  for (const [name, message] of [["two", "“two” is taken"], [" ", "Give it a name"]]) {
    await page.getByLabel("New name").fill(name);
    await page.keyboard.press("Enter");
    await expect(page.getByRole("dialog")).toContainText(message);
    expect(await stored(page)).toEqual(before);
  }
  await page.getByLabel("New name").fill("three");
  await page.keyboard.press("Enter");
  await expect(page.locator(".saved .row-choice")).toHaveText(["three", "two"]);
  expect((await stored(page))["tokenpace.saved.three"]).toBe(before["tokenpace.saved.one"]);
  await expect(page.getByRole("button", { name: "three" })).toBeFocused();

  await press(page, "Rename");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("button", { name: "three" })).toBeFocused();
});

test("a removal can be undone, even of what cannot be read", async ({ page, site }) => {
  await site.open("prompt=1");
  await page.evaluate(() => localStorage.setItem("tokenpace.saved.old", '{"version":9}'));
  await press(page, "Share");
  await press(page, "Saved");
  await press(page, "Remove");
  expect(await stored(page)).toEqual({});
  await press(page, "Undo the removal");
  expect(await stored(page)).toEqual({ "tokenpace.saved.old": '{"version":9}' });
});

test("each of several removals can be undone", async ({ page, site }) => {
  const both = { "tokenpace.saved.a": '{"version":1,"query":"prompt=1"}', "tokenpace.saved.b": '{"version":1,"query":"prompt=2"}' };
  await site.open("prompt=1");
  await page.evaluate((all) => Object.entries(all).forEach((entry) => localStorage.setItem(...entry)), both);
  await press(page, "Share");
  await press(page, "Saved");
  for (const name of ["Remove", "Remove", "Undo the removal", "Undo the removal"]) await page.getByRole("button", { name, exact: true }).first().click();
  expect(await stored(page)).toEqual(both);
});

test("looking around somebody's link leaves the visitor's last setup alone", async ({ page, site }) => {
  await site.open("prompt=1");
  await field(page, "prompt").fill("77");
  const own = await stored(page);
  expect(own["tokenpace.last"]).toContain("prompt=77");
  await site.open("prompt=999");
  await press(page, "by batch");
  await expect(page).toHaveURL(/by=batch/);
  expect(await stored(page)).toEqual(own);
});

test("saved setups travel in a file, which is chosen or dropped", async ({ page, site }) => {
  const choose = (name, text) => page.locator("#saved-file").setInputFiles({ name, mimeType: "application/json", buffer: Buffer.from(text) });
  await site.open("prompt=111");
  await press(page, "Share");
  await press(page, "Saved");
  await save(page, "<i>mine</i>");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export all")]);
  const file = readFileSync(await download.path(), "utf8");

  await choose("newer.json", file.replace('"version": 1', '"version": 2'));
  await expect(page.getByRole("dialog")).toContainText("newer.json was not imported");
  await choose("other.json", file.replace("prompt=111", "prompt=222"));
  await expect(page.getByRole("dialog")).toContainText("both are kept");
  await press(page, "<i>mine</i> (2)");
  await expect(field(page, "prompt")).toHaveValue("222");

  await page.evaluate(() => localStorage.clear());
  await drop(page, { "setups.json": file });
  await expect(page.locator(".messages")).toContainText("Imported 1 setup.");
  expect((await stored(page))["tokenpace.saved.<i>mine</i>"]).toContain("prompt=111");
});
