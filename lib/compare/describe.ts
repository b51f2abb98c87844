import {
  formatBytes,
  formatCount,
  formatEmitter,
  formatPlural,
  formatRate,
  formatSeconds,
  formatTime,
  markEstimate,
} from "../core/format";
import { type Block, type Column, type Document, buildTableSection } from "../export/document/document";
import { buildExportNotes, buildIncompleteNotice } from "../export/report/preamble";
import { FINDING_COLUMNS, describePattern } from "../export/report/tables";
import type { Comparison, PatternChange, UncollectedWorkload } from "./compare";
import { describeApiComparison } from "./describe-api";
import { CALL_SITES_HEADING, CALL_SITE_CHANGE_COLUMNS } from "./describe-call-sites";
import { FINDING_CHANGES, type FindingChange } from "./finding-changes";
import { type Measurement, getRatePerMinute } from "./measurement";
import { SIDES, type SideName } from "./pairing";

export const FINDING_HEADINGS: Record<FindingChange["change"], string> = {
  introduced: "Findings introduced",
  fixed: "Findings fixed",
  "first collected": "Findings in workloads that were not collected before",
  "not collected": "Findings in workloads that were not collected after",
  undecided: "Findings with insufficient data",
  remains: "Findings that remain",
};

export const PATTERN_HEADINGS: Record<PatternChange["change"], string> = {
  new: "New",
  louder: "Louder",
  gone: "Gone",
  quieter: "Quieter",
  undecided: "Insufficient data",
};

export const CHANGE_COLUMNS: Column<PatternChange>[] = [
  {
    title: "Count",
    style: "number",
    cell: ({ before, after }) =>
      [before, after].map(({ count, estimated }) => markEstimate(formatCount(count), estimated)).join(" → "),
  },
  { title: "Rate", style: "number", cell: describeRates },
  { title: "Emitter", cell: formatEmitter },
  { title: "Pattern", style: "code", cell: describePattern },
];

export const UNCOLLECTED_COLUMNS: Column<UncollectedWorkload>[] = [
  { title: "Workload", cell: formatEmitter },
  {
    title: "Not collected",
    cell: ({ kind, containers, missingFrom }) =>
      `${missingFrom}: ${kind}s${containers.length > 0 ? ` of ${containers.join(", ")}` : ""}`,
  },
  {
    title: "Volume on the other side",
    cell: ({ kind, count, bytes }) =>
      kind === "log"
        ? `${formatPlural(count, "log record")} (${formatBytes(bytes)})`
        : formatPlural(count, "event"),
  },
];

export const OVERLAP_NOTE = "The inputs share records, so the second is counted from the end of the first.";

export function describeComparison(comparison: Comparison, top: number): Document {
  const { findings, patterns, notCollected, overlaps, before, after } = comparison;
  const findingColumns = FINDING_COLUMNS.filter(({ title }) => title !== "When");
  const blocks: Block[] = [
    {
      list: SIDES.map(
        (side) => `${side === "before" ? "Before" : "After"}: ${describeSide(comparison, side)}`,
      ),
    },
    ...(overlaps ? [{ prose: OVERLAP_NOTE }] : []),
    ...buildExportNotes(comparison),
    ...buildIncompleteNotice(
      "Patterns and findings that the unreadable part may contain are not reported as gone or fixed",
      [...before.problems, ...after.problems],
    ),
    { prose: summarizeComparison(comparison) },
    ...FINDING_CHANGES.filter((change) => change !== "remains").flatMap((change) => {
      const matching = findings.filter((row) => row.change === change).map(({ finding }) => finding);
      return buildTableSection(FINDING_HEADINGS[change], findingColumns, matching, top);
    }),
    ...Object.entries(PATTERN_HEADINGS).flatMap(([change, heading]) =>
      buildTableSection(
        heading,
        CHANGE_COLUMNS,
        patterns.filter((row) => row.change === change),
        top,
      ),
    ),
    ...buildTableSection(CALL_SITES_HEADING, CALL_SITE_CHANGE_COLUMNS, comparison.callSites.slice(0, top)),
    ...describeApiComparison(comparison.apiLoad, top),
    ...buildTableSection("Not collected", UNCOLLECTED_COLUMNS, notCollected, top),
  ];
  return { title: "kubehush diff", blocks };
}

export function describeSide(comparison: Comparison, side: SideName): string {
  const { name, cluster, window } = comparison[side];
  const time = window
    ? `${formatSeconds((window.end - window.start) / 1000)} up to ${formatTime(window.end)}`
    : "no timestamps";
  return [name, [cluster.platform, cluster.version].filter(Boolean).join(" "), time].join(" · ");
}

function summarizeComparison({ findings, patterns, unchanged, notCollected }: Comparison): string {
  const formatChangeCounts = (rows: { change: string }[], changes: string[]): string =>
    changes
      .map((change) => `${formatCount(rows.filter((row) => row.change === change).length)} ${change}`)
      .join(", ");
  const remainingCount = findings.filter(({ change }) => change === "remains").length;
  const uncollectedCount = new Set(notCollected.map(formatEmitter)).size;
  const uncollectedNote =
    uncollectedCount > 0
      ? ` ${formatPlural(uncollectedCount, "workload was", "workloads were")} collected on one side only.`
      : "";
  return `Findings: ${formatChangeCounts(findings, ["fixed", "introduced"])}, ${formatCount(remainingCount)} still active. Patterns: ${formatChangeCounts(patterns, ["gone", "new", "louder", "quieter"])}, ${formatCount(unchanged)} unchanged.${uncollectedNote}`;
}

function describeRates({ before, after }: PatternChange): string {
  const formatMeasuredRate = (measurement: Measurement): string =>
    measurement.count === 0 ? "0" : formatRate(getRatePerMinute(measurement)!);
  if (before.seconds === null || after.seconds === null) return "no timestamps";
  return `${formatMeasuredRate(before)} → ${formatMeasuredRate(after)}${before.ongoing || after.ongoing ? "" : ", ended"}`;
}
