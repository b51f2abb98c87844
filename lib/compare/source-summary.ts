import { groupBy } from "../core/arrays";
import { HOUR_MS } from "../core/format";
import { selectPatterns } from "../explore/select";
import { isOverflowPattern } from "../mine/model/raw-template";
import type { Emitter, Pattern } from "../mine/patterns/pattern";
import type { WorkloadRef } from "../mine/patterns/workload-resolver";
import type { WindowedPatterns } from "./comparison-input";
import { type WorkloadNames, listWorkloadNames } from "./workload-name-normalizer";

/** The API server's default event TTL, and the minimum time range that an event list is assumed to cover. */
const EVENT_TTL_MS = HOUR_MS;

export type RecordSource = WorkloadRef & Pick<Emitter, "kind" | "container">;

/** What the patterns of one side show about its sources. It holds no pattern, so it can outlive them. */
export interface SourceSummary {
  names: WorkloadNames;
  /** Events older than the oldest retained event have expired. */
  eventStart: number;
  /** Each source that has records, with the start of its collected time range: Infinity without timestamps. */
  recordSources: (RecordSource & { start: number })[];
  overflowSources: (RecordSource & Pick<Pattern, "level">)[];
  incompleteNamespaces: Set<string> | "all";
}

export function summarizeSources(windowed: WindowedPatterns): SourceSummary {
  const { report, node } = windowed;
  const { start = 0, end = 0 } = report.window ?? {};
  let retentionStart = end - EVENT_TTL_MS;
  for (const { kind, instances } of report.patterns) {
    if (kind === "event")
      for (const { lastSeen } of instances)
        retentionStart = Math.min(retentionStart, lastSeen ?? retentionStart);
  }
  const eventStart = Math.max(start, retentionStart);
  const patternsBySource = groupBy(
    selectPatterns(report, { node }),
    ({ kind, namespace, workload, container }) => [kind, namespace, workload, container].join("\n"),
  );
  // A live collection watches pods from its start, so a container that appeared later was silent until then.
  const { startedAt = Infinity } = report;
  return {
    names: listWorkloadNames(report),
    eventStart,
    recordSources: patternsBySource.map((patterns) => ({
      ...pickSource(patterns[0]),
      start:
        patterns[0].kind === "log"
          ? patterns.reduce((earliest, { firstSeen }) => Math.min(earliest, firstSeen ?? Infinity), startedAt)
          : Math.min(eventStart, startedAt),
    })),
    overflowSources: windowed.patterns
      .filter(isOverflowPattern)
      .map((pattern) => ({ ...pickSource(pattern), level: pattern.level })),
    incompleteNamespaces: findIncompleteNamespaces(windowed),
  };
}

function pickSource({ kind, namespace, workload, container }: RecordSource): RecordSource {
  return { kind, namespace, workload, container };
}

function findIncompleteNamespaces({ report, window, endsEarly }: WindowedPatterns): Set<string> | "all" {
  const namespaces = new Set(report.patterns.map(({ namespace }) => namespace));
  const affectedNamespaces = report.problems
    .filter(({ from = -Infinity }) => !endsEarly || from < (window?.end ?? Infinity))
    .map(({ path }) => path.split("/").find((part) => part && namespaces.has(part)));
  return affectedNamespaces.includes(undefined) ? "all" : new Set(affectedNamespaces as string[]);
}
