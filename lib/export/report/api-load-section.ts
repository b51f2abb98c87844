import { type ApiCaller, type ApiLoad, type ApiLoadSummary, listOperations } from "../../analysis/api-load";
import {
  formatCount,
  formatEmitter,
  formatPlural,
  formatRate,
  formatSeconds,
  formatShare,
} from "../../core/format";
import { type OperationCount, isRoutineOperation } from "../../mine/api-load/api-usage";
import { type Block, type Column, buildTableSection } from "../document/document";

export const API_LOAD_HEADING = "API load";

export function describeApiRequests({ requestCount, seconds, sourceKind }: ApiLoadSummary): string {
  const source = sourceKind === "audit log" ? "audit logs" : "APIRequestCount objects";
  return `${formatPlural(requestCount, "request")} in ${formatSeconds(seconds)} (${formatRequestRate(requestCount, seconds)}), from ${source}`;
}

export function formatRequestRate(requestCount: number, seconds: number): string {
  return formatRate((60 * requestCount) / seconds);
}

/** Returns the sentences that qualify the counts of the callers. */
export function listApiLoadNotes({ sourceKind, isLowerBound, unattributedCount }: ApiLoadSummary): string[] {
  const reason =
    sourceKind === "audit log"
      ? "the logs have too many distinct callers and resources to keep"
      : "each API server reports only its busiest users of each resource and hour";
  return [
    ...(isLowerBound ? [`The counts of callers are lower bounds: ${reason}.`] : []),
    ...(unattributedCount > 0
      ? [`The total includes ${formatPlural(unattributedCount, "request")} without a listed caller.`]
      : []),
  ];
}

/** Returns the API load of a report, with `top` rows in each table; no blocks if there is none. */
export function buildApiLoadSection(apiLoad: ApiLoad | undefined, top = 20): Block[] {
  if (!apiLoad) return [];
  const { requestCount, routineCount, seconds, callers, resources, verbs, codes } = apiLoad;
  const countColumns: Column<{ requestCount: number }>[] = [
    { title: "Requests", style: "number", cell: (row) => formatCount(row.requestCount) },
    { title: "Share", style: "number", cell: (row) => formatShare(row.requestCount / requestCount) },
    { title: "Rate", style: "number", cell: (row) => formatRequestRate(row.requestCount, seconds) },
  ];
  const callerColumns: Column<ApiCaller>[] = [
    ...countColumns,
    { title: "Workload", cell: ({ workloads }) => workloads.map(formatEmitter).join(", ") },
    { title: "User", style: "code", cell: ({ username }) => username },
  ];
  const operationColumns: Column<OperationCount>[] = [
    ...countColumns,
    { title: "Verb", cell: (row) => row.verb + (isRoutineOperation(row) ? " (routine)" : "") },
    { title: "Resource", cell: ({ resource }) => resource },
    ...(apiLoad.sourceKind === "audit log"
      ? [{ title: "Status", cell: ({ code }: OperationCount) => String(code ?? "") }]
      : []),
    { title: "User", style: "code", cell: ({ username }) => username },
  ];
  const routineNote =
    routineCount > 0
      ? [`Lease renewals and node heartbeats are ${formatShare(routineCount / requestCount)} of them.`]
      : [];
  const breakdowns = {
    verb: verbs.map((row) => `${row.verb} (${formatCount(row.requestCount)})`),
    "status code": codes.map((row) => `${row.code} (${formatCount(row.requestCount)})`),
  };
  return [
    { heading: API_LOAD_HEADING },
    { prose: [`${describeApiRequests(apiLoad)}.`, ...routineNote, ...listApiLoadNotes(apiLoad)].join(" ") },
    {
      list: Object.entries(breakdowns).flatMap(([field, items]) =>
        items.length > 0 ? `By ${field}: ${items.slice(0, top).join(", ")}.` : [],
      ),
    },
    ...buildTableSection("Busiest API callers", callerColumns, callers, top),
    ...buildTableSection("Most frequent API requests", operationColumns, listOperations(apiLoad), top),
    ...buildTableSection(
      "Most requested resources",
      [...countColumns, { title: "Resource", cell: ({ resource }) => resource }],
      resources,
      top,
    ),
  ];
}
