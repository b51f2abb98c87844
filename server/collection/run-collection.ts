import { setTimeout as sleep } from "node:timers/promises";
import { type Collection, setCollectionHealth } from "../../db/collections";
import type { Store } from "../../db/schema";
import { WriteAheadLog } from "../../db/write-ahead-log";
import type { AlertRules } from "../../lib/alerts/rules";
import type { Analysis } from "../../lib/analysis/build-analysis";
import { CollectedDataBuilder } from "../../lib/collect/live/collected-data-builder";
import { createEmptySnapshot } from "../../lib/collect/live/collection-totals";
import { Collector } from "../../lib/collect/live/collector";
import type { TailOptions } from "../../lib/collect/live/container-tailer";
import type { CollectionHealth } from "../../lib/collect/live/health";
import { InputError } from "../../lib/core/errors";
import { HOUR_MS } from "../../lib/core/format";
import type { KnownIssues } from "../../lib/diagnose/rules/known-issues";
import type { ClusterClient } from "../../lib/sources/cluster/client";
import { AlertEvaluator } from "../alerts/alert-evaluator";
import { compactTotals, recoverTotals } from "./durable-totals";
import { Publisher } from "./publisher";
import { TickCommitter } from "./tick-committer";

const TICK_INTERVAL_MS = 500;
const COMPACTION_INTERVAL_MS = 120_000;
/** Without a viewer, only the list of analyses and the metrics read the results. */
const IDLE_PUBLISH_INTERVAL_MS = 15_000;
const VIEWER_TIMEOUT_MS = 5000;
/** Maximum fraction of wall time spent on incremental publishing. */
const PUBLISH_DUTY_CYCLE = 1 / 2;
const TEMPLATE_TTL_MS = 2 * HOUR_MS;

export interface RunOptions {
  knownIssues?: KnownIssues;
  alertRules?: AlertRules;
  onTick?: (health: CollectionHealth) => void;
  tailOptions?: TailOptions;
}

/**
 * Resumes `collection` from its last commit, and runs until it is paused or stopped. Without `client`, it
 * reads only agent batches.
 */
export async function runCollection(
  store: Store,
  collection: Collection,
  client: ClusterClient | undefined,
  options: RunOptions,
): Promise<Analysis> {
  const { id, createdAt, settings, server } = collection;
  const { scope } = settings;
  if (client && client.server !== server)
    throw new InputError(
      "collection-conflict",
      `Collection ${id} was created for ${server}, but its context now points to ${client.server}.`,
      { collectionId: id, expectedServer: server, server: client.server },
    );
  const writeAheadLog = await WriteAheadLog.acquire(store, id);
  const totals = await recoverTotals(
    writeAheadLog,
    createEmptySnapshot(createdAt - scope.sinceSeconds * 1000, createdAt),
  );
  const dataBuilder = new CollectedDataBuilder(totals, settings, createdAt);
  const publisher = new Publisher(store, id, options.knownIssues, writeAheadLog.assertCurrent);
  const alertEvaluator =
    options.alertRules &&
    new AlertEvaluator(store, collection, options.alertRules, writeAheadLog.assertCurrent);
  const stopController = new AbortController();
  const collectorOptions = {
    since: totals.since,
    checkpoints: new Map(totals.checkpoints),
    lastTickAt: collection.health.tickedAt || undefined,
    watermarks: totals.watermarks,
    tailOptions: options.tailOptions,
  };
  const collector = client && new Collector(client, scope, collectorOptions, stopController.signal);
  const committer = new TickCommitter(store, collection, { writeAheadLog, totals }, collector);

  async function recordPublishTime(): Promise<void> {
    committer.health.publishedAt = Date.now();
    await setCollectionHealth(store, id, committer.health);
  }

  try {
    let compactedAt = Date.now();
    let publishDurationMs = 0;
    let wasFailing: boolean | undefined;
    for (; ; await sleep(Math.max(0, committer.health.tickedAt + TICK_INTERVAL_MS - Date.now()))) {
      const { state, viewedAt } = await committer.commitTick(process.pid);
      options.onTick?.(committer.health);
      if (state !== "running") break;
      const now = Date.now();
      const shouldCompact = now - compactedAt >= COMPACTION_INTERVAL_MS;
      if (shouldCompact) {
        await compactTotals(writeAheadLog, totals, scope, (compactedAt = now));
        collector?.logs.pruneTemplates(now - TEMPLATE_TTL_MS);
      }
      const problems = [...(collector?.listFailingSources() ?? []), ...committer.agentProblems];
      // A report must not stay complete, or incomplete, until the next idle publish.
      const isUrgent = now - viewedAt < VIEWER_TIMEOUT_MS || problems.length > 0 !== wasFailing;
      const publishIntervalMs = Math.max(
        publishDurationMs * (1 / PUBLISH_DUTY_CYCLE - 1),
        isUrgent ? 0 : IDLE_PUBLISH_INTERVAL_MS,
      );
      if (committer.isReady && (shouldCompact || now - committer.health.publishedAt >= publishIntervalMs)) {
        const collectedData = dataBuilder.build(collector, now);
        collectedData.problems.push(...problems);
        wasFailing = problems.length > 0;
        const isFullPublish = shouldCompact || publisher.needsFullPublish(collectedData);
        const { report } = await (isFullPublish
          ? publisher.publishAll(collectedData)
          : publisher.publishChanges(collectedData));
        await recordPublishTime();
        await alertEvaluator?.evaluateReport(report, problems, now);
        if (!isFullPublish) publishDurationMs = Date.now() - now;
      }
    }
  } finally {
    stopController.abort();
  }
  await committer.commitTick();
  options.onTick?.(committer.health);
  await compactTotals(writeAheadLog, totals, scope, Date.now());
  const collectedData = dataBuilder.build(collector, Date.now());
  // The run has ended, so sources that are still failing or lagging make the report incomplete.
  collectedData.problems.push(...(collector?.listIncompleteSources() ?? []), ...committer.agentProblems);
  const analysis = await publisher.publishAll(collectedData);
  await recordPublishTime();
  return analysis;
}
