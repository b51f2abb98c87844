import { formatEmitter } from "@/lib/core/format";
import { describePattern } from "@/lib/export/report/tables";
import { SHARE_COLUMN, describeRun, formatPeakRate, formatRunNumber } from "@/lib/trend/describe";
import type { FindingHistory, PatternHistory, RunHistory, Trend, TrendRun } from "@/lib/trend/trend";
import { SearchX, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { SubjectLink } from "../export/subject-link";
import { ExpandableTableCard } from "../query/expandable-table-card";
import { type Params } from "../query/params";
import { paths } from "../query/paths";
import { Card, CardLink } from "../ui/card";
import { EstimateNote } from "../ui/estimate-note";
import { EmptyState, Notice } from "../ui/notice";
import { CellNote, type Column, toTableColumns } from "../ui/table";
import { VerdictBadge } from "../verdict/verdict-badge";
import { RunBars, RunLegend } from "./run-bars";

const DEFAULT_ROW_LIMIT = 15;
const MAX_ROWS = 500;

interface Props {
  trend: Trend;
  /** Parallel to `trend.runs`. */
  analysisIds: string[];
  params: Params;
}

type PathBuilder = (analysisId: string, id: string) => string;

export function TrendView({ trend, analysisIds, params }: Props): ReactNode {
  const { runs, findings, patterns, complete } = trend;

  /** Links to the last run that reports the row. */
  function getLastHref({ results }: RunHistory, buildPath: PathBuilder): string {
    const runIndex = results.findLastIndex(({ id }) => id);
    return buildPath(analysisIds[runIndex]!, results[runIndex]!.id!);
  }

  function renderRun(runIndex: number): ReactNode {
    const { name, cluster } = runs[runIndex]!;
    return (
      <div className="max-w-40">
        <span title={name} className="block truncate">
          {formatRunNumber(runIndex)} {name}
        </span>
        <CellNote>{cluster.version}</CellNote>
      </div>
    );
  }

  const listHistoryColumns = (buildPath: PathBuilder): Column<RunHistory>[] => [
    {
      title: "Rate by run",
      cell: (history) => (
        <RunBars
          history={history}
          runs={runs}
          getHref={(runIndex, id) => buildPath(analysisIds[runIndex]!, id)}
        />
      ),
    },
    { title: "Peak", numeric: true, minBreakpoint: "sm", cell: formatPeakRate },
    ...toTableColumns([SHARE_COLUMN]),
    { title: "First run", minBreakpoint: "md", cell: ({ firstRunIndex }) => renderRun(firstRunIndex) },
    { title: "Last run", minBreakpoint: "md", cell: ({ lastRunIndex }) => renderRun(lastRunIndex) },
  ];
  const findingColumns: Column<FindingHistory>[] = [
    { title: "Verdict", className: "min-w-36", cell: ({ verdict }) => <VerdictBadge verdict={verdict} /> },
    {
      title: "Finding",
      isMain: true,
      cell: (row) => (
        <SubjectLink href={getLastHref(row, paths.finding)} text={row.title} note={formatEmitter(row)} />
      ),
    },
    ...listHistoryColumns(paths.finding),
  ];
  const patternColumns: Column<PatternHistory>[] = [
    {
      title: "Pattern",
      isMain: true,
      cell: (row) => (
        <SubjectLink
          href={getLastHref(row, paths.pattern)}
          text={describePattern(row)}
          note={formatEmitter(row)}
          isCode
        />
      ),
    },
    ...listHistoryColumns(paths.pattern),
  ];
  const runColumns: Column<[number, TrendRun]>[] = [
    { title: "Run", numeric: true, cell: ([runIndex]) => formatRunNumber(runIndex) },
    {
      title: "Analysis",
      isMain: true,
      cell: ([runIndex, run]) => (
        <SubjectLink href={paths.overview(analysisIds[runIndex]!)} text={run.name} note={describeRun(run)} />
      ),
    },
    {
      title: "Comparison",
      isTitleHidden: true,
      cell: ([runIndex]) =>
        runIndex > 0 && (
          <CardLink href={paths.compare(analysisIds[runIndex]!, { with: analysisIds[runIndex - 1] })}>
            Compare with {formatRunNumber(runIndex - 1)}
          </CardLink>
        ),
    },
  ];

  function renderSection<Row>(
    title: string,
    columns: Column<Row>[],
    rows: Row[],
    rowLimit = DEFAULT_ROW_LIMIT,
  ): ReactNode {
    return (
      <ExpandableTableCard
        key={title}
        {...{ title, columns, rows, rowLimit, params }}
        expandedRowLimit={MAX_ROWS}
      />
    );
  }
  return (
    <>
      <EstimateNote result={trend} />
      {!complete && (
        <Notice icon={TriangleAlert}>
          A run is incomplete. Patterns and findings that may be in the unread part are not reported as
          absent.
        </Notice>
      )}
      {findings.length + patterns.length > 0 ? (
        <RunLegend />
      ) : (
        <Card>
          <EmptyState icon={SearchX} title="No finding or pattern matches in any run" />
        </Card>
      )}
      {renderSection("Findings", findingColumns, findings)}
      {renderSection("Top patterns", patternColumns, patterns)}
      {renderSection("Runs", runColumns, [...runs.entries()], runs.length)}
    </>
  );
}
