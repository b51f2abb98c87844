import { compareText, deduplicateBy, listUnique, maxBy, sumBy } from "../../core/arrays";
import { formatCount } from "../../core/format";
import { aggregateAuditFiles } from "../../mine/api-load/audit-usage";
import { aggregateRequestCounts } from "../../mine/api-load/request-count-usage";
import { type SeenRange, mergeSeenRanges } from "../../mine/model/summary";
import type { CaptureWindow } from "../../mine/patterns/score-patterns";
import { type WorkloadResolver, createWorkloadResolver } from "../../mine/patterns/workload-resolver";
import { buildClusterState } from "../../parse/kubernetes/cluster-state";
import { describeZoneAssumptions } from "../../parse/log/time-zones";
import { redact } from "../../parse/secrets/redact";
import type { PathNames } from "../../sources/bundle-layout";
import type { SkipCode } from "../../sources/skip-reasons";
import type { CollectedData, Problem, SourceCoverage } from "../collected-data";
import type { Bundle, BundleFile } from "./bundle";
import { listCoveredSources } from "./bundle-coverage";
import { countRowsWithoutCount, deduplicateEvents, selectRowEvents } from "./bundle-events";
import { mapSeenRange, mineLogs } from "./bundle-logs";
import { listPreviousLogTails } from "./previous-log-tails";
import { inferYearAnchor } from "./year-anchor";

/** Every gather into the same directory appends to its `timestamp` file. Older entries than this are ignored. */
const MAX_GATHER_DURATION_MS = 2 * 3_600_000;
const MAX_PROBLEMS = 200;

/** Combines the per-file results: drops duplicates, resolves pods to workloads, and mines log patterns. */
export function mineBundle(bundle: Bundle): CollectedData {
  try {
    return buildCollectedData(bundle);
  } finally {
    bundle.spillBuffer.close();
  }
}

function buildCollectedData(bundle: Bundle): CollectedData {
  // Sorted by path, so that the result is independent of archive order and thread scheduling.
  const allFiles = bundle.files.toSorted((a, b) => compareText(a.path, b.path));
  const files = excludeSkipped(allFiles, bundle);
  const parts = files.flatMap((file) => file.parts);
  const fileLogs = allFiles.flatMap(({ logs }) => logs);
  const pods = parts.flatMap(({ pods = [] }) => pods);
  const captureTimes = parts.flatMap(({ captureTimes = [] }) => captureTimes);

  const listedEvents = deduplicateEvents(parts.flatMap(({ events = [] }) => events));
  const rows = deduplicateEvents(selectRowEvents(files, listedEvents, bundle.skipped));
  const hasRelativeTime = ({ lastSeen }: SeenRange): boolean => lastSeen !== null && lastSeen <= 0;
  const datedRanges = [
    listedEvents,
    rows.filter((row) => !hasRelativeTime(row)),
    ...fileLogs.map((log) => (log.yearless ? [] : log.streams)),
  ];
  const capturedAt = maxBy(captureTimes, (time) => time);
  const latestTime = Math.max(
    capturedAt ?? 0,
    mergeSeenRanges(datedRanges.map(mergeSeenRanges)).lastSeen ?? 0,
  );
  // The modification time is a fallback for inputs that contain no timestamp with a year.
  const savedAt = bundle.savedAt ?? Date.now();
  const end = latestTime || savedAt;
  const events = [
    ...listedEvents,
    ...rows.map((row) => (hasRelativeTime(row) ? { ...row, ...mapSeenRange(row, (age) => end + age) } : row)),
  ];

  const workloads = createWorkloadResolver(pods, events);
  const anchorTime = capturedAt ? end : inferYearAnchor(fileLogs, latestTime, savedAt);
  const { logs, streams } = mineLogs(files, workloads, anchorTime, bundle.skipped);
  const seenRange = mergeSeenRanges([
    mergeSeenRanges(events),
    ...logs.map(({ summary }) => mergeSeenRanges(summary.instances)),
  ]);
  const window = getCaptureWindow(seenRange, rows.some(hasRelativeTime) ? [end] : captureTimes);
  const collected = getSourceCoverage(allFiles, workloads);
  // The ages in an event table count from `end`, so the table covers up to that time.
  const eventRanges = rows.some(hasRelativeTime) ? [{ firstSeen: end, lastSeen: end }] : events;
  const sources = window
    ? listCoveredSources({
        files: allFiles,
        streams,
        containers: collected.containers,
        events: eventRanges,
        window,
      })
    : [];
  const clusterState = buildClusterState(parts.flatMap(({ stateFragments = [] }) => stateFragments));
  return {
    logs,
    podLines: sumBy(fileLogs, ({ isNodeLog, lines }) => (isNodeLog ? 0 : lines)),
    nodeLines: sumBy(fileLogs, ({ isNodeLog, lines }) => (isNodeLog ? lines : 0)),
    events,
    window,
    workloads,
    // A bundle contains most objects twice: in a list and in a separate file.
    pods: deduplicateBy(pods, (pod) => `${pod.namespace}/${pod.name}`),
    clusterState,
    // Both sources count the same requests, and an audit log has more detail.
    apiUsage:
      aggregateAuditFiles(files.flatMap(({ audit }) => audit ?? [])) ??
      aggregateRequestCounts(clusterState.apiRequestCounts, capturedAt ?? window?.end),
    previousLogTails: listPreviousLogTails(files, workloads),
    operators: deduplicateBy(
      parts.flatMap(({ operators = [] }) => operators),
      (operator) => `${operator.resource}/${operator.name}`,
    ),
    version: parts.flatMap(({ versions = [] }) => versions)[0],
    clusterScoped: bundle.clusterScoped,
    problems: listProblems(bundle, files),
    files: { seen: bundle.filesSeen, read: files.length },
    assumptions: describeZoneAssumptions(fileLogs.flatMap(({ zoneAbbreviations }) => zoneAbbreviations)),
    skipped: bundle.skipped.listEntries(),
    kubectlError: allFiles.flatMap((file) => file.parts).find((part) => part.kubectlError)?.kubectlError,
    eventsWithoutCount: countRowsWithoutCount(files, rows),
    identifiers: [
      ...bundle.pathIdentifiers.values(),
      ...allFiles.flatMap((file) => file.parts.flatMap(({ identifiers = [] }) => identifiers)),
    ],
    collected: { ...collected, sources },
  };
}

function excludeSkipped(files: BundleFile[], { skipped }: Bundle): BundleFile[] {
  const hasEventList = files.some(({ role, size }) => role.kind === "events" && size > 0);
  return files.filter((file) => {
    const code = file.role.kind === "event summary" && hasEventList ? "duplicate-events" : getSkipCode(file);
    if (code) skipped.add(code, file.path, file.size);
    return !code;
  });
}

function getSkipCode({ role, size, logs, audit, parts }: BundleFile): SkipCode | undefined {
  if (parts.some(({ error }) => error)) return undefined;
  const reportedCode = size === 0 ? "empty" : parts.find(({ skipped }) => skipped)?.skipped;
  const hasObjects = parts.some(
    ({ events, pods, rows, stateFragments }) => events ?? pods ?? rows ?? stateFragments,
  );
  if (reportedCode || hasObjects || audit || logs.some(({ streams }) => streams.length > 0))
    return reportedCode;
  if (logs.length > 0) return "no-log-lines";
  return ["anything", "maybe", "log"].includes(role.kind) ? "other-objects" : undefined;
}

function listProblems(bundle: Bundle, files: BundleFile[]): Problem[] {
  const problems = [
    ...bundle.problems.toSorted((a, b) => compareText(a.path, b.path)),
    ...files.flatMap(({ path, parts }) => {
      const reason = parts.find(({ error }) => error)?.error;
      return reason ? [{ path, reason }] : [];
    }),
  ];
  const omitted = problems.splice(MAX_PROBLEMS);
  if (omitted.length > 0)
    problems.push({ path: `${formatCount(omitted.length)} more files`, reason: "not read in full" });
  return problems.map(({ path, reason }) => ({ path: redact(path), reason: redact(reason) }));
}

function getSourceCoverage(files: BundleFile[], workloads: WorkloadResolver): SourceCoverage {
  const containers = files
    .flatMap(({ role, logs }): (PathNames | undefined)[] =>
      role.kind === "container log" ? [role.names] : logs.map(({ origin }) => origin),
    )
    .flatMap(({ namespace = "", pod, container = "" } = {}) =>
      pod
        ? [{ namespace, workload: workloads.resolveWorkload("Pod", namespace, pod).workload, container }]
        : [],
    );
  return {
    containers: deduplicateBy(containers, (entry) => JSON.stringify(entry)),
    eventNamespaces: listUnique(
      files.flatMap(({ role }) => (role.kind === "events" ? (role.names.namespace ?? []) : [])),
    ),
  };
}

/** The window ends at the capture time or the last record, never at the current time. */
function getCaptureWindow({ firstSeen, lastSeen }: SeenRange, captureTimes: number[]): CaptureWindow | null {
  if (firstSeen === null || lastSeen === null) return null;
  const capturedAt = maxBy(captureTimes, (time) => time) ?? 0;
  const end = Math.max(lastSeen, capturedAt);
  const latestRun = captureTimes.filter((time) => capturedAt - time < MAX_GATHER_DURATION_MS);
  return { start: firstSeen, end, liveUntil: latestRun.reduce((a, b) => Math.min(a, b), end) };
}
