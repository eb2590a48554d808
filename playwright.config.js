import { defineConfig } from "@playwright/test";
import { chromium } from "./tests/browser/support/browsers.js";

export default defineConfig({
  testDir: "tests/browser",
  forbidOnly: true,
  fullyParallel: true,
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 10_000 },
  reporter: "dot",
  use: { launchOptions: chromium(), viewport: { width: 1366, height: 800 }, actionTimeout: 10_000 },
});
