import AxeBuilder from "@axe-core/playwright";
import { type APIRequestContext, expect } from "@playwright/test";
import { DEMO_AFTER_FIX, DEMO_BEFORE_FIX } from "../test/fixed-demo";
import { createArchive, openPage, test } from "./fixtures";

async function importRuns(request: APIRequestContext) {
  const ids: string[] = [];
  for (const [index, files] of [DEMO_AFTER_FIX, DEMO_BEFORE_FIX].entries()) {
    const response = await request.post(`/api/analyses?name=nightly-${index}`, {
      data: await createArchive(files),
    });
    ids.push((await response.json()).id);
  }
  return ids;
}

test("the Trend page orders runs by capture time, and links to a finding in each", async ({
  page,
  request,
}) => {
  const [, secondId] = await importRuns(request);
  await openPage(page, "/");
  await page.getByRole("link", { name: "Trend", exact: true }).click();
  const row = page.getByRole("row", { name: /keeps rewriting/ });
  await expect(row).toContainText(/1\/2 \(50%\).*#1 nightly-1/);
  await expect(row.getByRole("img", { name: /^#2 nightly-0.*: absent$/ })).toBeVisible();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await page.keyboard.press("/");
  await expect(page.getByLabel("Search", { exact: true })).toBeFocused();

  await page.getByText("Select runs").click();
  await page.getByRole("checkbox", { name: "nightly-0" }).uncheck();
  await expect(row).toContainText("1/1 (100%)");
  await row.getByRole("link", { name: /^#1 nightly-1/ }).click();
  await expect(page).toHaveURL(new RegExp(`/analyses/${secondId}/findings/`));
});

test("the trend API takes analyses in parameter order", async ({ request }) => {
  const [firstId, secondId] = await importRuns(request);
  const path = `/api/trend?analysis=${secondId}&analysis=${firstId}`;
  const { findings } = await (await request.get(`${path}&search=rewriting`)).json();
  expect(findings).toMatchObject([
    { runCount: 1, firstRun: "nightly-1", results: [{}, { status: "absent" }] },
  ]);
  const csv = await request.get(`${path}&format=csv&anonymise=true`);
  expect(await csv.text()).toContain("noop-update-loop");
  expect(csv.headers()["content-disposition"] + (await csv.text())).not.toContain("nightly-");
  expect((await request.get("/api/trend")).status()).toBe(400);
  expect((await request.get("/api/trend?analysis=unknown")).status()).toBe(422);
});
