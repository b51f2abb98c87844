import { groupBy, sumBy } from "../core/arrays";
import { formatEmitter } from "../core/format";
import type { Finding } from "../diagnose/model/finding";
import { measureRemainingShare } from "./api-changes";
import {
  MIN_RECORD_COUNT,
  type Measurement,
  estimateCount,
  getRatePerMinute,
  isSignificant,
} from "./measurement";
import { type Pairing, type PatternPair, type SideName, getOtherSide, mapSides } from "./pairing";

export const FINDING_CHANGES = [
  "introduced",
  "fixed",
  "first collected",
  "not collected",
  "undecided",
  "remains",
] as const;

export interface FindingChange {
  change: (typeof FINDING_CHANGES)[number];
  /** The side that `finding` is taken from. */
  side: SideName;
  finding: Finding;
}

/** The status of a finding on the side that does not report it. */
type OtherSideStatus = "absent" | "uncollected" | "undecided" | "remains";

const CHANGE_BY_STATUS: Record<SideName, Record<OtherSideStatus, FindingChange["change"]>> = {
  before: { absent: "fixed", uncollected: "not collected", undecided: "undecided", remains: "remains" },
  after: { absent: "introduced", uncollected: "first collected", undecided: "undecided", remains: "remains" },
};

/**
 * Fraction of a finding's rate above which it remains on the other side. A fix must remove 90%. A finding is
 * introduced unless more than 50% existed before.
 */
const REMAINING_RATE_THRESHOLD: Record<SideName, number> = { before: 0.1, after: 0.5 };

/** Minimum collected fraction of a workload's records. A loop emits events and logs, and either can prove its end. */
const MIN_COLLECTED_SHARE = 1 / 3;

/** Minimum count of expected but absent records that proves a fix. Real floods have pauses. */
const MIN_MISSING_RECORDS = 100;

/** Classifies each finding that is active on either side. A finding that had already ended cannot be fixed. */
export function listFindingChanges(pairing: Pairing): FindingChange[] {
  const active = mapSides((side) =>
    pairing.windowed[side].report.findings.filter((finding) => isActive(finding, side, pairing)),
  );
  const matchKeys = mapSides(
    (side) => new Set(active[side].flatMap((finding) => getMatchKeys(finding, side, pairing))),
  );
  const changes = (["after", "before"] as const).flatMap((side) => {
    const selectedIds = pairing.selectFindingIds(side);
    return active[side].flatMap((finding): FindingChange[] => {
      if (!selectedIds.has(finding.id)) return [];
      const isOnBoth = getMatchKeys(finding, side, pairing).some((key) =>
        matchKeys[getOtherSide(side)].has(key),
      );
      if (isOnBoth) return side === "after" ? [{ change: "remains", side, finding }] : [];
      return [{ change: CHANGE_BY_STATUS[side][getOtherSideStatus(finding, side, pairing)], side, finding }];
    });
  });
  return changes.sort((a, b) => FINDING_CHANGES.indexOf(a.change) - FINDING_CHANGES.indexOf(b.change));
}

function isActive(finding: Finding, side: SideName, pairing: Pairing): boolean {
  if (finding.patternIds.length === 0) return finding.active;
  const pairs = pairing.getPairs(side, finding.patternIds);
  if (!pairing.windowed[side].endsEarly) return finding.active && pairs.length > 0;
  // A transient finding of an install or a rollout ends without a fix.
  return (
    !finding.during &&
    sumBy(pairs, (pair) => (pair[side]!.ongoing ? pair[side]!.count : 0)) >= MIN_RECORD_COUNT
  );
}

/** Findings that share a key are the same. The id is not sufficient, because a group key can contain an address. */
export function getMatchKeys(finding: Finding, side: SideName, pairing: Pairing): string[] {
  const { id, rule, patternIds } = finding;
  if (finding.apiRequests && patternIds.length === 0) {
    const { usernames, resources } = finding.apiRequests;
    return [
      id,
      ...usernames.flatMap((username) => resources.map((resource) => `${rule} ${username} ${resource}`)),
    ];
  }
  const primaryIds = pairing.getPairs(side, patternIds).map(({ primary }) => primary.id);
  const subjects = patternIds.length > 0 ? primaryIds : [pairing.normalizer.normalizeWorkload(finding)];
  return [id, ...subjects.map((key) => `${rule} ${key}`)];
}

function getOtherSideStatus(finding: Finding, side: SideName, pairing: Pairing): OtherSideStatus {
  const otherSide = getOtherSide(side);
  if (finding.patternIds.length === 0 && finding.apiRequests) return getApiStatus(finding, side, pairing);
  if (finding.patternIds.length === 0)
    return hasConfigSource(finding, otherSide, pairing) ? "absent" : "uncollected";
  const allPairs = pairing.getPairs(side, finding.patternIds);
  const ongoing = allPairs.filter((pair) => pair[side]!.ongoing);
  const pairs = ongoing.length > 0 ? ongoing : allPairs;

  // The records may continue although no rule, or a different rule, matches them.
  const getRate = (measurement: Measurement | null): number =>
    measurement ? (getRatePerMinute(measurement) ?? measurement.count) : 0;
  const ongoingRate = sumBy(pairs, (pair) => (pair[otherSide]?.ongoing ? getRate(pair[otherSide]) : 0));
  if (ongoingRate > REMAINING_RATE_THRESHOLD[side] * sumBy(pairs, (pair) => getRate(pair[side])))
    return "remains";
  const isCollected = (pair: PatternPair): boolean =>
    pair[otherSide] !== null && !pairing.coverage[otherSide].mayBeIncomplete(pair.primary);
  const sumCounts = (subset: PatternPair[]): number => sumBy(subset, (pair) => pair[side]!.count);
  const isCovered = (workloadPairs: PatternPair[]): boolean =>
    sumCounts(workloadPairs.filter(isCollected)) >= MIN_COLLECTED_SHARE * sumCounts(workloadPairs);
  const workloads = groupBy(pairs, ({ primary }) => formatEmitter(primary));
  if (side === "before" ? !workloads.every(isCovered) : !workloads.some(isCovered)) return "uncollected";
  if (pairs.some(({ primary }) => pairing.coverage[otherSide].mayBeInOverflow(primary))) return "undecided";
  if (side === "before" && isReworded(finding, allPairs, pairing)) return "undecided";
  return isClearlyAbsent(
    pairs.filter(isCollected).map((pair) => ({ present: pair[side]!, absent: pair[otherSide]! })),
    side,
  )
    ? "absent"
    : "undecided";
}

function getApiStatus(finding: Finding, side: SideName, { windowed }: Pairing): OtherSideStatus {
  const [own, other] = [windowed[side].report, windowed[getOtherSide(side)].report];
  if (!own.apiLoad || own.apiLoad.sourceKind !== other.apiLoad?.sourceKind) return "uncollected";
  if (!other.complete) return "undecided";
  // The other side has the same finding, and shows that it ended.
  if (other.findings.some(({ id }) => id === finding.id)) return "absent";
  const share = measureRemainingShare(finding, own.apiLoad, other.apiLoad);
  if (share === undefined) return "undecided";
  // One call gives that finding, and its fix sends the same requests to another version.
  if (finding.rule === "api-deprecated-calls") return "absent";
  // The rows of an API load have no objects or durations, so the remaining requests can be different ones.
  return share <= REMAINING_RATE_THRESHOLD[side] ? "absent" : "undecided";
}

function isClearlyAbsent(
  measurements: { present: Measurement; absent: Measurement }[],
  side: SideName,
): boolean {
  // A fix may be deployed during the `after` time range. A steady pattern that stopped then is fixed.
  const missingCount = sumBy(measurements, ({ present, absent }) =>
    present.steady ? estimateCount({ seconds: absent.silentSeconds }, present) : 0,
  );
  if (side === "before" && missingCount >= MIN_MISSING_RECORDS) return true;
  // A pattern with a similar count on the other side is unchanged, even if it paused at the end of that side.
  const expected = sumBy(measurements, ({ present, absent }) =>
    Math.min(estimateCount(absent, present), present.steady ? Infinity : present.count),
  );
  return isSignificant(expected) && 2 * sumBy(measurements, ({ absent }) => absent.count) < expected;
}

/** True if the same rule matches a new pattern of the same workload, as when a release rewords an error. */
function isReworded(finding: Finding, pairs: PatternPair[], pairing: Pairing): boolean {
  if (finding.rule.startsWith("unexplained")) return false;
  const workloadKey = pairing.normalizer.normalizeWorkload(finding);
  const containers = new Set(pairs.map(({ primary }) => primary.container));
  return pairing.windowed.after.report.findings
    .filter(
      ({ rule, affected }) =>
        rule === finding.rule &&
        affected.some((workloadRef) => pairing.normalizer.normalizeWorkload(workloadRef) === workloadKey),
    )
    .flatMap(({ patternIds }) => pairing.getPairs("after", patternIds))
    .some(
      ({ before, primary }) =>
        !before?.count &&
        containers.has(primary.container) &&
        pairing.normalizer.normalizeWorkload(primary) === workloadKey,
    );
}

/** True if `side` collected the data from which a finding without patterns is derived. */
function hasConfigSource(
  finding: Finding,
  side: SideName,
  { windowed, coverage, normalizer }: Pairing,
): boolean {
  if (finding.rule !== "log-level-not-applied") return coverage[side].hasWorkloadLogs(finding);
  return windowed[side].report.logLevels.some(
    (row) =>
      row.status === "applied" && normalizer.normalizeWorkload(row) === normalizer.normalizeWorkload(finding),
  );
}
