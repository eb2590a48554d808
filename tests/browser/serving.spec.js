import { expect, field, note, pick, press, test, type, valueOf } from "./support/site.js";

const OPERATOR = "view=serve&model=llama-3.3-70b&rate=5&maxttft=2";
const verdict = (page) => page.locator(".verdict").first();
const rows = (page, id) => page.locator(`#${id} tbody tr`);

test("the operator gets a layout, its cost and its command from the navigation", async ({ page, site }) => {
  await site.open();
  await page.getByRole("link", { name: "Serve" }).click();
  await expect(verdict(page)).toHaveText(/: \$[\d.]+ an hour, \$[\d.]+ a million tokens, at \d+% of capacity\.$/);
  await expect(field(page, "rate")).toHaveValue("5");
  await expect(rows(page, "matches")).toHaveCount(10);
  await pick(page, "model", "llama 3.3 70b");
  await pick(page, "only", "h100 sxm");
  await expect(verdict(page)).toContainText("× H100");
  await expect(page.locator("#picks .warning")).toContainText("Headroom");
  await expect(page.locator("#commands .code").first()).toContainText("vllm serve");
  await press(page, "SGLang");
  await expect(page.locator("#commands .code").last()).toContainText("sglang.benchmark");
  await pick(page, "only", "any");
  await expect(page).not.toHaveURL(/only=/);
});

test("a plan opens in the calculator with the same figures, and Back returns to it", async ({ page, site }) => {
  await site.open(`${OPERATOR}&slo=mean`);
  const [name, wait, token] = [0, 2, 3].map((column) => rows(page, "matches").nth(1).locator("td").nth(column));
  const [machine, ttft, tpot] = [(await name.textContent()).split(",")[0], await wait.textContent(), parseFloat(await token.textContent())];
  await name.getByRole("button").click();
  await expect(page.locator(".subject").first()).toContainText(machine);
  await expect(page.locator('[data-figure="ttft_s"]').first()).toHaveText(ttft);
  expect(Number((1000 / (await valueOf(page, "decode_tok_s"))).toPrecision(2))).toBe(tpot);
  await page.goBack();
  await expect(name).toContainText(machine);
});

test("users take the place of a rate, and their field stays while it is retyped", async ({ page, site }) => {
  await site.open(OPERATOR);
  await press(page, "Users at once");
  const users = page.getByRole("textbox", { name: "Users" });
  await users.fill("");
  await users.pressSequentially("250");
  await expect(page.locator(".subject")).toContainText("250 users");
  await expect(page).not.toHaveURL(/rate=/);
});

test("a bad target keeps the last plan, and an impossible one is named", async ({ page, site }) => {
  await site.open(OPERATOR);
  const before = await verdict(page).textContent();
  await type(page, "maxtpot", "fast");
  await expect(note(page, "maxtpot")).toContainText("fast");
  await expect(page.locator(".stale-note")).toContainText("Time a token within");
  await expect(verdict(page)).toHaveText(before);
  await type(page, "maxtpot", "0.5");
  await expect(verdict(page)).toHaveText("No plan meets the target for the time a token.");
  await expect(page.locator("#commands, #latency")).toHaveCount(0);
  await expect(rows(page, "misses").first()).toContainText("at best");
});

test("a rent is dated and can be set, and an API's price stands beside it", async ({ page, site }) => {
  await site.open(`${OPERATOR}&only=h100-sxm`);
  await press(page, "Set price");
  await expect(page.locator("#price tr[aria-current]")).toContainText("$4.59Lambdacloud2026-11-14");
  await page.locator("#own-price").fill("1.50");
  await page.keyboard.press("Enter");
  await expect(page.locator(".pick").first()).toContainText("$1.50 a GPU, your price");
  await expect(page).toHaveURL(/rents=h100-sxm:80:1.5/);
  await type(page, "apiin", "1");
  await type(page, "apiout", "4");
  await expect(rows(page, "api").last()).toContainText("The API$54.00");
});

test("both charts mark the targets and the knee, and read out by keyboard", async ({ page, site }) => {
  await site.open(OPERATOR);
  const [latency, throughput] = [page.locator("#latency"), page.locator("#throughput")];
  await expect(latency.locator("svg")).toContainText(/knee.*target, 2 s.*target, 50 ms/);
  await expect(throughput.locator("svg")).toContainText(/knee.*target, 20 tok\/s/);
  await expect(latency.locator(".read-out").first()).toContainText("5 requests a second");
  await page.getByRole("group", { name: "Latency against load" }).first().press("ArrowLeft");
  await expect(latency.locator(".read-out").first()).not.toContainText(/^5 requests/);
});

test("any plan's benchmark is judged against that plan", async ({ page, site }) => {
  await site.open(OPERATOR);
  await rows(page, "matches").nth(2).getByRole("button", { name: "Commands" }).click();
  const dialog = page.getByRole("dialog");
  const [, rate] = (await dialog.locator(".code").last().textContent()).match(/--request-rate (\S+)/);
  await dialog.getByRole("button", { name: "Check its report" }).click();
  const report = (ttft) => `Successful requests: 300\nRequest rate configured (RPS): ${rate}\nTotal input tokens: 300000
    Total generated tokens: 150000\nOutput token throughput (tok/s): ${rate * 500}\nMean TTFT (ms): 200\nP99 TTFT (ms): ${ttft}
    Mean TPOT (ms): 25\nP99 TPOT (ms): 40\n`;
  await page.locator("#own-run").fill(report(900));
  await expect(verdict(page)).toHaveText("The run meets the plan’s targets.");
  await page.locator("#own-run").fill(report(2400));
  await expect(verdict(page)).toHaveText("The run misses the plan’s target for the first token.");
  await expect(page.getByRole("group", { name: "Against the plan" })).toContainText("2.4 s");
});

test("a strictly sandboxed frame plans, and shows a plan's commands", async ({ page, site, article }) => {
  await article(`<iframe sandbox="allow-scripts" width="1200" height="760" src="${site.url}?${OPERATOR}"></iframe>`);
  const frame = page.frameLocator("iframe");
  await frame.locator("[name=rate]").fill("50");
  await expect(frame.locator(".subject")).toContainText("50 requests a second");
  await frame.getByRole("button", { name: "Commands" }).first().click();
  await expect(frame.getByRole("dialog")).toContainText("vllm bench serve");
});

test("a plan's 99th percentiles stand in the calculator too", async ({ page, site }) => {
  await site.open(OPERATOR);
  const [pace] = (await page.locator(".because").textContent()).match(/99% of requests.*? ms\./);
  await page.locator(".pick .row-choice").first().click();
  await expect(page.locator("#answer")).toContainText(pace);
});

test("a typed load stays on Serve, and waits there", async ({ page, site }) => {
  const go = (name) => page.getByRole("navigation").getByRole("link", { name }).click();
  await site.open("batch=2");
  await go("Serve");
  await press(page, "Requests at random");
  await field(page, "rate").fill("8");
  await press(page, "Users at once");
  await expect(page.getByRole("textbox", { name: "Users" })).toHaveValue("2");
  await press(page, "Requests at random");
  await expect(field(page, "rate")).toHaveValue("8");
  await go("Calculator");
  await expect(field(page, "batch")).toHaveValue("2");
  await expect(page).not.toHaveURL(/rate=/);
  await go("Serve");
  await expect(field(page, "rate")).toHaveValue("8");
});
