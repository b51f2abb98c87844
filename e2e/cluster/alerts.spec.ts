import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import {
  ALERTMANAGER_BIN,
  URL_SECRET,
  startAlertmanager,
  startWebhookServer,
} from "../../test/alert-receivers";
import {
  applyObjects,
  buildDeployment,
  buildPodSpec,
  buildShellContainer,
  runKubectl,
} from "../../test/cluster/kubectl";
import { ServerProcess } from "../server-process";
import { spawnWatch, test as base, startCollection } from "./fixtures";

type WebhookServer = Awaited<ReturnType<typeof startWebhookServer>>;

const FLOOD_SCRIPT =
  'while true; do for i in $(seq 30); do echo "INFO cache lookup <!channel> $i"; done; sleep 1; done';

/** `notifications` is the webhook that Alertmanager notifies. */
const test = base.extend<{ notifications: WebhookServer }>({
  notifications: async ({}, provide) => {
    const webhookServer = await startWebhookServer();
    await provide(webhookServer);
    webhookServer.stop();
  },
  server: async ({ dataDir, notifications }, provide) => {
    const alertmanager = await startAlertmanager(notifications.url);
    // A hot loop that lasts a minute can also become a fault, which stays active for five minutes.
    const config = {
      receivers: [{ type: "alertmanager", url: alertmanager.url }],
      conditions: ["flood"],
      resolveAfter: "5s",
    };
    writeFileSync(join(dataDir, "alerts.yaml"), JSON.stringify(config));
    const server = ServerProcess.fromCheckout(dataDir, {
      KUBEHUSH_ALERT_CONFIG: join(dataDir, "alerts.yaml"),
    });
    await server.start();
    await provide(server);
    await server.kill();
    await alertmanager.stop();
  },
});

test.skip(!ALERTMANAGER_BIN, "Alertmanager is not installed");

test("a flood alerts within 60 s, once across a restart, and resolves after its fix", async ({
  request,
  page,
  server,
  namespace,
  notifications,
}) => {
  const deployScript = (script: string) =>
    applyObjects(buildDeployment(namespace, "api", buildPodSpec([buildShellContainer("app", script)])));
  const listStatuses = (receiver: WebhookServer) => receiver.listAlerts().map(({ status }) => status);
  const watchReceiver = await startWebhookServer();
  const watch = spawnWatch(["-n", namespace, "--webhook-url", watchReceiver.url]);
  try {
    const { id, getStatus } = await startCollection(request, { namespaces: [namespace] });
    const isPublished = async () =>
      (await (await request.get(`/api/collections/${id}`)).json()).health.publishedAt > 0;
    await expect.poll(isPublished).toBe(true);

    // Nothing views the collection until the alert, so it publishes at its idle interval.
    deployScript(FLOOD_SCRIPT);
    await expect
      .poll(() => listStatuses(notifications), { timeout: 90_000, intervals: [250] })
      .toEqual(["firing"]);
    const alertedAt = Date.now();
    const [floodStart] = runKubectl(
      `logs deployment/api -n ${namespace} --timestamps --limit-bytes=100`,
    ).split(" ");
    const latencyMs = alertedAt - Date.parse(floodStart!);
    console.log(`Alertmanager notified ${latencyMs} ms after the flood's first line.`);
    expect(latencyMs).toBeLessThan(60_000);
    const [alert] = notifications.listAlerts();
    expect(alert).toMatchObject({
      labels: { alertname: "KubehushFlood", namespace, workload: "api" },
      annotations: {
        summary: expect.stringContaining("cache lookup ‹!channel>"),
        description: expect.any(String),
        rate: expect.stringMatching(/^[\d,]+ log records\/min$/),
        fix: expect.any(String),
      },
    });

    await expect.poll(() => listStatuses(watchReceiver)).toEqual(["firing"]);
    deployScript("sleep 3600");
    watch.child.kill("SIGINT");
    expect((await watch.result).stderr).not.toContain(URL_SECRET);
    expect(listStatuses(watchReceiver)).toEqual(["firing", "closed"]);

    await server.kill();
    await server.start();
    await expect
      .poll(() => getStatus().then(() => listStatuses(notifications)), { timeout: 90_000 })
      .toEqual(["firing", "resolved"]);
    await page.goto("/alerts");
    await page.getByRole("row").filter({ hasText: "Resolved" }).getByRole("link").click();
    await expect(page).toHaveURL(/\/analyses\//);
    await page.goto(alert!.generatorURL!);
    await expect(page.getByText("cache lookup <!channel>").first()).toBeVisible();
  } finally {
    watch.child.kill("SIGKILL");
    watchReceiver.stop();
  }
});
