import { ShieldAlert, ShieldCheck, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { AllowanceState } from "@/lib/check/allowances";
import type { CheckResult, Violation } from "@/lib/check/check-result";
import {
  UNMATCHED_BUDGETS_HEADING,
  VIOLATION_HEADINGS,
  describeViolation,
  explainUnmatchedBudget,
  formatBudgetName,
  summarizeCheck,
} from "@/lib/check/messages";
import { formatCount, formatEmitter } from "@/lib/core/format";
import { SubjectLink } from "../export/subject-link";
import { paths } from "../query/paths";
import { Badge } from "../ui/badge";
import { Card } from "../ui/card";
import { EstimateNote } from "../ui/estimate-note";
import { Notice } from "../ui/notice";
import { ROW_STYLE } from "../ui/row-link";
import { CellNote, type Column, Table } from "../ui/table";

const MAX_ROWS = 100;
const MAX_PROBLEMS = 10;

const ALLOWANCE_COLUMNS: Column<AllowanceState>[] = [
  {
    title: "Allowance",
    isMain: true,
    cell: ({ name, reason, link }) => (
      <>
        <a href={link} rel="noreferrer" className="text-accent font-medium underline underline-offset-4">
          {name}
        </a>
        <CellNote>{reason}</CellNote>
      </>
    ),
  },
  { title: "Expires", numeric: true, cell: ({ expires }) => expires },
  {
    title: "Status",
    cell: ({ status }) => (
      <Badge variant={status === "in force" ? "quiet" : status === "unused" ? "neutral" : "fix"}>
        {status}
      </Badge>
    ),
  },
];

export function CheckView({
  analysisId,
  result,
  action,
}: {
  analysisId: string;
  result: CheckResult;
  action: ReactNode;
}): ReactNode {
  const { outcome, problems, violations, allowances, unmatchedBudgets, notCollected } = result;
  function getViolationHref({
    per,
    patternIds: [patternId],
    finding,
    namespace,
    workload,
  }: Violation): string {
    if (patternId) return paths.pattern(analysisId, patternId);
    if (per === "caller") return paths.apiLoad(analysisId, { search: workload });
    if (per === "finding") return paths.finding(analysisId, finding!);
    return paths.patterns(analysisId, { namespace, workload: per === "workload" ? workload : undefined });
  }
  return (
    <>
      <div className="border-line bg-card flex flex-wrap items-center gap-3 rounded-xl border px-5 py-4">
        {outcome === "passed" ? (
          <ShieldCheck aria-hidden className="text-quiet size-6" />
        ) : (
          <ShieldAlert aria-hidden className="text-fix size-6" />
        )}
        <p role="status" className="min-w-40 flex-1 text-base font-semibold">
          {summarizeCheck(result)}
        </p>
        {action}
      </div>
      <EstimateNote result={result} />
      {problems.length > 0 && (
        <Notice icon={TriangleAlert}>
          <p className="font-medium">Not read</p>
          <ul className="wrap-anywhere">
            {problems.slice(0, MAX_PROBLEMS).map(({ path, reason }, index) => (
              <li key={index}>
                <code className="text-xs">{path}</code>: {reason}
              </li>
            ))}
            {problems.length > MAX_PROBLEMS && (
              <li>And {formatCount(problems.length - MAX_PROBLEMS)} more.</li>
            )}
          </ul>
        </Notice>
      )}
      {unmatchedBudgets.length > 0 && (
        <Notice icon={TriangleAlert}>
          <p className="font-medium">{UNMATCHED_BUDGETS_HEADING}</p>
          <ul>
            {unmatchedBudgets.map((budget, index) => (
              <li key={index}>
                {formatBudgetName(budget)}: {explainUnmatchedBudget(budget)}.
              </li>
            ))}
          </ul>
        </Notice>
      )}
      {notCollected.length > 0 && (
        <Notice icon={TriangleAlert}>
          In the baseline, but not collected now: {notCollected.join(", ")}.
        </Notice>
      )}
      {Object.entries(VIOLATION_HEADINGS).map(([sectionOutcome, title]) => {
        const sectionViolations = violations.filter((violation) => violation.outcome === sectionOutcome);
        const truncationNote = sectionViolations.length > MAX_ROWS && (
          <span className="text-muted">
            The first {MAX_ROWS} of {formatCount(sectionViolations.length)}
          </span>
        );
        return (
          sectionViolations.length > 0 && (
            <Card key={sectionOutcome} title={title} action={truncationNote} flush>
              <ol>
                {sectionViolations.slice(0, MAX_ROWS).map((violation, index) => (
                  <li key={index} className={`${ROW_STYLE} space-y-1 px-5 py-3 first:border-t-0`}>
                    <SubjectLink
                      href={getViolationHref(violation)}
                      text={violation.subject}
                      note={formatEmitter(violation)}
                      isCode={violation.per !== "finding"}
                    />
                    <p className="text-[13px] wrap-anywhere">{describeViolation(violation)}.</p>
                  </li>
                ))}
              </ol>
            </Card>
          )
        );
      })}
      {allowances.length > 0 && (
        <Card title="Allowances" flush>
          <Table
            label="Table: allowances"
            columns={ALLOWANCE_COLUMNS}
            rows={allowances}
            getRowKey={({ name }) => name}
          />
        </Card>
      )}
    </>
  );
}
