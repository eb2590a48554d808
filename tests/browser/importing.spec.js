import { truncate, writeFile } from "node:fs/promises";
import { ggufHeader } from "./support/gguf.js";
import { drop, expect, field, figure, press, test, unfold } from "./support/site.js";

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

  await importText(page, "<https://huggingface.co/acme/slow>");
  await expect(page.locator("#inputs")).toContainText("Fetching config.json");
  const left = page.waitForEvent("requestfailed");
  await page.getByRole("link", { name: "Guide" }).first().click();
  await left;
});

test("Enter fetches from the Hub, also in a sandboxed frame", async ({ page, site, article }) => {
  await mockHub(page, () => ({ body: CONFIG }));
  await article(`<iframe sandbox="allow-scripts allow-same-origin" width="1200" height="1500" src="${site.url}"></iframe>`);
  const frame = page.frameLocator("iframe");
  await unfold(frame, "Import a model");
  await frame.locator("#own-model").fill("acme/plain");
  await frame.locator("#own-model").press("Enter");
  await expect(field(frame, "params")).toHaveValue("3.752");
  await expect(frame.locator("#own-model")).toHaveValue("acme/plain");
});

test("a fetch that hangs is ended, and can be tried again", async ({ page, site }) => {
  let tries = 0;
  await mockHub(page, () => (tries++ ? { body: CONFIG } : new Promise(() => {})));
  await page.clock.install();
  await site.open();
  await unfold(page, "Import a model");
  await importText(page, "acme/slow");
  await expect.poll(() => tries).toBe(1);
  const aborted = page.waitForEvent("requestfailed");
  await page.clock.fastForward(21_000);
  await aborted;
  await expect(page.locator("#inputs p.bad")).toContainText("nothing for 20 seconds");
  await press(page, "Try again");
  await expect(field(page, "params")).toHaveValue("3.752");
});

test("a file dropped anywhere goes to its own reader", async ({ page, site }) => {
  await site.open("view=guide");
  await drop(page, { "model.json": CONFIG });
  await expect(field(page, "params")).toHaveValue("3.752");

  const projector = ggufHeader({ architecture: "clip" });
  await drop(page, { "mmproj-F16.gguf": projector });
  await expect(page.locator(".messages")).toContainText(/projector \(mmproj\).*unchanged/);
  await drop(page, { "README.md": "It does 5 t/s.", "mmproj-F16.gguf": projector, "tiny.gguf": ggufHeader() });
  await expect(field(page, "model")).toHaveValue("Tiny");

  await drop(page, { "reply.json": '{"model": "qwen3:8b", "eval_count": 200, "eval_duration": 2000000000}' });
  await expect(page.locator(".finding")).toContainText("100 tok/s is");
  await expect(page.locator(".paste")).toContainText("From reply.json");
  await drop(page, { "notes.txt": "Nothing was timed." });
  await expect(page.locator(".answer")).toContainText("No timings were found");
});
