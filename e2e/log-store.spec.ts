import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { type Page, expect } from "@playwright/test";
import { GATEWAY_CA, respond, startGateway } from "../test/log-stores/gateway";
import { startLoki } from "../test/log-stores/loki";
import { HAS_OPENSEARCH, OPENSEARCH_START_TIMEOUT_MS, startOpenSearch } from "../test/log-stores/opensearch";
import {
  RANGE,
  SHOP_RECORDS,
  START,
  createRecords,
  toFluentBitDocument,
  toLokiStreams,
} from "../test/log-stores/records";
import { openPage, test } from "./fixtures";

const PASSWORD = "swordfish-supper";
const AUTHORIZATION = `Basic ${Buffer.from(`reader:${PASSWORD}`).toString("base64")}`;

async function fillConnection(page: Page, product: string, url: string) {
  await openPage(page, "/");
  await page.getByRole("link", { name: "Query a log store" }).click();
  await page.getByRole("radio", { name: product, exact: true }).check();
  await page.getByLabel("URL").fill(url);
  await page.getByText("TLS options").click();
  await page.getByLabel("CA certificate").fill(GATEWAY_CA);
  await page.getByLabel("Time range").selectOption("Last 6 hours");
}

test("the OpenSearch form leads to a finding, whose query finds its lines", async ({
  page,
  server,
  dataDir,
}) => {
  test.skip(!HAS_OPENSEARCH);
  test.setTimeout(OPENSEARCH_START_TIMEOUT_MS);
  const openSearch = await startOpenSearch();
  const gateway = await startGateway(
    openSearch.url,
    ({ headers }, response) => headers.authorization !== AUTHORIZATION && respond(response, 401),
  );
  try {
    await openSearch.createIndex("logs-shop", SHOP_RECORDS.map(toFluentBitDocument));
    await fillConnection(page, "OpenSearch", gateway.url);
    await page.getByLabel("Index").fill("logs-*");
    await page.getByRole("button", { name: "Test connection" }).click();
    await expect(page.locator("form").getByRole("alert")).toContainText("status 401");

    await page.getByLabel("Authentication").selectOption("User name and password");
    await page.getByLabel("User name", { exact: true }).fill("reader");
    await page.getByLabel("Password", { exact: true }).fill(PASSWORD);
    await page.getByRole("button", { name: "Test connection" }).click();
    await expect(page.getByText("Connected to OpenSearch")).toContainText(`${SHOP_RECORDS.length} lines`);
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

    await page.getByRole("button", { name: "Analyse" }).click();
    await page.waitForURL(/\/analyses\//);
    await page.locator('a[href*="/findings/"]').filter({ hasText: /lease/i }).first().click();
    await expect(page.getByRole("heading", { level: 1 })).toContainText(/lease/i);
    await page.locator('main a[href*="/patterns/"]').first().click();
    const card = page.locator("section", { hasText: "Find these lines in OpenSearch" });
    const query = await card.locator("pre").textContent();
    expect(
      await openSearch.call("POST", "/logs-*/_count", { query: { query_string: { query } } }),
    ).toMatchObject({ count: 600 });

    const storedText = readdirSync(dataDir).map((name) => readFileSync(join(dataDir, name), "latin1"));
    for (const secret of [PASSWORD, AUTHORIZATION.split(" ")[1]!])
      expect(server.output + storedText.join()).not.toContain(secret);
  } finally {
    gateway.close();
    await openSearch.stop();
  }
});

test("a large Loki query needs a confirmation, shows progress across pages, and can be cancelled", async ({
  page,
  request,
}) => {
  const loki = await startLoki();
  await loki.push("shop", toLokiStreams(createRecords(6000, (index) => ({ time: START + index }))));
  let isRequestClosed = false;
  const gateway = await startGateway(loki.url, ({ url }, response) => {
    if (url!.includes("/index/stats"))
      return respond(response, 200, '{"entries":9000000,"bytes":3221225472}');
    // The second page never arrives.
    if (!url!.includes(`start=${START + 4999}000000`)) return false;
    response.on("close", () => (isRequestClosed = true));
    return true;
  });
  try {
    await fillConnection(page, "Loki", gateway.url);
    await page.getByLabel("Tenant").fill("shop");
    await page.getByLabel("Time range").selectOption("Custom");
    await page.getByLabel("From (UTC)").fill(RANGE.from.slice(0, 16));
    await page.getByLabel("To (UTC)").fill(RANGE.to.slice(0, 16));
    await page.getByRole("button", { name: "Analyse" }).click();
    await expect(page.getByText("Connected to Loki")).toContainText("9,000,000 lines, about 3.0 GiB");
    await page.getByRole("button", { name: "Analyse" }).click();
    await expect(page.getByText("Read 4,999 lines")).toBeVisible();

    await page.getByRole("link", { name: "All analyses" }).click();
    await page.getByRole("link", { name: "Query a log store" }).click();
    await page.getByRole("button", { name: "Cancel" }).click();
    await expect(page.getByRole("button", { name: "Analyse" })).toBeEnabled();
    await expect.poll(() => isRequestClosed).toBe(true);
    expect(await (await request.get("/api/analyses")).json()).toEqual([]);

    const data = {
      product: "loki",
      url: gateway.url,
      ca: GATEWAY_CA,
      tenant: "shop",
      pageSize: 4000,
      ...RANGE,
    };
    const { id } = await (await request.post("/api/queries", { data })).json();
    expect(await (await request.get(`/api/analyses/${id}/report`)).json()).toMatchObject({
      complete: true,
      totals: { podLines: 6000 },
    });
    expect((await request.post("/api/queries", { data: { ...data, url: loki.url } })).status()).toBe(400);
  } finally {
    gateway.close();
    loki.close();
  }
});
