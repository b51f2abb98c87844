import type { SourceLocation } from "../mine/patterns/source-location";

/** A statement that can print every example of a pattern. */
export interface Candidate extends Omit<SourceLocation, "dependency"> {
  /** The count of letters and digits in the literals of the statement's message. */
  literalLength: number;
  /** The distance from the line of the call site to the statement; Infinity if the records have no line. */
  lineDistance: number;
  matchesPathHint: boolean;
}

/** Of identical statements in one file, the nearest is selected only within this distance, and if no other is near. */
const MAX_NEAR_DISTANCE = 25;
const MIN_FAR_DISTANCE = 100;

/** Returns undefined unless the evidence singles out one of `candidates`. */
export function selectCandidate(candidates: Candidate[]): Candidate | undefined {
  const hinted = keepHighest(candidates, ({ matchesPathHint }) => Number(matchesPathHint));
  const longest = keepHighest(hinted, ({ literalLength }) => literalLength);
  const atCallSite = hinted.filter(({ lineDistance }) => lineDistance === 0);
  // The line and the literal must not favour different statements.
  const remaining =
    atCallSite.length > 0 ? atCallSite.filter((candidate) => longest.includes(candidate)) : longest;
  if (remaining.length <= 1) return remaining[0];
  const near = remaining.filter(({ lineDistance }) => lineDistance < MIN_FAR_DISTANCE);
  const isOneFile = new Set(remaining.map(({ path }) => path)).size === 1;
  return isOneFile && near.length === 1 && near[0]!.lineDistance <= MAX_NEAR_DISTANCE ? near[0] : undefined;
}

function keepHighest(candidates: Candidate[], getScore: (candidate: Candidate) => number): Candidate[] {
  const maxScore = Math.max(...candidates.map(getScore));
  return candidates.filter((candidate) => getScore(candidate) === maxScore);
}
