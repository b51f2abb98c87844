import { groupBy } from "../../core/arrays";
import { mergeSeenRanges } from "../../mine/model/summary";
import type { AnnotatedPattern, PatternGroup } from "../model/annotated-pattern";
import { measureOverlap } from "./alternation";
import { type Write, formatTarget, parseWrites } from "./writes";

/** One object that two workloads keep writing during the same time. */
export interface WriteContention {
  key: string;
  target: Write;
  /** The patterns of each writer, and its count of writes to `target`. */
  writers: { annotatedPatterns: PatternGroup; count: number }[];
}

const MIN_WRITES_PER_WRITER = 10;
const MIN_OVERLAP = 0.7;

export function findWriteContentions(annotatedPatterns: AnnotatedPattern[]): WriteContention[] {
  const reports = annotatedPatterns
    .filter(({ count }) => count >= MIN_WRITES_PER_WRITER)
    .flatMap((annotated) => parseWrites(annotated).map((write) => ({ annotated, write })))
    .filter(({ annotated, write }) => write.count >= MIN_WRITES_PER_WRITER && annotated.isSustained);
  return groupBy(reports, ({ write }) => getTargetKey(write)).flatMap((targetReports) => {
    // An operator's events are about its own workload, so they join its log lines.
    const [first, ...others] = groupBy(targetReports, ({ annotated }) => annotated.subjectKey).map(
      (writerReports) => ({
        annotatedPatterns: writerReports.map(({ annotated }) => annotated) as PatternGroup,
        count: Math.max(...writerReports.map(({ write }) => write.count)),
        seenRange: mergeSeenRanges(writerReports.map(({ write }) => write)),
      }),
    );
    // A successor that takes over an object writes after its predecessor, not in between.
    const rivals = others.filter(
      ({ seenRange }) => measureOverlap(first!.seenRange, seenRange) >= MIN_OVERLAP,
    );
    const target = targetReports[0].write;
    return rivals.length > 0 ? { key: getTargetKey(target), target, writers: [first!, ...rivals] } : [];
  });
}

function getTargetKey(write: Write): string {
  return `${write.namespace} ${formatTarget(write)}`;
}
