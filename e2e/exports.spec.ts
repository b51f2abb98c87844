import { expect } from "@playwright/test";
import { POD, START } from "../test/samples";
import { openPage, test } from "./fixtures";

const ROWS = Array.from({ length: 30 }, (_, index) => ({
  at: new Date(START + index * 10_000).toISOString(),
  owner: POD,
  entry: `synced ${index} carts`,
}));

test("select the fields of an unknown CSV layout", async ({ page }) => {
  await openPage(page, "/");
  const lines = [Object.keys(ROWS[0]!), ...ROWS.map(Object.values)].map((cells) => cells.join(","));
  const file = { name: "rows.csv", mimeType: "text/csv", buffer: Buffer.from(lines.join("\n")) };
  await page.getByLabel("Files").setInputFiles(file);
  const form = page.getByRole("form", { name: "Field names" });
  await form.getByLabel("Log text").selectOption("entry");
  await form.getByLabel("Time").selectOption("at");
  await form.getByLabel("Pod").selectOption("owner");
  await form.getByRole("button", { name: "Analyse with these fields" }).click();
  await page.waitForURL(/\/analyses\/\w+$/);
  const report = await (await page.request.get(`/api${new URL(page.url()).pathname}/report`)).json();
  expect(report.patterns).toMatchObject([{ count: 30, workload: "api", periodSeconds: 10 }]);
});

test("type the fields of pasted JSON lines", async ({ page }) => {
  await openPage(page, "/");
  await page.getByText("Name the fields of a JSON or CSV export").click();
  await page.getByLabel("Log text").fill("entry");
  await page.getByRole("button", { name: "Paste text" }).click();
  await page
    .getByRole("dialog")
    .getByLabel("Text")
    .fill(ROWS.map((row) => JSON.stringify(row)).join("\n"));
  await page.getByRole("button", { name: "Analyse" }).click();
  await page.waitForURL(/\/analyses\/\w+$/);
  const report = await (await page.request.get(`/api${new URL(page.url()).pathname}/report`)).json();
  expect(report.patterns).toMatchObject([{ count: 30, template: "synced <number> carts" }]);
});

test("the API rejects an invalid mapping", async ({ request }) => {
  const response = await request.post("/api/analyses?mapField=body", { data: "text" });
  expect([response.status(), (await response.json()).error]).toEqual([
    400,
    expect.stringContaining("FIELD=NAME"),
  ]);
});
