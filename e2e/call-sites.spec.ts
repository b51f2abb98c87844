import { expect } from "@playwright/test";
import { openPage, test } from "./fixtures";

test("call sites are ranked by bytes, and link to their patterns", async ({ page, request, demo }) => {
  await openPage(page, demo);
  await page.getByRole("link", { name: "Call sites" }).click();
  const { rows } = await (await request.get(`/api${new URL(demo, page.url()).pathname}/call-sites`)).json();
  expect(rows[0].bytes).toBeGreaterThan(rows.at(-1).bytes);
  const firstRow = page.getByRole("group", { name: "Call sites" }).locator("tbody tr").first();
  await firstRow.getByRole("link", { name: rows[0].source }).click();
  await expect(page).toHaveURL(/\/patterns\?/);
  await expect(page.locator("tbody tr")).toHaveCount(rows[0].patternCount);
});
