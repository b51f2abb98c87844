import { expect } from "@playwright/test";
import { OPERATOR, buildAuditLog } from "../test/api-load";
import { chooseFile, openPage, test } from "./fixtures";

test("an uploaded audit log is ranked by caller, filtered, and linked to its finding", async ({
  page,
  request,
}) => {
  const log =
    buildAuditLog(600, 1) + buildAuditLog(15, 40, { username: "<b>alice</b>", verb: "get", code: 404 });
  await openPage(page, "/");
  await chooseFile(page, "audit.log", Buffer.from(log));
  await page.getByRole("link", { name: "All callers" }).click();
  const rows = page.getByRole("group", { name: /^API / }).locator("tbody tr");
  await expect(rows).toHaveText([new RegExp(`${OPERATOR}.*600`), /<b>alice<\/b>.*15/]);
  const pagePath = new URL(page.url()).pathname;

  await page.getByRole("link", { name: "404" }).click();
  await expect(rows).toHaveText([/alice/]);
  await page.getByRole("link", { name: "Status code: 404" }).click();
  await page.getByRole("link", { name: OPERATOR }).click();
  await expect(rows).toHaveText([/update.*configmaps.*200.*600/]);
  await page.getByRole("link", { name: "Callers" }).click();
  await rows.getByRole("link", { name: "Review" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("configmaps shop/settings");

  expect(await (await request.get(`/api${pagePath}?verb=get`)).json()).toMatchObject({
    summary: { requestCount: 615 },
    selectedCount: 15,
    callers: { total: 1 },
  });
});

test("the API load of a gather without request counts is unknown", async ({ page, demo }) => {
  await openPage(page, `${demo}/api-load`);
  await expect(page.getByText("The API load is unknown")).toBeVisible();
});
