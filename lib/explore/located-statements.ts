import { groupBy, sumBy } from "../core/arrays";
import { type SourceLocation, formatSourceLine } from "../mine/patterns/source-location";
import type { PatternListItem } from "./pattern-list-item";

/** The volume of one statement of the checkout, over all workloads. */
export interface LocatedStatement {
  sourceLocation: SourceLocation;
  patternCount: number;
  count: number;
  bytes: number;
}

/** Returns the statements at which `patterns` were located, by descending bytes. */
export function rankLocatedStatements(patterns: PatternListItem[]): LocatedStatement[] {
  const locatedPatterns = patterns.filter(({ sourceLocation }) => sourceLocation);
  return groupBy(locatedPatterns, ({ sourceLocation }) => formatSourceLine(sourceLocation!))
    .map((group) => ({
      sourceLocation: group[0].sourceLocation!,
      patternCount: group.length,
      count: sumBy(group, ({ count }) => count),
      bytes: sumBy(group, ({ bytes }) => bytes),
    }))
    .sort((a, b) => b.bytes - a.bytes);
}
