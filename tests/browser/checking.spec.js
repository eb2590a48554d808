import { expect, field, pick, press, test, unfold, valueOf } from "./support/site.js";

const FOOTER = `\x1b[0mllama_perf_context_print: prompt eval time =  1250.00 ms /  2000 tokens (0.62 ms per token, 1600.00 tokens per second)
llama_perf_context_print:        eval time =  7211.54 ms /   300 runs   (24.04 ms per token, 41.60 tokens per second)`;
const BENCH = (device) => `\ufeff  Device 0: NVIDIA GeForce ${device}, compute capability 8.9, VMM: yes\r
| model | size | params | backend | ngl | test | t/s |\r
| llama 8B Q8_0 | 7.95 GiB | 8.03 B | CUDA | 99 | tg128 | 74.10 ± 0.10 |\r\n`;

const paste = (page, text) => page.locator("#own-run").fill(text);
const verdict = (page) => page.locator(".verdict");
const basis = (page) => page.locator(".subject");
const openCheck = (page) => page.getByRole("link", { name: "Check my run" }).first().click();

test("the owner checks a run, adopts it, and sees what a bigger model would get", async ({ page, site }) => {
  await site.open();
  await openCheck(page);
  await paste(page, FOOTER);
  await expect(verdict(page)).toHaveText("Which model and machine was it?");
  await pick(page, "model", "llama 3.1 8b");
  await pick(page, "device", "rtx 4060 ti");
  await expect(basis(page)).toContainText(/Llama 3.1 8B.*RTX 4060 Ti/);
  await expect(page.locator(".finding")).toHaveCount(2);

  const judged = await page.locator(".answer").textContent();
  await press(page, "Use my measurement");
  await expect(page).toHaveURL(/tunedecode=/);
  await press(page, "Undo");
  await expect(page).not.toHaveURL(/tunedecode=/);
  await expect(page.locator(".answer")).toHaveText(judged);

  await press(page, "Use my measurement");
  await press(page, "Open this run in the calculator");
  await expect(field(page, "prompt")).toHaveValue("2,000");
  expect(await valueOf(page, "decode_tok_s")).toBeCloseTo(41.6, 1);
  expect(await valueOf(page, "prefill_tok_s")).toBeCloseTo(1600, -1);
  await pick(page, "model", "qwen3 14b");
  await expect(page).toHaveURL(/model=qwen3-14b.*tunedecode=/);
  expect(await valueOf(page, "decode_tok_s")).toBeLessThan(30);

  await openCheck(page);
  await expect(page.locator("#own-run")).toHaveValue(/41.60/);
  await expect(page.locator(".answer")).toContainText("It was made with Llama 3.1 8B");
  await expect(page.locator(".finding")).toHaveCount(0);
});

test("a slow run gets its causes, and is not adopted if it looks spilled", async ({ page, site }) => {
  await site.open("view=check");
  await paste(page, "llama 3.1 8b on my 3060 with ollama: 20 t/s");
  await expect(verdict(page)).toHaveText("20 tok/s is slow.");
  await expect(page.locator(".cause").first()).toContainText(/spilled.*layers in RAM.*ollama ps/);
  await expect(page.locator(".adoption")).toContainText("cannot follow this run");
  await expect(page.getByRole("button", { name: "Use my measurement" })).toHaveCount(0);
});

test("a claim shows how it was read, and can be corrected", async ({ page, site }) => {
  await site.open("view=check&model=llama-3.1-8b");
  await paste(page, "83 tok/s with 8 concurrent users");
  await expect(page.locator(".finding")).toContainText("about 10 each");
  await unfold(page, "What is known");
  await expect(page.locator(".particular", { hasText: "Power mode" })).toContainText("Unknown");

  const chats = page.getByLabel("Chats at once");
  await expect(chats).toHaveValue("8");
  await chats.fill("2");
  await expect(page.locator(".finding")).toContainText("about 42 each");
  await chats.fill("2o");
  await expect(page.locator("#run-batch-note")).toContainText("whole number");
  await expect(page.locator(".finding")).toHaveCount(0);
  await chats.press("Escape");
  await expect(page.locator(".finding")).toContainText("about 10 each");
});

test("a log is judged by its own setup, unless the user says otherwise", async ({ page, site }) => {
  await site.open("view=check");
  await page.locator("#own-run-file").setInputFiles({ name: "log.txt", mimeType: "text/plain", buffer: Buffer.from(BENCH("RTX 4080"), "utf16le") });
  await expect(verdict(page)).toContainText("normal");
  await expect(basis(page)).toContainText(/Llama 3.*8B Q8_0 on RTX 4080/);
  await expect(page).toHaveURL(/device=rtx-3090/);

  await press(page, "Judge it by my setup");
  await expect(basis(page)).toContainText("RTX 3090");
  await press(page, "Judge it by that");
  await press(page, "Use the log’s setup");
  await expect(page).toHaveURL(/model=llama-3.*8b&quant=q8_0.*device=rtx-4080/);
  await pick(page, "device", "rtx 5090");
  await expect(basis(page)).toContainText("RTX 5090");
  await expect(verdict(page)).toContainText("slow");
});

test("the log’s setup keeps the machine’s memory", async ({ page, site }) => {
  await site.open("view=check&device=rtx-4060-ti&vram=8");
  await paste(page, BENCH("RTX 4060 Ti"));
  await press(page, "Use the log’s setup");
  await expect(page).toHaveURL(/quant=q8_0.*device=rtx-4060-ti&vram=8/);
});

test("of a server’s intervals, the full one is judged", async ({ page, site }) => {
  const line = ([prefill, decode]) => `Avg prompt throughput: ${prefill} tokens/s, Avg generation throughput: ${decode} tokens/s, Running: 1 reqs`;
  await site.open("view=check&model=qwen3-8b&device=rtx-3090");
  await paste(page, [[90, 7], [0, 48]].map(line).join("\n"));
  await expect(verdict(page)).toContainText("48 tok/s is");
  await press(page, "1");
  await expect(verdict(page)).toHaveText("This run cannot be judged.");
});

test("the opening example is not taken for the run’s setup unless the user says so", async ({ page, site }) => {
  await site.open("view=check");
  await paste(page, "I have a MacBook Air M2 and Ollama. Is 41 tok/s normal?");
  await expect(verdict(page)).toHaveText("Which model was it?");
  await press(page, "It was this setup");
  await expect(verdict(page)).toHaveText("41 tok/s is faster than the hardware allows.");
});
