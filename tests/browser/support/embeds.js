// What the tests of embeds share.
import { expect, press } from "./site.js";

export async function openBuilder(page) {
  await press(page, "Share");
  await press(page, "Embed");
}

export const embedCode = (page) => page.locator(".embed-code .code").first();
export const embedAddress = (page) => page.locator(".embed-code .code").last();

/** Waits for the part that loads last, and for the details, which follow a change after a pause. */
export async function settled(page) {
  await expect(page.locator(".loading")).toHaveCount(0);
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(() => requestAnimationFrame(done), 130))));
}

export const overflow = (page) =>
  page.evaluate(() => {
    const { scrollWidth, clientWidth, scrollHeight, clientHeight } = document.documentElement;
    return { across: scrollWidth - clientWidth, down: scrollHeight - clientHeight };
  });

/** Moves a slider to this share of its length. */
export async function slide(slider, share) {
  await slider.fill(String(Math.round(share * Number(await slider.getAttribute("max")))));
}
