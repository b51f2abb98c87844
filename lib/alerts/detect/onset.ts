import { HOUR_MS, MINUTE_MS } from "../../core/format";
import type { Pattern } from "../../mine/patterns/pattern";
import { GRACE_MS } from "../../mine/patterns/score-patterns";
import { type DetectionContext, sliceByTime } from "./signal";

/** Allows for reading the backlog of a large cluster, and for the ten minutes that a `fix` verdict can need. */
const MIN_WARM_UP_MS = 15 * MINUTE_MS;
/** The longest period of a default budget. */
const MIN_DATA_DURATION_MS = HOUR_MS;
/** Allows for the first polls of the cluster state. */
const STATE_WARM_UP_MS = 2 * MINUTE_MS;
const MIN_INTERVAL_MS = 2000;

/**
 * Decides whether a condition of `patterns` preceded alerting. An old condition can take minutes to be detected, so
 * during a warm-up its records decide.
 */
export function classifyOnset(patterns: Pattern[], context: DetectionContext): "new" | "preexisting" {
  const { dataStartedAt, alertingStartedAt, now } = context;
  if (patterns.length === 0) return now < alertingStartedAt + STATE_WARM_UP_MS ? "preexisting" : "new";
  if (now >= Math.max(alertingStartedAt + MIN_WARM_UP_MS, dataStartedAt + MIN_DATA_DURATION_MS)) return "new";
  return patterns.some((pattern) => wasOngoingAtStart(pattern, context)) ? "preexisting" : "new";
}

function wasOngoingAtStart(
  pattern: Pattern,
  { dataStartedAt, alertingStartedAt }: DetectionContext,
): boolean {
  const { activity, typicalGapSeconds } = pattern;
  if (activity && activity.changedAt > alertingStartedAt) return false;
  const intervalMs = Math.max(MIN_INTERVAL_MS, 2 * (typicalGapSeconds ?? 0) * 1000);
  // Without a lookback, the first record of an ongoing pattern follows the start.
  const end = Math.max(alertingStartedAt, dataStartedAt + intervalMs);
  return sliceByTime(pattern, alertingStartedAt - Math.max(GRACE_MS, intervalMs), end) !== undefined;
}
