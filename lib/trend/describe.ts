import { formatCount, formatEmitter, formatPlural, formatRate } from "../core/format";
import { type Column, type Document, buildTable, buildTableSection } from "../export/document/document";
import { VERDICT_LABELS, describeCapture } from "../export/document/report-text";
import { toCsv } from "../export/report/csv";
import { buildExportNotes, buildIncompleteNotice } from "../export/report/preamble";
import { describePattern } from "../export/report/tables";
import {
  type FindingHistory,
  type PatternHistory,
  type RunHistory,
  type RunResult,
  type RunStatus,
  type Trend,
  type TrendRun,
  getPeakRate,
} from "./trend";

/** With more runs, a table has a bar per run instead of a column. */
const MAX_RATE_COLUMNS = 6;
const BARS = "▁▂▃▄▅▆▇█";
const STATUS_SYMBOLS: Record<Exclude<RunStatus, "present">, string> = {
  absent: "0",
  "not collected": "-",
  undecided: "?",
};
export const STATUS_LABELS: Record<RunStatus, string> = {
  present: "present",
  absent: "absent",
  "not collected": "not collected",
  undecided: "insufficient data",
};

const CSV_COLUMNS = [
  ...["type", "rule", "verdict", "title", "kind", "namespace", "workload", "container", "reason", "template"],
  ...["runCount", "runShare", "firstRun", "lastRun"],
  ...["runIndex", "run", "clusterVersion", "status", "id", "count", "ratePerMinute"],
];

export const SHARE_COLUMN: Column<RunHistory> = {
  title: "Runs",
  style: "number",
  cell: ({ runCount, decidedRunCount, runShare }) =>
    `${runCount}/${decidedRunCount} (${Math.round(100 * runShare)}%)`,
};

export function formatRunNumber(runIndex: number): string {
  return `#${runIndex + 1}`;
}

export function describeRun(run: TrendRun): string {
  return [
    describeCapture(run),
    run.overlaps && "counted from the end of the previous run",
    !run.complete && "incomplete",
  ]
    .filter(Boolean)
    .join(" · ");
}

/** Returns the rate of a result with status `present`, or its count if it has no timestamps. */
export function describeRate({ count, ratePerMinute }: RunResult): string {
  if (count === null) return STATUS_LABELS.present;
  return ratePerMinute === null ? formatPlural(count, "record") : formatRate(ratePerMinute);
}

/** Returns the rate of `result` as a fraction of the peak rate of `history`; 1 if it has no rate. */
export function getRelativeRate({ ratePerMinute }: RunResult, history: RunHistory): number {
  return ratePerMinute ? Math.min(1, ratePerMinute / getPeakRate(history)) : 1;
}

export function describeTrend(trend: Trend, top: number): Document {
  const { runs, findings, patterns } = trend;
  const historyColumns = listHistoryColumns(runs.length);
  const findingColumns: Column<FindingHistory>[] = [
    { title: "Verdict", cell: ({ verdict }) => VERDICT_LABELS[verdict] },
    ...historyColumns,
    { title: "Where", cell: formatEmitter },
    { title: "Finding", cell: ({ title }) => title },
  ];
  const patternColumns: Column<PatternHistory>[] = [
    ...historyColumns,
    { title: "Emitter", cell: formatEmitter },
    { title: "Pattern", style: "code", cell: describePattern },
  ];
  const runColumns: Column<[number, TrendRun]>[] = [
    { title: "Run", style: "number", cell: ([index]) => formatRunNumber(index) },
    { title: "Name", cell: ([, { name }]) => name },
    { title: "Cluster and time range", cell: ([, run]) => describeRun(run) },
  ];
  const legend = (Object.keys(STATUS_SYMBOLS) as (keyof typeof STATUS_SYMBOLS)[])
    .map((status) => `\`${STATUS_SYMBOLS[status]}\` ${STATUS_LABELS[status]}`)
    .join(", ");
  return {
    title: "kubehush trend",
    blocks: [
      { table: buildTable(runColumns, [...runs.entries()]) },
      ...buildExportNotes(trend),
      ...buildIncompleteNotice(
        "Patterns and findings that the unreadable part may contain are not reported as absent",
        runs.flatMap(({ problems }) => problems),
      ),
      {
        prose: `${formatPlural(findings.length, "finding")} and ${formatCount(patterns.length)} top patterns in ${formatPlural(runs.length, "run")}.`,
      },
      { prose: `${legend}. The share of runs omits the last two.`, status: "muted" },
      ...buildTableSection("Findings", findingColumns, findings, top),
      ...buildTableSection("Top patterns", patternColumns, patterns, top),
    ],
  };
}

/** One row for each finding or pattern in each run. */
export function renderTrendCsv({ runs, findings, patterns }: Trend): string[] {
  const listRows = (type: string, histories: RunHistory[]): object[] =>
    histories.flatMap(({ results, ...history }) =>
      results.map((result, runIndex) => {
        const { name, cluster } = runs[runIndex]!;
        return { type, ...history, runIndex, run: name, clusterVersion: cluster.version, ...result };
      }),
    );
  return [toCsv([...listRows("finding", findings), ...listRows("pattern", patterns)], CSV_COLUMNS)];
}

function listHistoryColumns(runCount: number): Column<RunHistory>[] {
  const createRateColumn = (runIndex: number): Column<RunHistory> => ({
    title: formatRunNumber(runIndex),
    style: "number",
    cell: ({ results }) => formatResult(results[runIndex]!, describeRate),
  });
  const rateColumns: Column<RunHistory>[] =
    runCount <= MAX_RATE_COLUMNS
      ? Array.from({ length: runCount }, (_, runIndex) => createRateColumn(runIndex))
      : [
          { title: "By run", style: "number", cell: formatBars },
          { title: "Peak", style: "number", cell: formatPeakRate },
          createRateColumn(runCount - 1),
        ];
  return [
    SHARE_COLUMN,
    { title: "First", style: "number", cell: ({ firstRunIndex }) => formatRunNumber(firstRunIndex) },
    { title: "Last", style: "number", cell: ({ lastRunIndex }) => formatRunNumber(lastRunIndex) },
    ...rateColumns,
  ];
}

export function formatPeakRate(history: RunHistory): string {
  const peakRate = getPeakRate(history);
  return peakRate > 0 ? formatRate(peakRate) : "";
}

function formatBars(history: RunHistory): string {
  const formatBar = (result: RunResult): string =>
    BARS[Math.ceil(getRelativeRate(result, history) * BARS.length) - 1]!;
  return history.results.map((result) => formatResult(result, formatBar)).join("");
}

function formatResult(result: RunResult, formatPresent: (result: RunResult) => string): string {
  return result.status === "present" ? formatPresent(result) : STATUS_SYMBOLS[result.status];
}
