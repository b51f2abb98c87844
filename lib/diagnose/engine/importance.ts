import { sumBy } from "../../core/arrays";
import { HOUR_MS } from "../../core/format";
import { getDurationMs, mergeSeenRanges } from "../../mine/model/summary";
import type { RuleMatch } from "./rule-match";

const VERDICT_WEIGHT = { fix: 1, review: 0.55, quiet: 0.5 };
const CONFIDENCE_WEIGHT = { high: 1, medium: 0.8, low: 0.55 };
const INACTIVE_WEIGHT = 0.25;
const TRANSIENT_WEIGHT = 0.4;
const EVENT_WEIGHT = 20;

/**
 * The sort key of a finding. Volume enters logarithmically, so that `severity` and persistence dominate:
 * a failing watch that logs twice a minute ranks above a heartbeat that logs twice a second.
 */
export function scoreImportance({ rule, diagnosis, primaryPatterns, active, during }: RuleMatch): number {
  // A finding from configuration has no volume, and persists until the configuration changes.
  const isConfigurationOnly = primaryPatterns.length === 0;
  const weightedCount = sumBy(primaryPatterns, ({ count, isEvent }) => (isEvent ? EVENT_WEIGHT : 1) * count);
  const volume = isConfigurationOnly ? 3 : Math.log10(1 + weightedCount);
  const durationMs = getDurationMs(mergeSeenRanges(primaryPatterns.map(({ pattern }) => pattern)));
  const persistence = isConfigurationOnly ? 1 : 0.5 + 0.5 * Math.min(1, durationMs / HOUR_MS);
  const timing = (active ? 1 : INACTIVE_WEIGHT) * (during ? TRANSIENT_WEIGHT : 1);
  return (
    (1 + (diagnosis.severity ?? rule.severity)) *
    (1 + volume) *
    persistence *
    timing *
    VERDICT_WEIGHT[diagnosis.verdict] *
    CONFIDENCE_WEIGHT[diagnosis.confidence]
  );
}
