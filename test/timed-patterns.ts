import { appendToSeries, createSeries, limitSeries, mergeSeries } from "../lib/mine/model/series";
import { type Instance, mergeSeenRanges } from "../lib/mine/model/summary";
import type { Pattern } from "../lib/mine/patterns/pattern";

/** Times are in minutes after the start of the collection. */
export type Phase = [startMinute: number, endMinute: number, ratePerMinute: number];

export const STARTED_AT = Date.parse("2025-01-01T12:00:00Z");
export const toTime = (minute: number) => STARTED_AT + minute * 60_000;

export const toIntervals = (...ranges: number[][]) =>
  ranges.map(([start, end]) => ({ start: toTime(start!), end: toTime(end!) }));

/** Returns a log pattern of shop/api. Each list of `phasesByPod` gives the evenly spaced records of one pod. */
export function createTimedPattern(phasesByPod: Phase[][], overrides: Partial<Pattern> = {}) {
  const instances = phasesByPod.map((phases, podIndex): Instance => {
    const times = phases.flatMap(([start, end, rate]) =>
      Array.from({ length: Math.round((end - start) * rate) }, (_, index) => toTime(start + index / rate)),
    );
    const series = createSeries();
    for (const time of times) appendToSeries(series, time, 1, 100);
    return {
      name: `api-${podIndex}`,
      node: "",
      count: times.length,
      bytes: 100 * times.length,
      firstSeen: times[0]!,
      lastSeen: times.at(-1)!,
      series: limitSeries(series),
    };
  });
  return {
    id: "pattern",
    kind: "log",
    namespace: "shop",
    workload: "api",
    active: true,
    count: instances.reduce((sum, { count }) => sum + count, 0),
    ...mergeSeenRanges(instances),
    series: mergeSeries(instances),
    instances,
    ...overrides,
  } as Pattern;
}
