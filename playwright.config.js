import { defineConfig } from "@playwright/test";
import { systemChromium } from "./scripts/system-chromium.js";

export default defineConfig({
  projects: [
    { name: "dashboard", testDir: "e2e", testIgnore: ["cluster/**", "package/**"] },
    { name: "package", testDir: "e2e/package", timeout: 900_000 },
    { name: "cluster", testDir: "e2e/cluster", timeout: 180_000, expect: { timeout: 45_000 } },
  ],
  workers: 1,
  forbidOnly: !!process.env.CI,
  reporter: "list",
  expect: { timeout: 15_000 },
  timeout: 60_000,
  use: { launchOptions: { executablePath: systemChromium }, trace: "retain-on-failure" },
});
