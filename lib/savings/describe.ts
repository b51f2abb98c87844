import type { TimeSpan } from "../analysis/timeline";
import { compareText } from "../core/arrays";
import {
  formatBytes,
  formatCount,
  formatEmitter,
  formatPlural,
  formatSeconds,
  formatTime,
} from "../core/format";
import { describeGroupingStatus } from "../explore/owners";
import { type Column, type Document, buildTableSection } from "../export/document/document";
import { VERDICT_LABELS } from "../export/document/report-text";
import { toCsv } from "../export/report/csv";
import { buildExportNotes, buildIncompleteNotice } from "../export/report/preamble";
import type { Cost, OwnerCost, PatternCost, Savings } from "./savings";

const GIB_FORMAT = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const MONEY_FORMAT = new Intl.NumberFormat("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 2 });

export const TOTAL_LABELS: Record<keyof Savings["totals"], string> = {
  all: "All ongoing logs",
  quiet: "Safe to quiet",
  fix: "From faults to fix",
};

export function formatGib(gib: number): string {
  return gib > 0 && gib < 0.0001 ? "<0.0001" : GIB_FORMAT.format(gib);
}

export function formatMoney(amount: number): string {
  return amount > 0 && amount < 0.005 ? "<0.01" : MONEY_FORMAT.format(amount);
}

export function describeCost({ gibPerDay, costPerMonth }: Cost): string {
  return `${formatGib(gibPerDay)} GiB a day${costPerMonth === null ? "" : `, costing ${formatMoney(costPerMonth)} a month`}`;
}

export function describeWindow({ start, end }: TimeSpan): string {
  return `${formatSeconds((end - start) / 1000)} up to ${formatTime(end)}`;
}

export function describeBasis({ window, pricePerGib }: Savings): string {
  const price = pricePerGib === null ? "" : ` A month is 30 days, at ${pricePerGib} a GiB.`;
  if (!window) return "The input has no timestamps, so nothing can be projected.";
  return `Projected from ${describeWindow(window)}, by the size of the lines in their log files.${price}`;
}

export function describeNotProjected({ notProjected }: Savings): string[] {
  return notProjected.map(
    ({ whyNot, patterns, bytes }) =>
      `Not projected, since ${whyNot}: ${formatPlural(patterns, "pattern")} (${formatBytes(bytes)}).`,
  );
}

/** Explains a grouping that has no groups to show. */
export function describeGroupingProblem({ grouping, owners }: Savings): string | undefined {
  const isOwnerUnknown = grouping?.owner !== undefined && owners?.length === 0;
  return (
    describeGroupingStatus(grouping) ??
    (isOwnerUnknown ? `No logs or events belong to the owner ${grouping.owner}.` : undefined)
  );
}

export function buildOwnerColumns({ pricePerGib }: Savings): Column<OwnerCost>[] {
  const buildColumn = (title: string, cell: (row: OwnerCost) => string): Column<OwnerCost> => ({
    title,
    style: "number",
    cell,
  });
  return [
    buildColumn("GiB/day", ({ totals }) => formatGib(totals.all.gibPerDay)),
    ...(pricePerGib === null
      ? []
      : [buildColumn("Cost/month", ({ totals }) => formatMoney(totals.all.costPerMonth!))]),
    buildColumn("Quiet GiB/day", ({ totals }) => formatGib(totals.quiet.gibPerDay)),
    buildColumn("Fault GiB/day", ({ totals }) => formatGib(totals.fix.gibPerDay)),
    buildColumn("Logs read", ({ logBytes }) => formatBytes(logBytes)),
    buildColumn("Events", ({ events }) => formatCount(events)),
    { title: "Owner", cell: ({ owner }) => owner },
  ];
}

export function buildCostColumns({ pricePerGib, grouping }: Savings): Column<PatternCost>[] {
  const cost: Column<PatternCost> = {
    title: "Cost/month",
    style: "number",
    cell: ({ costPerMonth }) => formatMoney(costPerMonth!),
  };
  return [
    { title: "GiB/day", style: "number", cell: ({ gibPerDay }) => formatGib(gibPerDay) },
    ...(pricePerGib === null ? [] : [cost]),
    { title: "Records/day", style: "number", cell: ({ countPerDay }) => formatCount(countPerDay) },
    {
      title: "Time range",
      style: "number",
      cell: ({ window }) => formatSeconds((window.end - window.start) / 1000),
    },
    { title: "Verdict", cell: ({ verdict }) => (verdict ? VERDICT_LABELS[verdict] : "") },
    ...(grouping ? [{ title: "Owner", cell: ({ owner = "" }: PatternCost) => owner }] : []),
    { title: "Emitter", cell: formatEmitter },
    { title: "Pattern", style: "code", cell: ({ template }) => template },
  ];
}

export function describeSavings(savings: Savings, top: number): Document {
  const totals = Object.entries(savings.totals) as [keyof Savings["totals"], Cost][];
  const { name, grouping, owners = [] } = savings;
  const groupingProblem = describeGroupingProblem(savings);
  return {
    title: `kubehush savings: ${name}${grouping?.owner === undefined ? "" : `, for ${grouping.owner}`}`,
    blocks: [
      { prose: describeBasis(savings), status: "muted" },
      ...buildExportNotes(savings),
      ...(groupingProblem ? [{ prose: groupingProblem, status: "warning" } as const] : []),
      ...buildIncompleteNotice(
        "The figures are too low, because part of the input could not be read",
        savings.problems,
      ),
      {
        list: [
          ...totals.map(([part, cost]) => `${TOTAL_LABELS[part]}: ${describeCost(cost)}.`),
          ...describeNotProjected(savings),
        ],
      },
      ...buildTableSection(`Owners by ${grouping?.by}`, buildOwnerColumns(savings), owners, top),
      ...buildTableSection("Largest patterns", buildCostColumns(savings), savings.patterns, top),
    ],
  };
}

/** With a grouping, `owner` is the first column, and each owner's rows are adjacent. */
export function renderSavingsCsv({ patterns, grouping }: Savings): string[] {
  const rows = patterns
    .toSorted((a, b) => compareText(a.owner ?? "", b.owner ?? ""))
    .map(({ window, ...pattern }) => ({
      ...pattern,
      from: new Date(window.start).toISOString(),
      to: new Date(window.end).toISOString(),
    }));
  const columns = [
    ...(grouping ? ["owner"] : []),
    "id",
    "namespace",
    "workload",
    "container",
    "template",
    "verdict",
    "gibPerDay",
    "costPerMonth",
    "countPerDay",
    "from",
    "to",
  ];
  return [toCsv(rows, columns)];
}
