import { Gauge, Registry } from "prom-client";
import type { StoredAnalysis } from "@/db/analyses";
import { type Collection, listCollections } from "@/db/collections";
import { loadOverview } from "@/db/load-report";
import { getBackend } from "@/server/backend";
import { withErrorHandler } from "../api/error-handler";

export const dynamic = "force-dynamic";

type Labels = Record<string, string>;
type MetricValue = number | [labels: Labels, value: number][];

const MAX_TICK_AGE_MS = 30_000;

/**
 * All metrics are gauges, since retention lowers totals. Only the top emitters are exported, to bound label
 * cardinality.
 */
const METRICS: [
  name: string,
  help: string,
  readValue: (collection: Collection, analysis: StoredAnalysis) => MetricValue,
][] = [
  [
    "up",
    "1 if the collector completed a tick in the last 30 seconds",
    ({ health }) => Number(health.pid !== undefined && Date.now() - health.tickedAt < MAX_TICK_AGE_MS),
  ],
  [
    "containers",
    "Containers, by how they are read",
    ({ health }) => [
      [{ mode: "following" }, health.following],
      [{ mode: "polling" }, health.polling],
    ],
  ],
  ["agents", "Node agents that are reporting", ({ health }) => health.agents],
  ["lag_seconds", "Collection lag of the slowest container, in seconds", ({ health }) => health.lagSeconds],
  ["lines_per_second", "Recent rate of log lines read", ({ health }) => health.linesPerSecond],
  ["gaps", "Gaps in the collected data since the collection started", ({ health }) => health.gaps],
  ["errors", "Distinct active collection errors, up to 10", ({ health }) => health.errors.length],
  ["log_lines", "Log lines within retention", (_, { totals }) => totals.podLines],
  ["events", "Event occurrences within retention", (_, { totals }) => totals.eventOccurrences],
  [
    "active_findings",
    "Findings that are still happening",
    (_, { verdicts }) => [
      [{ verdict: "fix" }, verdicts.activeFaults],
      [{ verdict: "review" }, verdicts.activeReviews],
      [{ verdict: "quiet" }, verdicts.quiet],
    ],
  ],
  [
    "emitter_log_bytes",
    "Log bytes of the top emitters",
    (_, { emitters }) =>
      emitters.log.map(({ namespace, workload, bytes }) => [{ namespace, workload }, bytes]),
  ],
  [
    "emitter_events",
    "Events of the top workloads",
    (_, { emitters }) =>
      emitters.event.map(({ namespace, workload, count }) => [{ namespace, workload }, count]),
  ],
];

export const GET = withErrorHandler(async () => {
  const { store, alerts } = getBackend();
  const registry = new Registry();
  const labelNames = ["collection", "mode", "verdict", "namespace", "workload"];
  const gauges = METRICS.map(([name, help, readValue]) => ({
    readValue,
    gauge: new Gauge({ name: `kubehush_${name}`, help, labelNames, registers: [registry] }),
  }));
  for (const collection of (await listCollections(store)).filter(({ state }) => state !== "stopped")) {
    const analysis = await loadOverview(store, collection.id);
    for (const { readValue, gauge } of analysis ? gauges : []) {
      const metricValue = readValue(collection, analysis!);
      for (const [labels, value] of typeof metricValue === "number"
        ? [[{}, metricValue] as const]
        : metricValue)
        gauge.set({ collection: collection.id, ...labels }, value);
    }
  }
  const pendingGauge = new Gauge({
    name: "kubehush_alerts_pending",
    help: "Alerts and resolutions that a receiver has not accepted yet",
    labelNames: ["receiver"],
    registers: [registry],
  });
  for (const { name, pendingCount } of await alerts.listReceivers())
    pendingGauge.set({ receiver: name }, pendingCount);
  return new Response(await registry.metrics(), { headers: { "Content-Type": registry.contentType } });
});
