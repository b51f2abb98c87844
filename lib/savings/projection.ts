import { type SeriesItem, type TimeSpan, countRecordsBefore } from "../analysis/timeline";
import { maxBy, sumBy } from "../core/arrays";
import { DAY_MS, MINUTE_MS } from "../core/format";
import type { Instance } from "../mine/model/summary";
import type { Pattern } from "../mine/patterns/pattern";

/** The daily volume of a pattern and the `window` in which its rate was measured, or `whyNot` if it has no rate. */
export type Projection = DailyVolume | { whyNot: string };

export interface DailyVolume {
  bytesPerDay: number;
  countPerDay: number;
  window: TimeSpan;
}

interface Rate {
  perMs: number;
  start: number;
}

const MIN_DURATION_MS = MINUTE_MS;
const MIN_CURRENT_RANGE_MS = 15 * MINUTE_MS;
const MIN_RECORD_COUNT = 5;
const MAX_SLICE_COUNT = 12;
/** A time slice is part of a burst if its count exceeds the median of the last three slices by this factor. */
const BURST_FACTOR = 4;
/** Minimum burst count at which bursts are treated as recurring, and included in the rate. */
const MIN_RECURRING_BURSTS = 3;
/** The share of a pattern's rate that its ongoing pods must explain for their rates to divide its cost. */
const MIN_EXPLAINED_SHARE = 0.8;

/** Returns the end of `window` that shows the current rate of a live pattern: three of its longest intervals or more. */
export function selectCurrentRange(pattern: Pattern, window: TimeSpan): TimeSpan {
  const { activity } = pattern;
  const lastSeen = pattern.lastSeen ?? window.end;
  const start =
    activity?.change === "rising" && lastSeen - activity.changedAt >= MIN_DURATION_MS
      ? activity.changedAt
      : lastSeen - Math.max(MIN_CURRENT_RANGE_MS, 3 * getMaxIntervalMs(pattern));
  return { start: Math.max(window.start, start), end: window.end };
}

/** `sourceLastSeen` is the time of the latest record of any pattern from the same source. */
export function projectDailyVolume(
  pattern: Pattern,
  dataRange: TimeSpan | null,
  sourceLastSeen: number,
): Projection {
  const { active, firstSeen, lastSeen, count, bytes } = pattern;
  if (!dataRange || firstSeen === null || lastSeen === null) return { whyNot: "its records have no times" };
  if (!active || sourceLastSeen - lastSeen > Math.max(MIN_DURATION_MS, 2 * getMaxIntervalMs(pattern)))
    return { whyNot: "it has ended" };

  const patternRate = estimateRate(pattern, dataRange, getIntervalMs(pattern));
  if (!patternRate) return { whyNot: "it is too brief or too rare to have a rate" };
  // The logs of a workload's pods may start at different times, so their combined series understates the rate.
  const instanceRates = [...estimateInstanceRates(pattern, dataRange).values()];
  const rates =
    sumBy(instanceRates, ({ perMs }) => perMs) > patternRate.perMs ? instanceRates : [patternRate];
  const countPerDay = sumBy(rates, ({ perMs }) => perMs) * DAY_MS;
  const start = rates.reduce((earliest, rate) => Math.min(earliest, rate.start), lastSeen);
  return { countPerDay, bytesPerDay: (countPerDay * bytes) / count, window: { start, end: lastSeen } };
}

/**
 * Returns a function that gives the part of `volume` that some of the pattern's instances cause. Pods count by their
 * current rates. If those explain too little, as for the brief pods of a CronJob, pods count by their records in the
 * measured window.
 */
export function createVolumeDivider(
  pattern: Pattern,
  volume: DailyVolume,
  dataRange: TimeSpan,
): (instances: Instance[]) => DailyVolume {
  const rates = estimateInstanceRates(pattern, dataRange);
  const getRate = (instance: Instance): number => rates.get(instance)?.perMs ?? 0;
  const countInWindow = (instance: Instance): number =>
    instance.count - countRecordsUntil(instance, volume.window.start);
  const isExplained = sumBy(pattern.instances, getRate) * DAY_MS >= MIN_EXPLAINED_SHARE * volume.countPerDay;
  const getCount = isExplained ? getRate : countInWindow;
  const getBytes = (instance: Instance): number =>
    (getCount(instance) * instance.bytes) / (instance.count || 1);
  const [totalCount, totalBytes] = [sumBy(pattern.instances, getCount), sumBy(pattern.instances, getBytes)];
  return (instances) => ({
    countPerDay: (volume.countPerDay * sumBy(instances, getCount)) / totalCount,
    bytesPerDay: (volume.bytesPerDay * sumBy(instances, getBytes)) / totalBytes,
    window: volume.window,
  });
}

function getMaxIntervalMs({ gaps }: Pattern): number {
  return 1000 * (maxBy(gaps, ({ seconds }) => seconds)?.seconds ?? 0);
}

function getIntervalMs({ typicalGapSeconds }: Pattern): number {
  return 1000 * (typicalGapSeconds ?? 0);
}

/** Includes only the instances that still log, and have a rate. */
function estimateInstanceRates(pattern: Pattern, dataRange: TimeSpan): Map<Instance, Rate> {
  const intervalMs = getIntervalMs(pattern);
  const rates = new Map<Instance, Rate>();
  for (const instance of pattern.instances) {
    const isOngoing =
      pattern.lastSeen! - (instance.lastSeen ?? 0) <= Math.max(MIN_DURATION_MS, 2 * intervalMs);
    const rate = isOngoing && estimateRate(instance, dataRange, intervalMs);
    if (rate) rates.set(instance, rate);
  }
  return rates;
}

function countRecordsUntil(item: SeriesItem, time: number): number {
  return sumBy(item.series.buckets, (_, index) => countRecordsBefore(item, index, time));
}

/** Returns the rate since the last burst, over at most one day. Undefined if `item` may be a single burst. */
function estimateRate(item: SeriesItem, dataRange: TimeSpan, intervalMs: number): Rate | undefined {
  const { firstSeen, lastSeen } = item;
  if (firstSeen === null || lastSeen === null) return undefined;
  const earliest = Math.max(firstSeen, lastSeen - DAY_MS, Math.min(dataRange.start, lastSeen));
  const rangeMs = lastSeen + 1 - earliest;
  const sliceCount = Math.max(
    1,
    Math.min(MAX_SLICE_COUNT, Math.floor(rangeMs / Math.max(2 * intervalMs, item.series.stepMs))),
  );
  const edges = Array.from({ length: sliceCount + 1 }, (_, index) =>
    Math.round(earliest + (rangeMs * index) / sliceCount),
  );
  const cumulativeCounts = edges.map((time) => countRecordsUntil(item, time));
  const counts = cumulativeCounts.slice(1).map((total, index) => total - cumulativeCounts[index]!);

  const startIndex = findIndexAfterLastBurst(counts);
  const [start, count] = [edges[startIndex]!, cumulativeCounts[sliceCount]! - cumulativeCounts[startIndex]!];
  const durationMs = lastSeen - start;
  if (count < MIN_RECORD_COUNT || durationMs < Math.max(MIN_DURATION_MS, dataRange.end - lastSeen))
    return undefined;
  // N records span N - 1 intervals, so add one interval.
  return {
    perMs: count / (durationMs + (start === firstSeen ? Math.min(intervalMs, durationMs) : 0)),
    start,
  };
}

function findIndexAfterLastBurst(counts: number[]): number {
  const latest = counts.slice(-3).sort((a, b) => a - b);
  const baselineCount = Math.max(latest[(latest.length - 1) >> 1]!, MIN_RECORD_COUNT);
  const isBurst = counts.map((count) => count > BURST_FACTOR * baselineCount);
  const ends = isBurst.flatMap((isBurstSlice, index) =>
    isBurstSlice && isBurst[index + 1] === false ? index + 1 : [],
  );
  const end = ends.at(-1);
  if (end === undefined || ends.length >= MIN_RECURRING_BURSTS) return 0;
  // The next slice may contain the end of the burst.
  return counts[end]! > baselineCount && end + 1 < counts.length ? end + 1 : end;
}
