import { sumBy } from "../core/arrays";
import { HOUR_MS } from "../core/format";
import { type Interval, sumIntervalMs } from "../core/intervals";
import { type Instance, type SeenRange, getDurationMs } from "../mine/model/summary";
import type { Activity } from "../mine/patterns/pattern";
import { GRACE_MS } from "../mine/patterns/score-patterns";
import { RateWindow } from "./rate-change";

/** `new` and `rising` expire after this time. */
const MAX_MARK_AGE_MS = HOUR_MS;
const MAX_BASELINE_MS = 3 * HOUR_MS;
const MIN_BASELINE_MS = 30_000;
/** A pattern is new only if its rate would have put this many records in the covered time before its first one. */
const MIN_MISSING_COUNT = 5;
/** A pod writes its start-up and shutdown lines once, so a rollout repeats them in no single instance. */
const MIN_REPETITION = { count: 5, durationMs: 20_000 };

/** A pattern, or the patterns of a finding. */
export interface ActivitySubject extends SeenRange {
  active: boolean;
  stateUnknown?: true;
  instances: Instance[];
}

export interface Observation {
  /** The start of the collection. What began earlier is backlog. */
  startedAt: number;
  /** The time ranges in which every record of the subject's source was read. */
  intervals: Interval[];
}

/** Compares `subject` with its own history. Returns undefined if it is steady, or if the coverage cannot tell. */
export function computeActivity(
  { firstSeen, lastSeen, active, stateUnknown, instances }: ActivitySubject,
  { startedAt, intervals }: Observation,
): Activity | undefined {
  if (firstSeen === null || lastSeen === null || lastSeen < startedAt || stateUnknown) return undefined;
  if (!instances.some(isRepeating)) return undefined;
  const createWindow = (start: number, end: number): RateWindow =>
    new RateWindow(
      instances.map(({ series }) => series),
      intervals,
      { start, end },
    );

  if (!active) {
    if (sumIntervalMs(intervals, lastSeen) < GRACE_MS) return undefined;
    const start = Math.max(firstSeen, lastSeen - GRACE_MS);
    const previousRatePerMinute = createWindow(start, lastSeen + 1).computeRate(start);
    return { change: "stopped", changedAt: lastSeen, ratePerMinute: 0, previousRatePerMinute };
  }

  const end = Math.max(intervals.at(-1)?.end ?? -Infinity, lastSeen + 1);
  const minChangedAt = Math.max(startedAt, end - MAX_MARK_AGE_MS);
  // Log rotation cuts the backlog of each pod at another time, so the backlog is no baseline for a rate.
  const window = createWindow(Math.max(startedAt, end - MAX_BASELINE_MS), end);
  const computeCurrentRate = (changedAt: number): number =>
    window.computeRate(Math.max(changedAt, end - GRACE_MS));

  const silentMs = sumIntervalMs(intervals, -Infinity, firstSeen);
  const meanIntervalMs = (lastSeen - firstSeen) / (sumBy(instances, ({ count }) => count) - 1);
  if (firstSeen >= minChangedAt && silentMs >= Math.max(MIN_BASELINE_MS, MIN_MISSING_COUNT * meanIntervalMs))
    return {
      change: "new",
      changedAt: firstSeen,
      ratePerMinute: computeCurrentRate(firstSeen),
      previousRatePerMinute: 0,
    };

  const changedAt = window.findRise(Math.max(minChangedAt, firstSeen), MIN_BASELINE_MS);
  return changedAt === undefined
    ? undefined
    : {
        change: "rising",
        changedAt,
        ratePerMinute: computeCurrentRate(changedAt),
        previousRatePerMinute: window.computeRate(-Infinity, changedAt),
      };
}

function isRepeating(instance: Instance): boolean {
  return instance.count >= MIN_REPETITION.count && getDurationMs(instance) >= MIN_REPETITION.durationMs;
}
