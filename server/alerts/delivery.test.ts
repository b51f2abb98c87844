import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { readDeliveryStatus } from "../../db/alert-deliveries";
import {
  initializeAlerting,
  listOpenAlerts,
  listRecentAlerts,
  pruneAlerts,
  saveAlerts,
} from "../../db/alerts";
import { deleteAnalysis } from "../../db/analyses";
import { findCollection, setCollectionHealth, setCollectionState } from "../../db/collections";
import type { Store } from "../../db/schema";
import type { Alert } from "../../lib/alerts/alert";
import { Receiver, type ReceiverType } from "../../lib/alerts/receivers/receiver";
import { AlertThresholds } from "../../lib/alerts/rules";
import { IDLE_HEALTH } from "../../lib/collect/live/health";
import { CollectionScope } from "../../lib/collect/live/settings";
import { MINUTE_MS } from "../../lib/core/format";
import { URL_SECRET } from "../../test/alert-receivers";
import { buildAlert, startTestWebhook } from "../../test/alerts";
import { FakeCluster } from "../../test/fake-cluster";
import { restoreReleasedStore } from "../../test/released";
import { describeEachDatabase, openTestStore } from "../../test/stores";
import { runCollection } from "../collection/run-collection";
import { startCollection } from "../collection/start-collection";
import { AlertService } from "./alert-service";
import { CollectorMonitor } from "./collector-monitor";
import { Dispatcher } from "./dispatcher";

const RULES = AlertThresholds.parse({});
const POLL_OPTIONS = { timeout: 30_000, interval: 100 };

beforeEach(() => void vi.spyOn(console, "error").mockImplementation(() => {}));
afterEach(() => void vi.useRealTimers().restoreAllMocks());

/** Moves `Date` forward, and leaves timers real. */
function advanceClock(milliseconds: number) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + milliseconds, shouldAdvanceTime: true });
}

const resolveAlert = (alert: Alert): Alert => ({ ...alert, end: { time: Date.now(), reason: "resolved" } });

async function setUpDelivery(location?: string, type: ReceiverType = "webhook", server = "") {
  const [store, webhook] = [await openTestStore(location), await startTestWebhook()];
  await startCollection(store, "Production", server, { scope: CollectionScope.parse({}) }, "prod");
  const receiver = new Receiver("hook", type, { url: webhook.url });
  const createDispatcher = (replica: Store = store) => new Dispatcher(replica, receiver, undefined);
  const listSent = () => webhook.listAlerts().map(({ id, status }) => `${id} ${status}`);
  return { store, webhook, receiver, createDispatcher, listSent };
}

describeEachDatabase((createLocation) => {
  test("two replicas and a restart send one alert and one resolution, in a store of 0.1.0", async () => {
    const location = await createLocation();
    await restoreReleasedStore(location);
    const { store, createDispatcher, listSent } = await setUpDelivery(location);
    const replica = await openTestStore(location);
    const flushReplicas = () => Promise.all([createDispatcher().flush(), createDispatcher(replica).flush()]);
    const alert = buildAlert("a", { key: "workload/\0\ud800" }, { cause: "NUL \0 and a surrogate \ud800" });
    await saveAlerts(store, [alert, buildAlert("old", { isSuppressed: true })]);
    expect(await listOpenAlerts(replica, "prod")).toContainEqual(alert);
    await flushReplicas();
    await flushReplicas();
    await saveAlerts(store, [resolveAlert(alert), alert]);
    await flushReplicas();
    await flushReplicas();
    expect(listSent()).toEqual(["a firing", "a resolved"]);
    expect((await listRecentAlerts(store)).map(({ id }) => id).sort()).toEqual(["a", "old"]);
    expect([
      await initializeAlerting(store, "prod", 1),
      await initializeAlerting(replica, "prod", 2),
    ]).toEqual([1, 1]);
  });

  test("a receiver that was down gets both states in order, and its URL is neither stored nor logged", async () => {
    const { store, webhook, createDispatcher, listSent } = await setUpDelivery(await createLocation());
    const [alert, dispatcher] = [buildAlert("a"), createDispatcher()];
    webhook.respond = (response) => response.writeHead(503, { "Retry-After": "50" }).end(URL_SECRET);
    await saveAlerts(store, [alert]);
    await dispatcher.sendBatch();
    await saveAlerts(store, [resolveAlert(alert)]);
    advanceClock(20_000);
    await dispatcher.sendBatch();
    expect(webhook.requests.splice(0)).toHaveLength(1);
    expect(await readDeliveryStatus(store, "hook")).toMatchObject({
      pendingCount: 1,
      lastAttempt: { error: "HTTP status 503" },
    });
    const rows = await store
      .selectFrom("alerts")
      .innerJoin("alert_deliveries", "id", "alert_id")
      .selectAll()
      .execute();
    expect(JSON.stringify([rows, vi.mocked(console.error).mock.calls])).not.toMatch(/s3cr3t|127\.0\.0\.1/);

    webhook.respond = (response) => response.end();
    advanceClock(40_000);
    while (await dispatcher.sendBatch());
    expect(listSent()).toEqual(["a firing", "a resolved"]);
    expect(await readDeliveryStatus(store, "hook")).toMatchObject({
      pendingCount: 0,
      lastAttempt: { error: undefined },
    });
  });

  test("the alerts of a deleted collection are closed, and deleted once that is sent", async () => {
    const { store, receiver, createDispatcher, listSent } = await setUpDelivery(await createLocation());
    await saveAlerts(store, [buildAlert("a")]);
    await createDispatcher().flush();
    await deleteAnalysis(store, "prod");
    const service = new AlertService(store, { receivers: [receiver], rules: RULES });
    service.start();
    await service.stop();
    expect(listSent()).toEqual(["a firing", "a closed"]);
    await pruneAlerts(store, 0);
    expect(await listRecentAlerts(store)).toEqual([]);
  });

  test("a failed collector opens one coverage alert, and a paused one opens none", async () => {
    const { store } = await setUpDelivery(await createLocation());
    const monitors = [1, 2].map(() => new CollectorMonitor(store, 5 * MINUTE_MS));
    async function listCausesAt(minute: number) {
      await Promise.all(monitors.map((monitor) => monitor.checkCollectors(Date.now() + minute * MINUTE_MS)));
      return (await listOpenAlerts(store, "prod")).map(({ details }) => details.cause);
    }
    expect([await listCausesAt(0), await listCausesAt(10)]).toEqual([[], []]);
    await setCollectionHealth(store, "prod", { ...IDLE_HEALTH, failure: "the token expired" });
    expect([await listCausesAt(11), await listCausesAt(15)]).toEqual([[], []]);
    expect(await listCausesAt(17)).toEqual(["collector: the token expired"]);
  });
});

test("many alerts share requests, and a permanent rejection is not retried", async () => {
  const { store, webhook, createDispatcher } = await setUpDelivery();
  webhook.respond = (response) => response.writeHead(400).end();
  await saveAlerts(
    store,
    Array.from({ length: 150 }, (_, index) => buildAlert(`a${index}`)),
  );
  for (let round = 0; round < 4; round++) await createDispatcher().sendBatch();
  expect(webhook.requests.map(({ body }) => body.alerts.length)).toEqual([100, 50]);
});

test.each([
  ["alertmanager", 2],
  ["slack", 1],
] as const)("in two minutes, %s gets a firing alert %i times", async (type, expectedCount) => {
  const { store, webhook, createDispatcher } = await setUpDelivery(undefined, type);
  await saveAlerts(store, [buildAlert("a")]);
  for (let round = 0; round < 3; round++, advanceClock(40_000)) await createDispatcher().flush();
  expect(webhook.requests).toHaveLength(expectedCount);
});

test("a service for one collection sends no alert of another", async () => {
  const { store, receiver, listSent } = await setUpDelivery();
  await startCollection(store, "Staging", "", { scope: CollectionScope.parse({}) }, "staging");
  await saveAlerts(store, [buildAlert("a"), buildAlert("b", { collectionId: "staging" })]);
  await new AlertService(store, { receivers: [receiver], rules: RULES }, "staging").stop();
  expect(listSent()).toEqual(["b firing"]);
});

test("a collector alerts on a new fault only, and goes on while the receiver does not respond", async () => {
  const cluster = await FakeCluster.start();
  function writeFault(text: string, startMs: number) {
    cluster.lastTimestamp = Date.now() + startMs;
    for (let line = 0; line < 200; line++, cluster.lastTimestamp += 999) cluster.writeLine("api", text);
  }
  writeFault("ERROR dial tcp 192.0.2.9:6379: connect: connection refused", -200_000);
  const { store, webhook, receiver } = await setUpDelivery(undefined, "webhook", cluster.url);
  webhook.respond = () => {};
  async function collectUntil(isDone: () => Promise<boolean>) {
    await setCollectionState(store, "prod", "running");
    const collection = (await findCollection(store, "prod"))!;
    const run = runCollection(store, collection, cluster.createClient(), { alertRules: RULES });
    await vi.waitUntil(isDone, POLL_OPTIONS);
    await setCollectionState(store, "prod", "paused");
    await run;
  }
  const service = new AlertService(store, { receivers: [receiver], rules: RULES });
  service.start();
  await collectUntil(async () => (await listOpenAlerts(store, "prod")).length > 0);

  advanceClock(4 * MINUTE_MS);
  writeFault("ERROR write /var/lib/api/journal: no space left on device", -200_000);
  let tickedAt: number | undefined;
  await collectUntil(async () => {
    if (webhook.requests.length === 0) return false;
    const { health } = (await findCollection(store, "prod"))!;
    return health.tickedAt > (tickedAt ??= health.tickedAt);
  });
  expect(webhook.listAlerts()).toMatchObject([
    {
      condition: "fix",
      workload: "api",
      cause: expect.stringContaining("no space left"),
      rate: expect.stringMatching(/^\d+ log records\/min$/),
    },
  ]);
  webhook.stop();
  await service.stop();
});
