import type { TimeSpan } from "../analysis/timeline";
import type { Finding } from "../diagnose/model/finding";
import type { PatternListItem } from "./pattern-list-item";

/** The subset of `Report` that a filter reads. */
export interface FilterableReport<Item extends PatternListItem = PatternListItem> {
  window: TimeSpan | null;
  /** The start of a live collection. */
  startedAt?: number;
  /** By descending importance. */
  findings: Finding[];
  /** By descending noise score. */
  patterns: Item[];
}

const indexCache = new WeakMap<Finding[], Map<string, Finding>>();

/** Maps each pattern id to its finding. The index is cached for each `findings` array. */
export function indexFindingsByPatternId({
  findings,
}: Pick<FilterableReport, "findings">): Map<string, Finding> {
  let index = indexCache.get(findings);
  if (!index) {
    index = new Map(findings.flatMap((finding) => finding.patternIds.map((id) => [id, finding])));
    indexCache.set(findings, index);
  }
  return index;
}
