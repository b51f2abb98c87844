import { type ApiLoad, listOperations, rankRows, sumRequests } from "../analysis/api-load";
import { deduplicateBy } from "../core/arrays";
import type { Finding } from "../diagnose/model/finding";
import type { Filter } from "../explore/filter";
import { filterApiLoad } from "../explore/filter-api-load";
import { type OperationCount, isRoutineOperation } from "../mine/api-load/api-usage";
import { normalizeUsername } from "../mine/api-load/caller-resolver";
import type { ComparisonInput } from "./comparison-input";
import { type Change, classifyRatio } from "./measurement";
import { type BeforeAfter, SIDES, mapSides } from "./pairing";

type RequestRate = Pick<ApiLoad, "requestCount" | "seconds">;

/** The requests of one user, verb and resource, whatever their status code. */
export interface ApiChange extends Omit<OperationCount, "requestCount" | "code">, BeforeAfter<RequestRate> {
  change: Exclude<Change, "unchanged">;
}

export interface ApiComparison extends BeforeAfter<(RequestRate & Pick<ApiLoad, "sourceKind">) | null> {
  /** Null unless both sides have the same kind of source. By descending change in rate. */
  changes: ApiChange[] | null;
}

const MIN_REQUEST_COUNT = 30;
/** Minimum count of expected requests for which their absence is evidence. */
const MIN_EXPECTED_COUNT = 10;

/** Returns undefined if neither side has an API load within `filter` and its own time range. */
export function compareApiLoads(
  inputs: BeforeAfter<ComparisonInput>,
  filter: Filter,
): ApiComparison | undefined {
  const loads = mapSides((side) => {
    const { report, from = filter.from, to = filter.to } = inputs[side];
    const selected = filterApiLoad(report.apiLoad, { ...filter, from, to });
    return selected && { ...selected, isLowerBound: selected.isLowerBound || !report.complete };
  });
  const { before, after } = loads;
  if (!before && !after) return undefined;
  return {
    ...mapSides((side) => {
      const load = loads[side];
      return load
        ? { sourceKind: load.sourceKind, requestCount: load.requestCount, seconds: load.seconds }
        : null;
    }),
    changes:
      before && after && before.sourceKind === after.sourceKind ? listApiChanges({ before, after }) : null,
  };
}

function listApiChanges(loads: BeforeAfter<ApiLoad>): ApiChange[] {
  const getKey = ({ username, verb, resource }: OperationCount): string => `${username} ${verb} ${resource}`;
  const rows = mapSides((side) => rankRows(listNormalizedOperations(loads[side]), getKey));
  const counts = mapSides((side) => new Map(rows[side].map((row) => [getKey(row), row.requestCount])));
  return deduplicateBy(
    SIDES.flatMap((side) => rows[side]),
    getKey,
  )
    .flatMap((row): ApiChange[] => {
      const { username, verb, resource } = row;
      const rates = mapSides((side) => ({
        requestCount: counts[side].get(getKey(row)) ?? 0,
        seconds: loads[side].seconds,
      }));
      const change = classifyRates(rates);
      if (change === "unchanged" || isRoutineOperation({ verb, resource })) return [];
      const emptySide = SIDES.find((side) => rates[side].requestCount === 0);
      const isUncertain = emptySide !== undefined && mayOmitRequests(loads[emptySide], username);
      return [{ change: isUncertain ? "undecided" : change, username, verb, resource, ...rates }];
    })
    .sort((a, b) => Math.abs(getRateIncrease(b)) - Math.abs(getRateIncrease(a)));
}

function listNormalizedOperations(apiLoad: ApiLoad): OperationCount[] {
  return listOperations(apiLoad).map((row) => ({ ...row, username: normalizeUsername(row.username) }));
}

function classifyRates({ before, after }: BeforeAfter<RequestRate>): Change {
  if (Math.max(before.requestCount, after.requestCount) < MIN_REQUEST_COUNT) return "unchanged";
  const change = classifyRatio(before.requestCount, after.requestCount, after.seconds / before.seconds);
  // A start-up burst has no rate: a longer time range lowers the average of the same count.
  if (change === "unchanged" || (change === "louder") !== after.requestCount > before.requestCount)
    return "unchanged";
  return before.requestCount === 0 ? "new" : after.requestCount === 0 ? "gone" : change;
}

/** True if requests of `username` can be missing from the rows of `apiLoad`. */
function mayOmitRequests({ isLowerBound, unattributedCount, callers }: ApiLoad, username: string): boolean {
  return (
    isLowerBound ||
    unattributedCount > 0 ||
    callers.some(
      (caller) =>
        normalizeUsername(caller.username) === username &&
        caller.requestCount - sumRequests(caller.operations) >= MIN_REQUEST_COUNT,
    )
  );
}

export function getRequestsPerMinute({ requestCount, seconds }: RequestRate): number {
  return (60 * requestCount) / seconds;
}

export function getRateIncrease({ before, after }: ApiChange): number {
  return getRequestsPerMinute(after) - getRequestsPerMinute(before);
}

/**
 * Returns the rate of the requests of `finding` in `other`, as a fraction of their rate in `own`. Returns undefined if
 * `other` is too short to tell.
 */
export function measureRemainingShare(
  { apiRequests }: Finding,
  own: ApiLoad,
  other: ApiLoad,
): number | undefined {
  const { count, usernames, verbs, resources, codes } = apiRequests!;
  const countRequests = (apiLoad: ApiLoad): number =>
    sumRequests(
      listNormalizedOperations(apiLoad).filter(
        ({ username, verb, resource, code }) =>
          usernames.includes(username) &&
          verbs.includes(verb) &&
          resources.includes(resource) &&
          (code === undefined || codes.includes(code)),
      ),
    );
  const timeRatio = other.seconds / own.seconds;
  if (timeRatio < 1 && count * timeRatio < MIN_EXPECTED_COUNT) return undefined;
  return countRequests(other) / timeRatio / Math.max(count, countRequests(own));
}
