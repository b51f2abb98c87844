import { isDeepStrictEqual } from "node:util";
import { findCollection, listCollections, lockCollection, setCollectionState } from "../../db/collections";
import { openStore } from "../../db/open-store";
import { FencedError } from "../../db/write-ahead-log";
import { loadKnownIssues } from "../../lib/analysis/known-issues-file";
import type { CollectionHealth } from "../../lib/collect/live/health";
import { runPreflight } from "../../lib/collect/live/preflight";
import {
  type CollectionScope,
  type CollectionSettings,
  describeMissingNamespaces,
} from "../../lib/collect/live/settings";
import { InputError } from "../../lib/core/errors";
import { formatCount, formatPlural, formatSeconds } from "../../lib/core/format";
import { sanitizeText } from "../../lib/core/format";
import { ClusterClient } from "../../lib/sources/cluster/client";
import { resolveConnection } from "../../lib/sources/cluster/kubeconfig";
import { AlertService } from "../../server/alerts/alert-service";
import { runCollection } from "../../server/collection/run-collection";
import { startCollection } from "../../server/collection/start-collection";
import { type AlertFlags, loadAlertFlags } from "../io/alert-flags";
import { type ReportFlags, printReport } from "../io/print-report";
import { type RetentionFlags, convertRetentionFlags, parseScope } from "../io/scope-flags";

export interface WatchFlags extends ReportFlags, RetentionFlags, AlertFlags {
  kubeconfig?: string;
  context?: string;
  namespace?: string[];
  allNamespaces?: boolean;
  selector?: string;
  events: boolean;
  logs: boolean;
  /** Durations are in seconds. */
  since?: number;
  for?: number;
  rolloutGrace?: number;
  maxStreams?: number;
  dataDir?: string;
  knownIssues?: string;
}

export async function runWatchCommand(flags: WatchFlags): Promise<void> {
  const alertConfig = await loadAlertFlags(flags);
  const knownIssues = await loadKnownIssues(flags.knownIssues);
  const connection = resolveConnection(flags);
  const client = new ClusterClient(connection);
  const settings: CollectionSettings = JSON.parse(
    JSON.stringify({ connection, scope: parseWatchScope(flags, client.defaultNamespace) }),
  ) as CollectionSettings;
  await checkAccess(client, settings.scope);

  const store = await openStore(flags.dataDir);
  const name = connection.type === "context" ? connection.context : new URL(client.server).host;
  const existing = (await listCollections(store)).find(
    (candidate) =>
      candidate.state !== "stopped" &&
      candidate.server === client.server &&
      isDeepStrictEqual(candidate.settings, settings),
  );
  const id = existing?.id ?? (await startCollection(store, name, client.server, settings));
  const releaseLock = await lockCollection(store, id);
  if (!releaseLock)
    throw new InputError(
      "collection-conflict",
      `Another process is already running collection ${id} in ${flags.dataDir}.`,
      { collectionId: id, path: flags.dataDir },
    );
  if (existing) console.error("Resuming the existing collection with the same scope.");
  const collection = (await findCollection(store, id))!;
  await setCollectionState(store, id, "running");

  const pauseCollection = (): void => void setCollectionState(store, id, "paused");
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, pauseCollection);
  const endsAt = Date.now() + (flags.for ?? Infinity) * 1000;
  const printHealth = createHealthPrinter();
  const onTick = (health: CollectionHealth): void => {
    printHealth(health);
    if (health.pid !== undefined && health.tickedAt >= endsAt) pauseCollection();
  };
  console.error(
    `Collecting from ${client.server}${flags.for ? ` for ${formatSeconds(flags.for)}` : ""}. Press Ctrl-C for the report.`,
  );
  const alertService = alertConfig && new AlertService(store, alertConfig, id);
  alertService?.start();
  const { report } = await runCollection(store, collection, client, {
    knownIssues,
    alertRules: alertConfig?.rules,
    onTick,
  }).catch((error: Error) =>
    Promise.reject(
      error instanceof FencedError
        ? new InputError(
            "collection-conflict",
            `Collection ${id} was deleted, or another process took it over.`,
            { collectionId: id },
          )
        : error,
    ),
  );
  // Restores the default signal handling, which exits and discards a partly written report.
  for (const signal of ["SIGINT", "SIGTERM"]) process.off(signal, pauseCollection);
  // A collection in memory cannot resume, so its open alerts are closed.
  if (flags.dataDir === undefined) await setCollectionState(store, id, "stopped");
  await alertService?.stop();
  await releaseLock();
  await store.destroy();
  // A second run cannot show the details of this collection.
  await printReport({ ...report, name }, { ...flags, expand: flags.expand ?? ["actions", "patterns"] });
  // Aborted requests may still hold timers, which would keep the process alive.
  process.stdout.write("", () => process.exit());
}

function parseWatchScope(flags: WatchFlags, defaultNamespace: string): CollectionScope {
  return parseScope({
    namespaces: flags.allNamespaces ? [] : (flags.namespace ?? [defaultNamespace]),
    selector: flags.selector,
    events: flags.events,
    logs: flags.logs,
    sinceSeconds: flags.since,
    maxStreams: flags.maxStreams,
    ...convertRetentionFlags(flags),
    rolloutGraceSeconds: flags.rolloutGrace,
  });
}

async function checkAccess(client: ClusterClient, scope: CollectionScope): Promise<void> {
  const {
    ready,
    missing,
    rbac,
    user = "This user",
    missingNamespaces,
    warnings,
  } = await runPreflight(client, scope);
  if (missingNamespaces.length > 0)
    throw new InputError("not-found", describeMissingNamespaces(missingNamespaces), {
      namespace: missingNamespaces[0],
    });
  for (const warning of warnings) console.error(sanitizeText(`kubehush: warning: ${warning}`));
  const deniedList = missing
    .map(({ description, optional }) => `  ${description}${optional ? " (optional)" : ""}`)
    .join("\n");
  if (!ready)
    throw new InputError(
      "permission-denied",
      `${user} lacks these permissions:\n${deniedList}\nSelect namespaces that you can read with -n, or apply this RBAC manifest:\n\n${rbac}`,
      { user },
    );
  if (deniedList)
    console.error(
      `kubehush: warning: diagnosis has less evidence, because ${user} lacks these permissions:\n${deniedList}`,
    );
}

/** Returns a callback that prints each new error once and, on a TTY, redraws a status line. */
function createHealthPrinter(): (health: CollectionHealth) => void {
  let printedErrors = new Set<string>();
  return ({ errors, following, polling, linesPerSecond, lagSeconds, gaps, pid }) => {
    const clearLine = process.stderr.isTTY ? "\r\x1b[K" : "";
    for (const error of errors.filter((message) => !printedErrors.has(message)))
      console.error(`${clearLine}kubehush: warning: ${sanitizeText(error)}`);
    printedErrors = new Set(errors);
    const status = `${following} followed, ${polling} polled · ${formatCount(linesPerSecond)} lines/s · lag ${formatSeconds(lagSeconds)} · ${formatPlural(gaps, "gap")}`;
    if (clearLine) process.stderr.write(clearLine + (pid === undefined ? "" : status));
  };
}
