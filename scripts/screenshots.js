// Takes the README's screenshot, which is also the picture in a link's preview.
import { chromium as playwright } from "@playwright/test";
import { chromium } from "../tests/browser/support/browsers.js";
import { serveSite } from "../tests/browser/support/server.js";

const server = await serveSite();
const browser = await playwright.launch(chromium());
const page = await browser.newPage({ viewport: { width: 1366, height: 812 } });
await page.goto(`${server.url}?prompt=8k`, { waitUntil: "networkidle" });
await page.screenshot({ path: "assets/preview.png" });
await browser.close();
server.close();
