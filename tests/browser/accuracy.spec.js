// The published runs: on the Accuracy page, and beside an estimate.
import { expect, field, press, test, type, unfold } from "./support/site.js";

const setups = (page) => page.locator("#runs tbody td:first-child");

test("the filters live in the link, and survive Back", async ({ site, page }) => {
  await site.open("view=accuracy");
  await press(page, "Macs");
  await expect(page).toHaveURL(/hardware=mac/);
  await expect(page.locator('#classes [aria-current="true"]')).toContainText("Macs");
  await type(page, "runs", "gpt-oss mlx");
  await expect(page).toHaveURL(/runs=gpt-oss/);
  await expect(setups(page).filter({ hasNotText: /gpt-oss.* M\d .*MLX/i })).toHaveCount(0);
  const shown = await setups(page).allTextContents();
  expect(shown.length).toBeGreaterThan(4);

  await setups(page).first().getByRole("link").click();
  await expect(field(page, "model")).toHaveValue(/gpt-oss/i);
  await page.goBack();
  await expect(field(page, "hardware")).toHaveValue("mac");
  await expect(field(page, "runs")).toHaveValue("gpt-oss mlx");
  await expect(setups(page)).toHaveText(shown);

  await field(page, "hardware").selectOption("cpu-only");
  await expect(page.locator("#runs [role=status]").first()).toHaveText("No run matches.");
  await page.goBack();
  await expect(setups(page)).toHaveText(shown);
});

test("a flagged run says why, and is not scored", async ({ site, page }) => {
  await site.open("view=accuracy&runs=power+cap");
  const row = page.locator("#runs tbody tr").first();
  await expect(row).toContainText("Flagged: power cap");
  await expect(row).toContainText("not scored");
});

test("the runs beside an estimate are on its machine, with our estimate and a source", async ({ site, page }) => {
  await site.open("model=gpt-oss-120b&device=dgx-spark");
  await unfold(page, "Measured runs like this one");
  const runs = page.getByRole("group", { name: "Measured runs", exact: true });
  await expect(runs.getByRole("columnheader", { name: "Our estimate" })).toBeVisible();
  await expect(runs.locator("tbody tr").first()).toContainText(/gpt-oss.120B.*DGX Spark/i);
  await expect(runs.locator('tbody tr a[href^="https://"]')).toHaveCount(8);

  await site.open("params=9&bw=500");
  await unfold(page, "Measured runs like this one");
  await expect(page.getByText("No published run has this machine or this model.")).toBeVisible();
});
