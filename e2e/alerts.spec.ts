import { expect } from "@playwright/test";
import { URL_SECRET, startWebhookServer } from "../test/alert-receivers";
import { openPage, test } from "./fixtures";
import { ServerProcess } from "./server-process";

test("without a receiver, the page says how to set one, and a request cannot", async ({ page, request }) => {
  const webhook = await startWebhookServer();
  await openPage(page, "/");
  await page.getByRole("link", { name: "Alerts" }).click();
  await expect(page.getByText("No receiver is configured")).toBeVisible();
  const response = await request.post("/api/alerts/test", { data: { type: "webhook", url: webhook.url } });
  webhook.stop();
  expect([response.status(), webhook.requests]).toEqual([422, []]);
});

test("the page sends a test alert to each receiver, and shows no URL", async ({
  browser,
  request,
  dataDir,
}) => {
  const [working, failing] = [await startWebhookServer(), await startWebhookServer()];
  failing.respond = (response) => response.writeHead(403).end();
  const env = { KUBEHUSH_WEBHOOK_URL: working.url, KUBEHUSH_SLACK_URL: failing.url };
  const server = ServerProcess.fromCheckout(dataDir, env);
  try {
    await server.start();
    const page = await browser.newPage();
    await openPage(page, `${server.url}alerts`);
    await page.getByRole("button", { name: "Send a test alert" }).click();
    await expect(page.getByRole("status").getByRole("paragraph")).toHaveText([
      "slack: HTTP status 403",
      "webhook: sent",
    ]);
    expect(working.listAlerts()).toMatchObject([{ condition: "test", link: `${server.url}alerts` }]);
    const getText = async (path: string) => (await request.get(server.url + path)).text();
    const texts = [
      await page.content(),
      await getText("api/alerts"),
      await getText("metrics"),
      server.output,
    ];
    expect(texts.join()).toContain('kubehush_alerts_pending{receiver="slack"} 0');
    expect(texts.join()).not.toContain(URL_SECRET);
  } finally {
    await server.kill();
    working.stop();
    failing.stop();
  }
});
