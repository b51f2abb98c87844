import { formatCount, formatRate } from "../core/format";
import { type Block, type Column, buildTableSection } from "../export/document/document";
import { type ApiChange, type ApiComparison, getRequestsPerMinute } from "./api-changes";

export const API_CHANGES_HEADING = "Changes in API requests";

export const API_CHANGE_COLUMNS: Column<ApiChange>[] = [
  { title: "Change", cell: ({ change }) => (change === "undecided" ? "insufficient data" : change) },
  {
    title: "Count",
    style: "number",
    cell: ({ before, after }) =>
      [before, after].map(({ requestCount }) => formatCount(requestCount)).join(" → "),
  },
  { title: "Rate", style: "number", cell: describeRates },
  { title: "Request", cell: ({ verb, resource }) => `${verb} ${resource}` },
  { title: "User", style: "code", cell: ({ username }) => username },
];

function describeRates({ before, after }: Pick<ApiChange, "before" | "after">): string {
  return [before, after]
    .map((side) => (side.requestCount === 0 ? "0" : formatRate(getRequestsPerMinute(side))))
    .join(" → ");
}

export function summarizeApiComparison({ before, after, changes }: ApiComparison): string {
  if (!before || !after) return `API load is not compared: it is unknown ${before ? "after" : "before"}.`;
  if (!changes)
    return "API load is not compared: one side has audit logs, and the other has APIRequestCount objects.";
  const caveat =
    after.sourceKind === "audit log"
      ? ""
      : " The rates are averages over up to 24 hours, and those of callers are lower bounds.";
  return `API load: ${describeRates({ before, after })}.${caveat}`;
}

export function describeApiComparison(comparison: ApiComparison | undefined, top: number): Block[] {
  if (!comparison) return [];
  const prose: Block = { prose: summarizeApiComparison(comparison) };
  const [heading, ...table] = buildTableSection(
    API_CHANGES_HEADING,
    API_CHANGE_COLUMNS,
    comparison.changes ?? [],
    top,
  );
  return [heading ?? { heading: API_CHANGES_HEADING }, prose, ...table];
}
