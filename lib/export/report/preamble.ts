import type { Problem, SkippedFiles } from "../../collect/collected-data";
import { formatBytes, formatCount, formatTime } from "../../core/format";
import type { Filter } from "../../explore/filter";
import { type Block, type Column, buildTableSection } from "../document/document";
import {
  ESTIMATE_NOTE,
  describeCapture,
  describeMissingCounts,
  describeTotals,
} from "../document/report-text";
import type { ExportedReport } from "./exported-report";

const MAX_PROBLEMS = 20;

const SKIPPED_COLUMNS: Column<SkippedFiles>[] = [
  { title: "Files", style: "number", cell: ({ files }) => formatCount(files) },
  { title: "Size", style: "number", cell: ({ bytes }) => formatBytes(bytes) },
  { title: "Reason", cell: ({ reason }) => reason },
  { title: "Example", style: "code", cell: ({ examples }) => examples[0] ?? "" },
];

/** Returns the time range and totals of `report`, with notes on filtering, anonymisation and unreadable input. */
export function buildPreamble(report: ExportedReport): Block[] {
  const missingCounts = describeMissingCounts(report);
  return [
    { prose: `${describeCapture(report)}. ${describeTotals(report)}.`, status: "muted" },
    ...(missingCounts ? [{ prose: missingCounts, status: "warning" } as const] : []),
    ...buildExportNotes(report),
    ...(report.assumptions ?? []).map((prose): Block => ({ prose, status: "muted" })),
    ...buildIncompleteNotice(
      "Counts are too low, because part of the input could not be read",
      report.problems,
    ),
  ];
}

export function buildExportNotes({
  filter = {},
  estimated,
  anonymised,
}: Pick<ExportedReport, "filter" | "estimated" | "anonymised">): Block[] {
  const filterText = describeFilter(filter);
  const notes = [
    filterText && `Filtered by ${filterText}.`,
    estimated && ESTIMATE_NOTE,
    anonymised &&
      "Namespaces, hosts, addresses, users, labels, and cluster and cloud identifiers are replaced.",
  ];
  return notes.flatMap((prose) => (prose ? { prose, status: "muted" } : []));
}

export function buildIncompleteNotice(consequence: string, problems: Problem[]): Block[] {
  if (problems.length === 0) return [];
  const list = problems
    .slice(0, MAX_PROBLEMS)
    .map(({ path, reason }) => `\`${path.replaceAll("`", "'")}\`: ${reason}`);
  if (problems.length > list.length) list.push(`And ${problems.length - list.length} more.`);
  return [{ prose: `Incomplete. ${consequence}:`, status: "warning" }, { list }];
}

export function buildSkippedSection({ skipped }: ExportedReport, top?: number): Block[] {
  return buildTableSection("Files that were not read", SKIPPED_COLUMNS, skipped, top);
}

function describeFilter(filter: Filter): string {
  return Object.entries(filter)
    .filter(([, value]) => value !== undefined)
    .map(
      ([field, value]) =>
        `${field} \`${typeof value === "number" ? formatTime(value) : [value].flat().join(", ")}\``,
    )
    .join(", ");
}
