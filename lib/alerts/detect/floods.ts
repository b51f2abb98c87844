import type { AlertRules } from "../rules";
import {
  type DetectionContext,
  type Signal,
  computeRate,
  describePatternCause,
  describeRate,
  getReadEnd,
} from "./signal";

/** A flood reaches the threshold in two consecutive periods, which a start-up burst does not. */
const PERIOD_MS = 15_000;

/** `endRates` holds the `floodEndRates` of the open alerts. */
export function detectFloods(
  context: DetectionContext,
  { recordsPerMinute, eventsPerMinute }: AlertRules["flood"],
  endRates: Record<string, number>,
): Signal[] {
  return context.patterns.flatMap((pattern): Signal | [] => {
    const { id, kind, activity } = pattern;
    const openEndRate = endRates[id];
    if (!activity && openEndRate === undefined) return [];
    const end = getReadEnd(pattern, context.coverage);
    const earlierRate = computeRate(pattern, end - PERIOD_MS, PERIOD_MS);
    const laterRate = computeRate(pattern, end, PERIOD_MS);
    const rate = (earlierRate + laterRate) / 2;
    const threshold = kind === "log" ? recordsPerMinute : eventsPerMinute;
    const previousRate = activity?.previousRatePerMinute ?? 0;
    const endRate = openEndRate ?? Math.max(threshold / 2, 2 * previousRate);
    const isStarting = activity !== undefined && Math.min(earlierRate, laterRate) >= threshold;
    if (rate < endRate || (!isStarting && openEndRate === undefined)) return [];

    const rateText =
      describeRate(pattern, rate) +
      (previousRate >= 1 ? `, up from ${describeRate(pattern, previousRate)}` : "");
    const signal = describePatternCause(pattern, "flood", rateText, context);
    const onset = activity && activity.changedAt < context.alertingStartedAt ? "preexisting" : "new";
    return {
      ...signal,
      state: isStarting ? onset : "continuing",
      details: { ...signal.details, floodEndRates: { [id]: endRate } },
    };
  });
}
