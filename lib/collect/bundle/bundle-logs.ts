import { groupBy, listUnique, sumBy } from "../../core/arrays";
import { type SeenRange, type TemplateSummary } from "../../mine/model/summary";
import type { MinedPattern } from "../../mine/patterns/cluster-templates";
import { mineLogPatterns } from "../../mine/patterns/log-patterns";
import type { WorkloadResolver } from "../../mine/patterns/workload-resolver";
import type { BufferedLog, BufferedStream, BundleFile } from "./bundle";
import type { StreamRange } from "./bundle-coverage";
import { type DuplicateCandidate, findDuplicateStreams } from "./duplicate-logs";
import { type LogOrigin, resolveLogOrigin } from "./log-origin";
import type { SkipList } from "./skip-list";
import { createLogYearRestorer } from "./year-anchor";

type TimeMapper = (time: number) => number;

interface AttributedStream extends DuplicateCandidate, Pick<BufferedStream, "bytes" | "groupCount" | "load"> {
  path: string;
}

/** Resolves the emitter and year of each stream, drops duplicate streams, and mines patterns from the rest. */
export function mineLogs(
  files: BundleFile[],
  workloads: WorkloadResolver,
  anchorTime: number,
  skipped: SkipList,
): { logs: MinedPattern[]; streams: StreamRange[] } {
  identifyContainerLogs(files);
  // A static pod's name ends with its node, so all nodes must be known before any workload is resolved.
  for (const log of files.flatMap(({ logs }) => logs))
    for (const labels of [log.origin, ...log.streams.map((stream) => stream.labels)])
      if (labels?.node) workloads.addNode(labels.node);
  const streams = files.flatMap(({ path, logs }) =>
    logs.flatMap((log) => attributeStreams(log, path, workloads, anchorTime)),
  );
  const duplicates = findDuplicateStreams(streams);
  for (const fileDuplicates of groupBy(duplicates, ({ path }) => path))
    skipped.add(
      "duplicate-log",
      fileDuplicates[0].path,
      sumBy(fileDuplicates, ({ bytes }) => bytes),
    );
  const distinctStreams = streams.filter((stream) => !duplicates.has(stream));
  return { logs: mineLogPatterns(distinctStreams), streams: distinctStreams };
}

/** Sets the origin of each log whose path has only a container id, from the status file with the same id. */
function identifyContainerLogs(files: BundleFile[]): void {
  const containerFiles = files.filter(({ role }) => role.names.containerId);
  for (const group of groupBy(containerFiles, ({ role }) => role.names.containerId!)) {
    const identity = group
      .flatMap(({ parts }) => parts)
      .find((part) => part.containerIdentity)?.containerIdentity;
    for (const { role, logs } of group)
      for (const log of logs) log.origin ??= identity && { ...identity, node: role.names.node };
  }
}

function attributeStreams(
  log: BufferedLog,
  path: string,
  workloads: WorkloadResolver,
  anchorTime: number,
): AttributedStream[] {
  const restoreYear = log.yearless ? createLogYearRestorer(log, anchorTime) : undefined;
  const attributed = log.streams.map((stream) => {
    const labels = resolveStreamLabels(stream, log);
    const origin = resolveLogOrigin(labels, path, workloads);
    return { stream, origin: { ...origin, node: origin.node || (labels?.node ?? "") } };
  });
  const units = listUnique(
    attributed
      .toSorted((a, b) => b.stream.lines - a.stream.lines)
      .map(({ origin }) => origin.emitter.workload),
  );
  return attributed.map(({ stream, origin }) => ({
    ...stream,
    ...origin,
    log,
    ...(restoreYear && mapSeenRange(stream, restoreYear)),
    path,
    units,
    digest: log.digest,
    load: (options) =>
      stream.load(options).map((templateSummary) => applyOrigin(templateSummary, origin, restoreYear)),
  }));
}

/** `kubectl logs --prefix` omits the namespace, so it falls back to the namespace from the file's path. */
function resolveStreamLabels({ labels }: BufferedStream, { origin }: BufferedLog): BufferedStream["labels"] {
  if (labels && "pod" in labels && origin && "pod" in origin)
    return { ...labels, namespace: labels.namespace || origin.namespace };
  return labels ?? origin;
}

/** Sets the instance, node and year, which were unknown while the file was read. Mutates `templateSummary`. */
function applyOrigin(
  templateSummary: TemplateSummary,
  { instance: name, node }: LogOrigin,
  restoreYear?: TimeMapper,
): TemplateSummary {
  const { instances, variants, samples } = templateSummary.summary;
  for (const instance of instances) Object.assign(instance, { name, node });
  for (const sample of samples) sample.instance = name;
  if (!restoreYear) return templateSummary;

  for (const seenRange of [...instances, ...variants])
    Object.assign(seenRange, mapSeenRange(seenRange, restoreYear));
  for (const { series } of instances) {
    if (series.rollup) series.rollup = { ...series.rollup, end: restoreYear(series.rollup.end) };
    series.buckets = series.buckets.map((bucket) =>
      Math.floor(restoreYear(bucket * series.stepMs) / series.stepMs),
    );
  }
  for (const sample of samples) sample.time &&= restoreYear(sample.time);
  return templateSummary;
}

export function mapSeenRange({ firstSeen, lastSeen }: SeenRange, mapTime: TimeMapper): SeenRange {
  return {
    firstSeen: firstSeen === null ? null : mapTime(firstSeen),
    lastSeen: lastSeen === null ? null : mapTime(lastSeen),
  };
}
