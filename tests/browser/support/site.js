// The fixtures that every browser test shares.
import { test as base, expect } from "@playwright/test";
import { listen, serveSite } from "./server.js";

export { expect };

export const test = base.extend({
  server: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const server = await serveSite();
      await use(server);
      server.close();
    },
    { scope: "worker" },
  ],

  // Fails a test on an uncaught error, a broken Content-Security-Policy or a request to another host.
  site: async ({ page, context, server }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    await context.route(
      (url) => url.hostname !== "127.0.0.1",
      (route) => faults.push(route.request().url()) && route.abort(),
    );
    await use({
      url: server.url,
      faults,
      open: async (query = "") => {
        await page.goto(`${server.url}?${query}`);
        await page.locator("#frame").waitFor({ state: "detached" });
        await page.locator("footer, .way-out, .failure").waitFor({ state: "attached" });
      },
    });
    expect(faults).toEqual([]);
  },

  // Opens a page of somebody else's, on another origin.
  article: async ({ page }, use) => {
    let html = "";
    const host = await listen((_, response) => response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(html));
    await use(async (body) => {
      html = `<!doctype html><title>An article</title>${body}`;
      await page.goto(host.origin);
    });
    host.close();
  },
});

export const field = (page, key) => page.locator(`#inputs [name="${key}"], main [name="${key}"]`).first();
export const note = (page, key) => page.locator(`#field-${key}-note`);
export const figure = (page, name) => page.locator(`[data-figure="${name}"]`).first();
export const valueOf = async (page, name) => Number(await figure(page, name).getAttribute("data-value"));
export const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();
export const unfold = (page, title) => page.locator("summary", { hasText: title }).first().click();

export async function pick(page, key, text) {
  await field(page, key).fill(text);
  await field(page, key).press("Enter");
}

// Replaces a field's text key by key.
export async function type(page, key, text) {
  await field(page, key).selectText();
  await field(page, key).pressSequentially(text);
}

// Drops files, given as their names and contents, on the page's header.
export async function drop(page, files) {
  const contents = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]);
  const dataTransfer = await page.evaluateHandle((contents) => {
    const transfer = new DataTransfer();
    contents.forEach(([name, bytes]) => transfer.items.add(new File([Uint8Array.from(bytes)], name)));
    return transfer;
  }, contents);
  await page.dispatchEvent("header", "drop", { dataTransfer });
}
