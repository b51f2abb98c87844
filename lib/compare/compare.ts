import type { Overview } from "../analysis/report";
import { groupBy, listUnique, sumBy } from "../core/arrays";
import { InputError } from "../core/errors";
import { formatEmitter, formatTime } from "../core/format";
import { type Filter, isFilterActive } from "../explore/filter";
import type { Pattern } from "../mine/patterns/pattern";
import type { WorkloadRef } from "../mine/patterns/workload-resolver";
import { type ApiComparison, compareApiLoads } from "./api-changes";
import { type CallSiteChange, listCallSiteChanges } from "./call-site-changes";
import type { ComparisonInput } from "./comparison-input";
import { type FindingChange, listFindingChanges } from "./finding-changes";
import { type Change, type Measurement, classifyChange, getRatePerMinute } from "./measurement";
import {
  type BeforeAfter,
  Pairing,
  type PatternPair,
  SIDES,
  type SideName,
  getOtherSide,
  mapSides,
} from "./pairing";

export interface PatternChange
  extends
    BeforeAfter<Measurement>,
    Pick<Pattern, "kind" | "namespace" | "workload" | "container" | "reason" | "template"> {
  change: Exclude<Change, "unchanged">;
}

/** A workload's logs or events that only one side collected. */
export interface UncollectedWorkload extends WorkloadRef, Pick<Pattern, "kind" | "count" | "bytes"> {
  missingFrom: SideName;
  containers: string[];
  patterns: number;
}

export interface Comparison extends BeforeAfter<Pick<Overview, "name" | "cluster" | "window" | "problems">> {
  schemaVersion: 1;
  complete: boolean;
  /** True if the inputs share records, so `after` is counted from the end of `before`. */
  overlaps: boolean;
  filter?: Filter;
  /** Set if a time range cuts a bucket or a counted Event. */
  estimated?: true;
  anonymised?: true;
  findings: FindingChange[];
  /** Ongoing patterns first, then by descending absolute change in rate. */
  patterns: PatternChange[];
  /** Count of the unchanged patterns that both sides collected. */
  unchanged: number;
  notCollected: UncollectedWorkload[];
  /** By descending bytes on the larger side, changed or not. */
  callSites: CallSiteChange[];
  /** Absent if neither side has an API load. */
  apiLoad?: ApiComparison;
}

/** Sort weight of an event relative to a log record. An event is an etcd write, and users read it. */
const EVENT_WEIGHT = 20;

export function compareInputs(inputs: BeforeAfter<ComparisonInput>, filter: Filter = {}): Comparison {
  const pairing = new Pairing(inputs, filter);
  for (const side of SIDES) {
    const { report, window } = pairing.windowed[side];
    const { from = filter.from, to = filter.to } = inputs[side];
    if (window || (from ?? to) === undefined) continue;
    const dataRangeText = report.window
      ? `covers ${formatTimeRange(report.window.start, report.window.end)}`
      : "has no timestamps";
    throw new InputError(
      "empty-selection",
      `The ${side} time range (${formatTimeRange(from, to)}) does not overlap ${report.name}, which ${dataRangeText}.`,
      { side, name: report.name, from, to },
    );
  }
  const collectedPairs = pairing.pairs.filter(({ before, after }) => before && after);
  const patterns = collectedPairs.flatMap((pair) => getPatternChange(pair, pairing) ?? []);
  const isOngoing = ({ before, after }: PatternChange): number => Number(before.ongoing || after.ongoing);
  return {
    schemaVersion: 1,
    complete: SIDES.every((side) => inputs[side].report.complete),
    overlaps: pairing.overlaps,
    ...(isFilterActive(filter) && { filter }),
    ...(SIDES.some((side) => pairing.windowed[side].isEstimated) && { estimated: true }),
    ...mapSides((side) => {
      const { name, cluster, problems } = inputs[side].report;
      return { name, cluster, window: pairing.windowed[side].window, problems };
    }),
    findings: listFindingChanges(pairing),
    patterns: patterns.sort(
      (a, b) => isOngoing(b) - isOngoing(a) || getChangeMagnitude(b) - getChangeMagnitude(a),
    ),
    unchanged: collectedPairs.length - patterns.length,
    notCollected: SIDES.flatMap((side) => listUncollected(pairing.pairs, side)).sort(
      (a, b) => b.count - a.count,
    ),
    callSites: listCallSiteChanges(pairing),
    apiLoad: compareApiLoads(inputs, filter),
  };
}

function formatTimeRange(from: number | undefined, to: number | undefined): string {
  if (from === undefined) return `before ${formatTime(to!)}`;
  return to === undefined ? `from ${formatTime(from)}` : `${formatTime(from)} to ${formatTime(to)}`;
}

function getPatternChange(
  { primary, ...measurements }: PatternPair,
  { coverage }: Pairing,
): PatternChange | undefined {
  const { before, after } = measurements as BeforeAfter<Measurement>;
  const change = classifyChange(before, after);
  if (change === "unchanged") return undefined;
  const { kind, namespace, workload, container, reason, template } = primary;
  const lowerSide = coverage[change === "louder" || change === "new" ? "before" : "after"];
  const isUncertain = lowerSide.mayBeIncomplete(primary) || lowerSide.mayBeInOverflow(primary);
  return {
    change: isUncertain ? "undecided" : change,
    kind,
    namespace,
    workload,
    container,
    reason,
    template,
    before,
    after,
  };
}

function getChangeMagnitude({ kind, before, after }: PatternChange): number {
  const difference = (getRatePerMinute(after) ?? after.count) - (getRatePerMinute(before) ?? before.count);
  return Math.abs(difference) * (kind === "event" ? EVENT_WEIGHT : 1);
}

function listUncollected(pairs: PatternPair[], missingFrom: SideName): UncollectedWorkload[] {
  const uncollectedPairs = pairs.filter((pair) => !pair[missingFrom]);
  return groupBy(uncollectedPairs, ({ primary }) => `${primary.kind} ${formatEmitter(primary)}`).map(
    (group) => {
      const { kind, namespace, workload } = group[0].primary;
      const sumField = (field: "count" | "bytes"): number =>
        sumBy(group, (pair) => pair[getOtherSide(missingFrom)]![field]);
      return {
        missingFrom,
        kind,
        namespace,
        workload,
        containers: listUnique(group.flatMap(({ primary }) => primary.container || [])),
        patterns: group.length,
        count: sumField("count"),
        bytes: sumField("bytes"),
      };
    },
  );
}
