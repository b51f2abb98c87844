import { type Page, expect } from "@playwright/test";
import { brushTimeline, createArchive, openPage, test } from "./fixtures";

const getRows = (page: Page) => page.locator("tbody tr");

async function selectFacetValue(page: Page, facet: string, value: string, key = "Enter") {
  await page.getByRole("search").getByRole("button", { name: facet }).click();
  await page.getByRole("combobox", { name: /^Find/ }).fill(value);
  await expect(page.getByRole("listbox").getByRole("option")).toHaveCount(1);
  await page.keyboard.press(key);
  await page.keyboard.press("Escape");
}

test("filters restrict the ranking, are stored in the URL, and are reverted by Back", async ({
  page,
  demo,
}) => {
  await openPage(page, `${demo}/emitters`);
  await expect(getRows(page)).toHaveCount(5);
  await selectFacetValue(page, "Namespace", "shop");
  await expect(getRows(page)).toHaveText([/storefront/, /checkout/]);
  await selectFacetValue(page, "Workload", "storefront", "Shift+Enter");
  await expect(getRows(page)).toHaveText([/checkout/]);

  await page.getByRole("link", { name: "Patterns", exact: true }).first().click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Patterns");
  await selectFacetValue(page, "Level", "error");
  await expect(getRows(page)).toHaveText([/failed to load the price list/]);
  await page.reload();
  await expect(page.getByRole("button", { name: "Workload: not storefront" })).toBeVisible();
  await expect(getRows(page)).toHaveCount(1);

  await page.goBack();
  await expect(getRows(page)).toHaveCount(6);
  await page.getByRole("button", { name: "Clear" }).click();
  await selectFacetValue(page, "Node", "worker-1");
  await selectFacetValue(page, "Verdict", "quiet");
  await expect(getRows(page)).toHaveText([/healthz.*720/]);
});

test("a search matches samples, and shows an empty state when nothing matches", async ({ page, demo }) => {
  await openPage(page, `${demo}/patterns`);
  const search = page.getByRole("searchbox");
  await search.fill("172.30.41.7");
  await expect(getRows(page).locator("mark")).toHaveText(["172.30.41.7"]);
  await search.fill("no such words");
  await expect(page.getByText("No pattern matches")).toBeVisible();
  await page.goBack();
  await expect(search).toHaveValue("");
  await expect(getRows(page).first()).toContainText("ClusterRoleUpdated");
});

test("brushing the timeline or typing a time range ranks the patterns in that range", async ({
  page,
  demo,
}) => {
  await openPage(page, demo);
  await brushTimeline(page.getByRole("region", { name: "Logs by emitter" }), 0.345, 0.37);
  await expect(page).toHaveURL(/patterns\?kind=log&from=2021-08-03T08:41:00Z&to=2021-08-03T08:45:00Z/);
  await page.getByRole("link", { name: "Count" }).click();
  await expect(getRows(page).first()).toContainText(/failed to load the price list.*480/);

  await brushTimeline(page.getByRole("main"), 0.51, 0.99);
  await expect(getRows(page).first()).toContainText(/failed to load the price list.*240/);

  await page.getByRole("button", { name: /2021-08-03 08:43:00/ }).click();
  await page.getByLabel("From").fill("2021-08-03T09:59");
  await page.getByRole("button", { name: "Apply" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("must be after");
  await page.getByLabel("To", { exact: true }).fill("2021-08-03T10:00");
  await page.getByRole("button", { name: "Apply" }).click();
  await expect(
    page.getByRole("row", { name: /renewed lease/ }).getByRole("cell", { name: "30", exact: true }),
  ).toBeVisible();
});

test("sorting and paging reach every row", async ({ page, request }) => {
  const lines = Array.from({ length: 130 }, (_, fileIndex) =>
    `I0803 10:00:00.000000 1 f${fileIndex}.go:1] tick\n`.repeat(fileIndex + 1),
  );
  const data = await createArchive([["namespaces/a/pods/b/c/c/logs/current.log", lines.join("")]]);
  const { id } = await (await request.post("/api/analyses", { data })).json();
  await openPage(page, `/analyses/${id}/patterns?sort=count`);
  await expect(getRows(page).first()).toContainText("f129.go");
  await page.getByRole("link", { name: "Last page" }).click();
  await expect(page.getByText("101–130 of 130")).toBeVisible();
  await expect(getRows(page).last()).toContainText("f0.go");
  await page.getByRole("link", { name: "Count" }).click();
  await expect(page.getByText("1–50 of 130")).toBeVisible();
  await expect(getRows(page).first()).toContainText("f0.go");
});

test("an event reason links to its patterns, and a treemap tile links to its pattern", async ({
  page,
  demo,
}) => {
  await openPage(page, `${demo}/reasons`);
  await page.getByRole("link", { name: /^ClusterRoleBindingUpdated/ }).click();
  await expect(getRows(page)).toHaveText([/ClusterRoleBindingUpdated.*260/]);

  await openPage(page, demo);
  const treemap = page.getByRole("region", { name: "Where it comes from" });
  await treemap.getByRole("link", { name: "Events", exact: true }).click();
  await treemap.getByRole("link", { name: /^ClusterRoleUpdated.*424 events/ }).click();
  await expect(page.getByText("in 424 Event objects")).toBeVisible();
});

test("keyboard shortcuts focus the search, select and expand rows, and open a pattern", async ({
  page,
  demo,
}) => {
  await openPage(page, demo);
  await page.keyboard.press("/");
  await expect(page.getByRole("searchbox")).toBeFocused();
  await page.keyboard.type("shop/storefront");
  await expect(getRows(page)).toHaveCount(3);
  for (const key of ["ArrowDown", "ArrowDown", "ArrowUp", "ArrowRight"]) await page.keyboard.press(key);
  await expect(getRows(page).nth(1)).toContainText(/kube-probe.*logs\/current\.log:\d+/);
  await page.keyboard.press("ArrowLeft");
  await expect(getRows(page)).toHaveCount(3);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("healthz");
});

test("invalid query parameters are ignored and listed", async ({ page, demo }) => {
  await openPage(page, `${demo}/patterns?sort=nonsense&from=noon&namespce=x&kind=event&page=99`);
  await expect(page.getByRole("note")).toContainText("ignored: from, sort, namespce");
  await expect(getRows(page)).toHaveCount(7);
});
