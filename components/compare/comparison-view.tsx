import type { Comparison, PatternChange } from "@/lib/compare/compare";
import {
  CHANGE_COLUMNS,
  FINDING_HEADINGS,
  OVERLAP_NOTE,
  PATTERN_HEADINGS,
  UNCOLLECTED_COLUMNS,
  describeSide,
} from "@/lib/compare/describe";
import { API_CHANGES_HEADING, API_CHANGE_COLUMNS, summarizeApiComparison } from "@/lib/compare/describe-api";
import { CALL_SITES_HEADING, CALL_SITE_CHANGE_COLUMNS } from "@/lib/compare/describe-call-sites";
import type { FindingChange } from "@/lib/compare/finding-changes";
import type { BeforeAfter } from "@/lib/compare/pairing";
import { formatCount, formatEmitter, formatPlural } from "@/lib/core/format";
import { describeAffectedWorkloads, describeVolume } from "@/lib/export/document/report-text";
import { describePattern } from "@/lib/export/report/tables";
import { Activity, Check, Equal, Layers, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { SubjectLink } from "../export/subject-link";
import { ExpandableTableCard } from "../query/expandable-table-card";
import { type Params } from "../query/params";
import { paths } from "../query/paths";
import { Badge } from "../ui/badge";
import { Card } from "../ui/card";
import { EstimateNote } from "../ui/estimate-note";
import { EmptyState, Notice } from "../ui/notice";
import { Stats } from "../ui/stats";
import { type Column, toTableColumns } from "../ui/table";
import { VerdictBadge } from "../verdict/verdict-badge";

const DEFAULT_ROW_LIMIT = 10;
const MAX_ROWS = 1000;

interface Props {
  comparison: Comparison;
  analysisIds: BeforeAfter<string>;
  params: Params;
}

export function ComparisonView({ comparison, analysisIds, params }: Props): ReactNode {
  const { findings, patterns, notCollected, unchanged, overlaps, complete, apiLoad } = comparison;
  const apiChanges = apiLoad?.changes ?? [];
  const filterFindings = (change: string): FindingChange[] => findings.filter((row) => row.change === change);
  const filterPatterns = (change: string): PatternChange[] => patterns.filter((row) => row.change === change);

  const findingColumns: Column<FindingChange>[] = [
    {
      title: "Verdict",
      className: "min-w-36",
      cell: ({ change, finding }) =>
        change === "fixed" ? (
          <Badge variant="quiet">
            <Check aria-hidden /> Fixed
          </Badge>
        ) : (
          <VerdictBadge verdict={finding.verdict} />
        ),
    },
    {
      title: "Finding",
      isMain: true,
      cell: ({ side, finding }) => (
        <SubjectLink
          href={paths.finding(analysisIds[side], finding.id)}
          text={finding.title}
          note={`${describeAffectedWorkloads(finding)} · ${describeVolume(finding)}`}
        />
      ),
    },
  ];
  const patternColumns: Column<PatternChange>[] = [
    {
      title: "Pattern",
      isMain: true,
      cell: (row) => {
        const side = row.after.count > 0 ? "after" : "before";
        return (
          <SubjectLink
            href={paths.pattern(analysisIds[side], row[side].patternIds[0]!)}
            text={describePattern(row)}
            note={formatEmitter(row)}
            isCode
          />
        );
      },
    },
    ...toTableColumns(CHANGE_COLUMNS, ["Emitter", "Pattern"]),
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
  const { remains, ...findingHeadings } = FINDING_HEADINGS;
  return (
    <>
      <p className="text-muted wrap-anywhere">
        Before: {describeSide(comparison, "before")}
        <br />
        After: {describeSide(comparison, "after")}
      </p>
      {overlaps && <Notice icon={Layers}>{OVERLAP_NOTE}</Notice>}
      <EstimateNote result={comparison} />
      {!complete && (
        <Notice icon={TriangleAlert}>
          An input is incomplete. Patterns and findings that may be in the unread part are not reported as
          gone or fixed.
        </Notice>
      )}
      <Stats
        items={[
          ...["fixed", "introduced"].map((change) => ({
            label: `Findings ${change}`,
            value: formatCount(filterFindings(change).length),
          })),
          ...["gone", "new", "louder", "quieter"].map((change) => ({
            label: `Patterns ${change}`,
            value: formatCount(filterPatterns(change).length),
          })),
        ]}
      />
      {complete &&
        patterns.length + apiChanges.length === 0 &&
        findings.length === filterFindings("remains").length && (
          <Card>
            <EmptyState
              icon={Equal}
              title="Nothing changed"
              hint={`${formatPlural(unchanged, "pattern has", "patterns have")} about the same rate as before.`}
            />
          </Card>
        )}
      {Object.entries(findingHeadings).map(([change, title]) =>
        renderSection(title, findingColumns, filterFindings(change)),
      )}
      {Object.entries(PATTERN_HEADINGS).map(([change, title]) =>
        renderSection(title, patternColumns, filterPatterns(change)),
      )}
      {renderSection(CALL_SITES_HEADING, toTableColumns(CALL_SITE_CHANGE_COLUMNS), comparison.callSites)}
      {apiLoad && <Notice icon={Activity}>{summarizeApiComparison(apiLoad)}</Notice>}
      {renderSection(API_CHANGES_HEADING, toTableColumns(API_CHANGE_COLUMNS), apiChanges)}
      {renderSection("Not collected", toTableColumns(UNCOLLECTED_COLUMNS), notCollected)}
      {renderSection(remains, findingColumns, filterFindings("remains"), 3)}
    </>
  );
}
