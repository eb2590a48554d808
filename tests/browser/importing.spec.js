import { truncate, writeFile } from "node:fs/promises";
import { ggufHeader } from "./support/gguf.js";
import { expect, field, figure, pick, press, test, unfold, valueOf } from "./support/site.js";

const CONFIG = JSON.stringify({
  model_type: "llama",
  hidden_size: 4096,
  intermediate_size: 14336,
  num_hidden_layers: 16,
  num_attention_heads: 32,
  num_key_value_heads: 8,
  vocab_size: 32000,
  max_position_embeddings: 8192,
});
const FOOTER = `\x1b[0mllama_perf_context_print: prompt eval time =  1250.00 ms /  2000 tokens (0.62 ms per token, 1600.00 tokens per second)
llama_perf_context_print:        eval time =  7211.54 ms /   300 runs   (24.04 ms per token, 41.60 tokens per second)`;

async function importText(page, text) {
  await page.locator("#own-model").fill(text);
  await press(page, "Import");
}

/** Stands in for the Hub. No request leaves the browser. */
async function mockHub(page, answer) {
  await page.route("https://huggingface.co/**", async (route) => {
    const reply = await answer(route.request());
    const headers = { "access-control-allow-origin": "*", "access-control-expose-headers": "*", ...reply?.headers };
    await (reply ? route.fulfill({ ...reply, headers }) : route.abort());
  });
}

test("the owner checks a run, adopts it, and sees what a bigger model would get", async ({ page, site }) => {
  await site.open();
  await pick(page, "model", "llama 3.1 8b");
  await pick(page, "device", "rtx 4060 ti");
  await unfold(page, "Check my own run");
  await page.locator("#own-run").fill("llama.cpp printed 41.6 tok/s");
  await expect(page.locator(".finding")).toContainText("Writing at 41.6 tok/s is slow");

  await page.locator("#own-run").fill(FOOTER);
  await expect(page.locator(".finding")).toHaveCount(2);
  await press(page, "Use my measurement");
  await expect(page.locator("#answer")).toContainText("Adjusted to a measured run");
  await expect(field(page, "prompt")).toHaveValue("1,000");
  await press(page, "Use the run’s lengths");
  await expect(field(page, "prompt")).toHaveValue("2,000");
  expect(await valueOf(page, "decode_tok_s")).toBeCloseTo(41.6, 1);
  expect(await valueOf(page, "prefill_tok_s")).toBeCloseTo(1600, -1);

  await pick(page, "model", "qwen3 14b");
  await expect(page).toHaveURL(/model=qwen3-14b.*tunedecode=/);
  const adjusted = await valueOf(page, "decode_tok_s");
  expect(adjusted).toBeLessThan(30);
  await expect(page.locator("#inputs")).toContainText("Judged as Llama 3.1 8B");
  await press(page, "Undo");
  await expect.poll(() => valueOf(page, "decode_tok_s")).toBeGreaterThan(adjusted);
});

test("a claim is shown for each user, with what is unknown about it", async ({ page, site }) => {
  await site.open();
  await unfold(page, "Check my own run");
  await page.locator("#own-run").fill("83 tok/s across 8");
  await expect(page.locator(".finding")).toContainText("about 10 each");
  await unfold(page, "What is known");
  await expect(page.locator(".particular", { hasText: "Concurrency" })).toContainText("8 chats");
  await expect(page.locator(".particular", { hasText: "Power mode" })).toContainText("Unknown");
});

test("a UTF-16 log offers the setup that it names", async ({ page, site }) => {
  const log = `\ufeff  Device 0: NVIDIA GeForce RTX 4080, compute capability 8.9, VMM: yes\r
| model | size | params | backend | ngl | test | t/s |\r
| llama 8B Q8_0 | 7.95 GiB | 8.03 B | CUDA | 99 | tg128 | 74.10 ± 0.10 |\r\n`;
  await site.open();
  await unfold(page, "Check my own run");
  await page.locator("#own-run-file").setInputFiles({ name: "log.txt", mimeType: "text/plain", buffer: Buffer.from(log, "utf16le") });
  await expect(page.locator(".offer")).toContainText(/Q8_0.*RTX 4080/);
  await expect(page.locator(".finding")).toHaveCount(0);
  await press(page, "Use the log’s setup");
  await expect(page).toHaveURL(/model=llama-3.*8b&quant=q8_0.*device=rtx-4080/);
  await expect(page.locator(".finding")).toContainText("normal");
});

test("a pasted config travels in the link, and a bad file changes nothing", async ({ page, site }) => {
  await site.open();
  await unfold(page, "Import a model");
  await importText(page, CONFIG);
  await expect(field(page, "params")).toHaveValue("3.752");
  await expect(page).toHaveURL(/shape=1:m/);

  const pointer = Buffer.from("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n");
  await page.locator("#own-model-file").setInputFiles({ name: "model.gguf", mimeType: "text/plain", buffer: pointer });
  await expect(page.locator("#inputs")).toContainText(/Git LFS pointer.*unchanged/);
  await page.reload();
  await expect(field(page, "params")).toHaveValue("3.752");
});

test("of a 100 GB GGUF file, only the header is read", async ({ page, site }, info) => {
  const path = info.outputPath("huge.gguf");
  await writeFile(path, ggufHeader());
  await truncate(path, 100e9);
  await site.open();
  await unfold(page, "Import a model");
  await page.locator("#own-model-file").setInputFiles(path);
  await expect(field(page, "model")).toHaveValue("Tiny");
  await expect(field(page, "quant")).toHaveValue("F16");
  await truncate(path, 0);
});

test("a Hub link is fetched only when asked, and a GGUF by ranges", async ({ page, site }) => {
  const header = ggufHeader({ vocabulary: 400_000 });
  const asked = [];
  await mockHub(page, (request) => {
    const { pathname } = new URL(request.url());
    asked.push(pathname);
    if (pathname === "/acme/plain/resolve/main/config.json") return { body: CONFIG };
    if (pathname.endsWith("config.json")) return { status: 404, headers: { "x-error-code": "EntryNotFound" } };
    if (pathname.startsWith("/api/")) return { body: JSON.stringify([{ type: "file", path: "tiny-Q4_K_M.gguf", size: 9e9 }]) };
    const [from, to] = request.headers().range.match(/\d+/g).map(Number);
    return { status: 206, body: header.subarray(from, to + 1), headers: { "content-range": `bytes ${from}-${to}/9000000000` } };
  });
  await site.open();
  await unfold(page, "Import a model");
  await page.locator("#own-model").fill("https://huggingface.co/acme/plain/tree/main");
  expect(asked).toEqual([]);
  await press(page, "Import");
  await expect(field(page, "params")).toHaveValue("3.752");

  await importText(page, "acme/packed");
  await expect(field(page, "params")).toHaveValue("0.1027");
  expect(asked.filter((path) => path.endsWith(".gguf")).length).toBeGreaterThan(1);
});

test("each refusal of the Hub has its own message, and a fetch can be cancelled", async ({ page, site }) => {
  const replies = {
    gated: [{ status: 401, headers: { "x-error-code": "GatedRepo" } }, /gated/],
    missing: [{ status: 401 }, /private/],
    limited: [{ status: 429 }, /too many|rate|limit/i],
    offline: [null, /offline|reach/],
    whole: [{ status: 200, body: ggufHeader() }, /whole file/],
  };
  await mockHub(page, (request) => {
    const name = new URL(request.url()).pathname.split("/")[2];
    return name === "slow" ? new Promise(() => {}) : replies[name][0];
  });
  await site.open();
  const before = await figure(page, "decode_tok_s").textContent();
  await unfold(page, "Import a model");
  for (const [name, [, message]] of Object.entries(replies)) {
    await importText(page, `hf.co/acme/${name}/blob/main/model.gguf`);
    await expect(page.locator("#inputs p.bad")).toContainText(message);
    await expect(page.locator("#inputs p.bad")).toContainText(/drop/i);
  }

  await importText(page, "acme/slow");
  await expect(page.locator("#inputs")).toContainText("Fetching config.json");
  const aborted = page.waitForEvent("requestfailed");
  await press(page, "Cancel");
  await aborted;
  await expect(page.locator("#inputs p.bad")).toBeEmpty();
  await expect(figure(page, "decode_tok_s")).toHaveText(before);
});
