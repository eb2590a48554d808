// How the built site loads and responds, on a slow connection and a slow CPU.
import { chromium as playwright } from "@playwright/test";
import { chromium } from "../tests/browser/support/browsers.js";
import { serveSite } from "../tests/browser/support/server.js";

const LINK = "model=qwen3-30b-a3b&quant=q4_k_m&device=rtx-3090&prompt=32k&output=500";
const RACE = `${LINK}&b.device=m4-max-40c&c.device=strix-halo-395&d.device=dgx-spark`;
const NETWORK = { offline: false, latency: 150, downloadThroughput: 1.6e6 / 8, uploadThroughput: 750e3 / 8 };
const CPU_SLOWDOWN = 4;
const FIELD = { selector: "[name=prompt]", first: 1000, step: 137 };
const SLIDER = { selector: "[data-key=prompt]", first: 20, step: 1 };

const server = await serveSite();
const browser = await playwright.launch(chromium());

/** @type {(values: number[]) => number} */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @type {(name: string, value: number, unit: string) => void} */
const report = (name, value, unit) => console.log(`${value.toFixed(unit === "" ? 3 : 0).padStart(10)} ${unit.padEnd(3)} ${name}`);

/**
 * Opens a link with an empty cache.
 * @param {string} query
 * @param {{ slowdown?: number, network?: object }} conditions
 */
async function open(query, { slowdown = 1, network } = {}) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 800 } });
  const tools = await page.context().newCDPSession(page);
  await tools.send("Emulation.setCPUThrottlingRate", { rate: slowdown });
  if (network) await tools.send("Network.emulateNetworkConditions", network);
  await page.addInitScript(watch);
  await page.goto(`${server.url}?${query}`, { waitUntil: "networkidle" });
  return { page, tools };
}

/** Runs in the page: notes when the answer is painted, how far things move, and the app's memory. */
function watch() {
  window.seen = { shift: 0 };
  // A task that is posted during a frame runs once the frame is painted, ahead of the page's timers.
  window.afterPaint = () => new Promise((done) => requestAnimationFrame(() => scheduler.postTask(done, { priority: "user-blocking" })));
  window.answered = new Promise((done) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector("[data-figure]")) return;
      observer.disconnect();
      window.afterPaint().then(() => done(performance.now()));
    });
    observer.observe(document, { childList: true, subtree: true });
  });
  new PerformanceObserver((list) => list.getEntries().forEach((entry) => (window.seen.shift += entry.value))).observe({ type: "layout-shift" });
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (...args) => {
    const result = await instantiate(...args);
    window.seen.memory ??= result.instance.exports.memory;
    return result;
  };
  window.edit = async (selector, value) => {
    const input = document.querySelector(selector);
    input.value = value;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    await scheduler.postTask(() => {});
  };
}

/** Runs in the page: when the frame and the answer were painted, and the bytes that were asked for by then. */
async function timings() {
  const answered = await window.answered;
  const files = [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")];
  const bytes = files.filter((file) => file.startTime < answered).reduce((sum, file) => sum + file.encodedBodySize, 0);
  return [answered, performance.getEntriesByName("first-contentful-paint")[0].startTime, window.seen.shift, bytes];
}

async function loading() {
  const loads = [];
  for (let round = 0; round < 5; round += 1) {
    server.sent.length = 0;
    const { page } = await open(LINK, { slowdown: CPU_SLOWDOWN, network: NETWORK });
    loads.push(await page.evaluate(timings));
    await page.close();
  }
  report("Before a shared link's answer, gzipped", median(loads.map((load) => load[3])) / 1e3, "kB");
  report("The whole calculator, gzipped", server.sent.reduce((sum, file) => sum + file.bytes, 0) / 1e3, "kB");
  report("The frame is painted", median(loads.map((load) => load[1])), "ms");
  report("The answer is painted", median(loads.map((load) => load[0])), "ms");
  report("Layout shift", Math.max(...loads.map((load) => load[2])), "");
}

/**
 * The median time from a keystroke to the painted result.
 * @param {string} name
 * @param {string} query
 * @param {{ selector: string, first: number, step: number }} control
 */
async function editing(name, query, control = FIELD) {
  const { page } = await open(query, { slowdown: CPU_SLOWDOWN });
  const times = await page.evaluate(async ({ selector, first, step }) => {
    const times = [];
    for (let round = 0; round < 21; round += 1) {
      // Long enough for all of the page to have followed the last edit.
      await new Promise((done) => setTimeout(done, 700));
      const start = performance.now();
      await window.edit(selector, first + step * round);
      await window.afterPaint();
      times.push(performance.now() - start);
    }
    return times;
  }, control);
  report(name, median(times), "ms");
  await page.close();
}

/** The search follows a choice at once, so this is from the choice to its rows in the page. */
async function searching(name, query, chips = ["Coding agent", "Chat"]) {
  const { page } = await open(query);
  await page.locator("#matches").waitFor();
  const times = await page.evaluate(async (chips) => {
    const times = [];
    for (let round = 0; round < 21; round += 1) {
      await new Promise((done) => setTimeout(done, 200));
      const chip = [...document.querySelectorAll(".chip")].find((it) => it.textContent === chips[round % 2]);
      const redrawn = new Promise((done) => new MutationObserver(done).observe(document.querySelector("#matches"), { subtree: true, characterData: true, childList: true }));
      const start = performance.now();
      chip.click();
      await redrawn;
      times.push(performance.now() - start);
    }
    return times;
  }, chips);
  report(`A search of all ${name}, full-speed CPU`, median(times), "ms");
  await page.close();
}

async function memory() {
  const { page, tools } = await open(LINK);
  const after = async (edits) => {
    await page.evaluate(async (edits) => {
      for (let round = 0; round < edits; round += 1) {
        await window.edit("[name=prompt]", 1000 + (round % 997) * 31);
        // A pause lets the details and the charts follow too.
        if (round % 100 === 0) await new Promise((done) => setTimeout(done, 250));
      }
    }, edits);
    await tools.send("HeapProfiler.collectGarbage");
    const { usedSize } = await tools.send("Runtime.getHeapUsage");
    const { nodes } = await tools.send("Memory.getDOMCounters");
    return [await page.evaluate(() => window.seen.memory.buffer.byteLength), usedSize, nodes];
  };
  const [before, then] = [await after(1000), await after(10_000)];
  report("10,000 edits grow WebAssembly memory by", (then[0] - before[0]) / 1e3, "kB");
  report("  the JavaScript heap by", (then[1] - before[1]) / 1e3, "kB");
  report("  the DOM's nodes by", then[2] - before[2], " ");
}

await loading();
await editing("An edit, slow CPU", LINK);
await editing("  by a slider", LINK, SLIDER);
await editing("  with 1,000 turns", `${LINK}&turns=1000`);
await editing("  with four setups", RACE);
await searching("machines", "view=find&model=gpt-oss-120b&budget=5000");
await searching("models", "view=models&ram=64");
await searching("plans", "view=serve&model=gpt-oss-120b&rate=50", ["SGLang", "vLLM"]);
await memory();
await browser.close();
server.close();
