import { compareText, deduplicateBy, groupBy, listUnique, sumBy } from "../core/arrays";
import { formatEmitter } from "../core/format";
import { type ApiUsage, type OperationCount, isRoutineOperation } from "../mine/api-load/api-usage";
import type { CallerResolver } from "../mine/api-load/caller-resolver";
import type { WorkloadRef } from "../mine/patterns/workload-resolver";

export interface ApiCaller {
  username: string;
  requestCount: number;
  /** From its user agents, by descending count. */
  programs: string[];
  /** The workloads that run as this user. Empty if their pods are not in the input. */
  workloads: WorkloadRef[];
  /** By descending `requestCount`. They sum to less than the caller's count if small rows were omitted. */
  operations: Omit<OperationCount, "username">[];
}

/** The requests to the API servers. Every list is sorted by descending `requestCount`. */
export interface ApiLoad extends Pick<
  ApiUsage,
  "sourceKind" | "requestCount" | "window" | "seconds" | "isLowerBound" | "resources"
> {
  /** The requests of no row of `callers`. With those rows, it sums to `requestCount`. */
  unattributedCount: number;
  /** Lease renewals and node heartbeats. */
  routineCount: number;
  callers: ApiCaller[];
  /** These include the requests of omitted `operations`. */
  verbs: { verb: string; requestCount: number }[];
  codes: { code: number; requestCount: number }[];
}

export type ApiLoadSummary = Omit<ApiLoad, "callers" | "resources" | "verbs" | "codes">;

const MAX_CALLERS = 1000;
const MAX_OPERATIONS = 3000;
const MAX_BREAKDOWN_ROWS = 500;
const MAX_NAMES_PER_CALLER = 10;

export function buildApiLoad(usage: ApiUsage, resolver: CallerResolver): ApiLoad {
  const { sourceKind, requestCount, window, seconds, isLowerBound } = usage;
  const operations = rankRows(
    usage.operations,
    ({ username, verb, resource, code }) => `${username} ${verb} ${resource} ${code}`,
  );
  const operationsByUsername = indexByUsername(operations.slice(0, MAX_OPERATIONS));
  const clients = rankRows(usage.clients, ({ username, program }) => `${username} ${program}`);
  const clientsByUsername = indexByUsername(clients);
  const callers = rankRows(clients, ({ username }) => username)
    .slice(0, MAX_CALLERS)
    .map(({ username, requestCount }): ApiCaller => {
      const topClients = clientsByUsername.get(username)!.slice(0, MAX_NAMES_PER_CALLER);
      const workloads = topClients.flatMap((client) => resolver.listWorkloads(client));
      return {
        username,
        requestCount,
        programs: listUnique(topClients.flatMap(({ program }) => program || [])),
        workloads: deduplicateBy(workloads, formatEmitter).slice(0, MAX_NAMES_PER_CALLER),
        operations: (operationsByUsername.get(username) ?? []).map(({ username: _, ...row }) => row),
      };
    });
  return {
    ...{ sourceKind, requestCount, window, seconds, isLowerBound },
    unattributedCount: Math.max(0, requestCount - sumRequests(callers)),
    ...summarizeOperations(operations),
    callers,
    resources: rankRows(usage.resources, ({ resource }) => resource)
      .filter((row) => row.requestCount > 0)
      .slice(0, MAX_BREAKDOWN_ROWS),
  };
}

export function summarizeOperations(
  operations: ApiCaller["operations"],
): Pick<ApiLoad, "routineCount" | "verbs" | "codes"> {
  const verbs = operations.map(({ verb, requestCount }) => ({ verb, requestCount }));
  const codes = operations.flatMap(({ code, requestCount }) => (code ? { code, requestCount } : []));
  return {
    routineCount: sumRequests(operations.filter(isRoutineOperation)),
    verbs: rankRows(verbs, ({ verb }) => verb).slice(0, MAX_BREAKDOWN_ROWS),
    codes: rankRows(codes, ({ code }) => String(code)).slice(0, MAX_BREAKDOWN_ROWS),
  };
}

/** Returns the operations of all `callers`, by descending `requestCount`. */
export function listOperations({ callers }: Pick<ApiLoad, "callers">): OperationCount[] {
  return callers
    .flatMap(({ username, operations }) => operations.map((row) => ({ username, ...row })))
    .sort((a, b) => b.requestCount - a.requestCount);
}

export function sumRequests(rows: { requestCount: number }[]): number {
  return sumBy(rows, ({ requestCount }) => requestCount);
}

/** Merges the rows of each key into the first, and sorts them by descending `requestCount`, then by key. */
export function rankRows<Row extends { requestCount: number }>(
  rows: Row[],
  getKey: (row: Row) => string,
): Row[] {
  return groupBy(rows, getKey)
    .map((group) => ({ ...group[0], requestCount: sumRequests(group) }))
    .sort((a, b) => b.requestCount - a.requestCount || compareText(getKey(a), getKey(b)));
}

function indexByUsername<Row extends { username: string }>(rows: Row[]): Map<string, Row[]> {
  return new Map(groupBy(rows, ({ username }) => username).map((group) => [group[0].username, group]));
}
