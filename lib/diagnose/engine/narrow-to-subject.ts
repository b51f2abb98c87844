import { groupBy, maxBy, sumBy } from "../../core/arrays";
import { type Variant, getDurationMs, mergeSeenRanges } from "../../mine/model/summary";
import type { Pattern } from "../../mine/patterns/pattern";
import { GRACE_MS } from "../../mine/patterns/score-patterns";
import { isRepeatedFailure } from "../behaviour/persistence";
import { AnnotatedPattern } from "../model/annotated-pattern";
import type { Rule } from "../model/rule";
import type { RuleContext } from "../model/rule-context";
import { resolveSubject } from "../model/subject";

/** Below this share, the stored messages are too few to stand for a subject's records. */
const MIN_STORED_SHARE = 0.5;

/**
 * One pattern can report several addresses, users or pods, each with its own group key. Returns `annotated` with the
 * messages, count and times of one of them: the most frequent that still fails, or else the most frequent.
 */
export function narrowToSubject(
  annotated: AnnotatedPattern,
  rule: Rule,
  context: RuleContext,
): AnnotatedPattern {
  const { pattern } = annotated;
  if (pattern.variants.length < 2 || annotated.getTopMessageShare(Infinity) < MIN_STORED_SHARE)
    return annotated;
  const annotate = (narrowed: Pattern): AnnotatedPattern =>
    new AnnotatedPattern(narrowed, resolveSubject(narrowed, context.clusterData.workloads), annotated);
  const subjects = groupBy(
    pattern.variants,
    (variant) => rule.getGroupKey?.(annotate({ ...pattern, variants: [variant] }), context) ?? "",
  );
  if (subjects.length === 1) return annotated;
  const candidates = subjects
    .map((variants) => annotate(selectVariants(pattern, variants, context)))
    .filter((candidate) => rule.getGroupKey?.(candidate, context) !== undefined);
  const ongoing = candidates.filter((candidate) => candidate.pattern.active && isRepeatedFailure(candidate));
  return maxBy(ongoing.length > 0 ? ongoing : candidates, ({ count }) => count) ?? annotated;
}

function selectVariants(pattern: Pattern, variants: Variant[], { clusterData }: RuleContext): Pattern {
  const seenRange = mergeSeenRanges(variants);
  const count = sumBy(variants, (variant) => variant.count);
  const { firstSeen, lastSeen } = seenRange;
  if (firstSeen === null || lastSeen === null) return { ...pattern, variants, count };
  const coveredUntil = Math.min(
    clusterData.window?.liveUntil ?? 0,
    clusterData.coverage?.getEnd(pattern) ?? Infinity,
  );
  const idleTimeoutMs = Math.max(GRACE_MS, getDurationMs(seenRange) / count);
  const instances = pattern.instances
    .map((instance) => ({
      ...instance,
      count: Math.min(instance.count, count),
      firstSeen: Math.max(instance.firstSeen ?? firstSeen, firstSeen),
      lastSeen: Math.min(instance.lastSeen ?? lastSeen, lastSeen),
    }))
    .filter((instance) => instance.firstSeen <= instance.lastSeen);
  return {
    ...pattern,
    ...seenRange,
    variants,
    count,
    instances,
    active: pattern.active && lastSeen >= Math.min(pattern.lastSeen ?? 0, coveredUntil - idleTimeoutMs),
    // The intervals are those between records of any subject.
    periodSeconds: null,
  };
}
