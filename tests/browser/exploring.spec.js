// The controls that a writer opens to the reader, and the dialog in which the writer chooses them.
import puppeteer from "puppeteer-core";
import { firefox } from "./support/browsers.js";
import { embedAddress, embedCode, openBuilder, settled, slide } from "./support/embeds.js";
import { expect, field, figure, press, test, valueOf } from "./support/site.js";

const SMALL = "model=llama-3.1-8b&device=rtx-4090";
const CLASSIC = "runtime=simple&params=8&bits=4.8&bw=1000&tflops=165";

test("dragging the context moves both speeds, and the slider stays under the pointer", async ({ page, site, article }) => {
  await article(`<iframe sandbox="allow-scripts" width="400" height="600" src="${site.url}?${SMALL}&embed=figure&edit=context:0..96k"></iframe>`);
  const frame = page.frameLocator("iframe");
  const speeds = async () => [await valueOf(frame, "prefill_tok_s"), await valueOf(frame, "decode_tok_s")];
  const [before, track] = [await speeds(), await frame.getByRole("slider").boundingBox()];

  await page.mouse.move(track.x + 8, track.y + track.height / 2);
  await page.mouse.down();
  await page.mouse.move(track.x + track.width, track.y, { steps: 8 });
  await expect(field(frame, "context")).toHaveValue("98,304");
  (await speeds()).forEach((speed, phase) => expect(speed).toBeLessThan(before[phase] / 2));
  expect(await frame.getByRole("slider").boundingBox()).toEqual(track);
  await page.mouse.up();

  await press(frame, "Reset");
  await expect.poll(speeds).toEqual(before);
  await expect(frame.getByRole("button", { name: "Reset" })).toHaveCount(0);
});

test("a slider and a list work by keyboard", async ({ page, site }) => {
  await site.open(`${CLASSIC}&embed=figure&edit=bits:9.6:4.8,bw:500..2000`);
  for (const key of ["Tab", "ArrowLeft"]) await page.keyboard.press(key);
  await expect(figure(page, "decode_tok_s")).toHaveText("62.5");
  for (const key of ["Tab", "Tab", "End"]) await page.keyboard.press(key);
  await expect(page.getByRole("slider")).toHaveAttribute("aria-valuetext", "2000 GB/s");
  await expect(figure(page, "decode_tok_s")).toHaveText("125");
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await expect(field(page, "bw")).toHaveValue("1000");
  await expect(page.getByRole("radio", { name: "4.8 bits" })).toBeChecked();
});

test("a choice that cannot be taken is explained, and the list keeps its mark", async ({ page, site }) => {
  await site.open(`${CLASSIC}&embed=figure&edit=active:3:30`);
  await page.getByRole("radio", { name: "30 B" }).click();
  await expect(page.locator(".messages")).toContainText("cannot be chosen");
  await expect(page.getByRole("radio", { name: "8 B" })).toBeChecked();
});

test("a comparison follows its slider, a bar for each setup", async ({ page, site }) => {
  await site.open(`${SMALL}&b.device=m4-max-40c&embed=figure&edit=context:0..64k`);
  const decodes = () => page.locator('[data-figure="decode_tok_s"]').evaluateAll((all) => all.map((it) => Number(it.dataset.value)));
  const before = await decodes();
  await slide(page.getByRole("slider"), 1);
  await expect.poll(async () => (await decodes()).map((speed, setup) => speed < before[setup])).toEqual([true, true]);
  await expect(page.locator(".whose").nth(1)).toContainText("M4 Max");
});

test("a search follows its controls, and Reset comes back from a result that was opened", async ({ page, site }) => {
  await site.open("embed=view&view=models&device=rtx-3060-12gb&edit=device:rtx-5090");
  const first = page.locator(".pick .row-choice").first();
  const written = await page.locator(".picks").textContent();
  await page.getByRole("radio", { name: "RTX 5090" }).check();
  await expect(page.locator(".picks")).not.toHaveText(written);
  await first.click();
  await expect(figure(page, "decode_tok_s")).toBeVisible();
  await press(page, "Reset");
  await expect(page.locator(".picks")).toHaveText(written);
});

test("the whole calculator has a way back to the writer's setup", async ({ page, site }) => {
  await site.open(`${SMALL}&prompt=777&embed=full`);
  for (const wayBack of [() => press(page, "Reset"), () => press(page, "Start again"), () => page.reload()]) {
    await press(page, "Bulk job");
    await expect(field(page, "prompt")).not.toHaveValue("777");
    await wayBack();
    await expect(field(page, "prompt")).toHaveValue("777");
    await expect(page.locator(".subject")).toContainText("RTX 4090");
  }
});

test("every view says that a measurement adjusts it", async ({ page, site }) => {
  for (const shown of ["answer", "figure", "chart", "working", "table", "full", "view&view=quants", "view&view=models"]) {
    await site.open(`${SMALL}&tunedecode=80&embed=${shown}`);
    await expect(page.getByText(/adjusted to.*80/i).first(), shown).toBeVisible();
  }
});

test("a writer makes a slider and two lists without knowing their keys", async ({ page, site }) => {
  await site.open(SMALL);
  await openBuilder(page);
  await page.locator("#share-embed").selectOption("figure");
  const offer = async (name) => {
    await page.getByRole("checkbox", { name, exact: true }).check();
    return page.getByRole("dialog").getByRole("group", { name, exact: true });
  };

  const context = await offer("Context");
  await context.getByLabel("to", { exact: true }).fill("many");
  await expect(context).toContainText("is not a number");
  await context.getByLabel("to", { exact: true }).fill("64k");
  const quant = await offer("Quant");
  await press(quant, "List");
  for (const label of ["F16", "Q8_0"]) {
    await quant.getByRole("combobox").selectOption({ label });
    await press(quant, "Add");
  }
  await press(quant, "Remove F16");
  const batch = await offer("Batch");
  await press(batch, "List");
  for (const text of ["32", "8"]) {
    await batch.getByRole("textbox").fill(text);
    await batch.getByRole("textbox").press("Enter");
  }

  await expect(embedAddress(page)).toHaveText(/^http.*embed=figure&edit=context:0\.\.64k,quant:q4_k_m:q8_0,batch:1:8:32$/);
  const address = await embedAddress(page).textContent();
  await expect(embedCode(page)).toContainText(`src="${address.replaceAll("&", "&amp;")}"`);
  await expect(page.frameLocator("dialog iframe").getByRole("radio")).toHaveCount(5);
  await page.goto(address);
  await slide(page.getByRole("slider"), 1);
  await expect(field(page, "context")).toHaveValue("65,536");
});

test("a search is shared as its own results", async ({ page, site }) => {
  await site.open("view=find&budget=2000");
  const verdict = await page.locator(".verdict").textContent();
  await openBuilder(page);
  await expect(page.frameLocator("dialog iframe").locator(".verdict")).toHaveText(verdict);
});

test("an embed loads only what its view needs", async ({ page, site }) => {
  const loaded = async (query) => {
    await site.open(query);
    await settled(page);
    return page.evaluate(() => performance.getEntriesByType("resource").map(({ name, encodedBodySize }) => [name.split("/").pop(), encodedBodySize]));
  };
  const bytes = (files) => files.reduce((sum, [, size]) => sum + size, 0);
  const stages = (files) => files.flatMap(([name]) => name.match(/^split_(.*)\.wasm/)?.[1] ?? []);
  const [calculator, bars, chart] = [await loaded(""), await loaded("embed=figure&edit=context,quant:q8_0"), await loaded("embed=chart")];

  expect(calculator.filter(([name]) => name.includes("embed"))).toEqual([]);
  expect([stages(bars), stages(chart)]).toEqual([["embed", "figure"], ["embed", "detail"]]);
  expect(stages(await loaded("embed=answer&edit=device"))).toEqual(["embed"]);
  expect(stages(await loaded("embed=view&view=models"))).toEqual(["embed", "finder"]);
  expect(bytes(bars)).toBeLessThan(bytes(chart));
  expect(bytes(chart)).toBeLessThan(bytes(calculator));
});

test("Firefox moves a figure by its slider and its list", async ({ server }) => {
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: firefox() });
  try {
    const page = await browser.newPage();
    const decode = () => page.$eval('[data-figure="decode_tok_s"]', (it) => it.textContent);
    await page.goto(`${server.url}?${CLASSIC}&embed=figure&edit=bw:500..2000,bits:9.6`);
    await (await page.waitForSelector("[type=range]")).press("End");
    await expect.poll(decode).toBe("250");
    await page.click('[type=radio][value="9.6"]');
    await expect.poll(decode).toBe("125");
    expect(await page.$eval(".meters", (it) => getComputedStyle(it).display)).toBe("grid");
  } finally {
    await browser.close();
  }
});
