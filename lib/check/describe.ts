import { formatEmitter } from "../core/format";
import { formatCodeList } from "../diagnose/text/phrases";
import { type Block, type Column, type Document, buildTableSection } from "../export/document/document";
import { buildExportNotes, buildIncompleteNotice } from "../export/report/preamble";
import { formatSourceLine } from "../mine/patterns/source-location";
import type { AllowanceState } from "./allowances";
import type { CheckResult, Violation } from "./check-result";
import {
  UNMATCHED_BUDGETS_HEADING,
  VIOLATION_HEADINGS,
  describeViolation,
  explainUnmatchedBudget,
  formatBudgetName,
  summarizeCheck,
} from "./messages";
import type { UnmatchedBudget } from "./unmatched-budgets";

const ALLOWANCE_COLUMNS: Column<AllowanceState>[] = [
  { title: "Name", cell: ({ name }) => name },
  { title: "Status", cell: ({ status }) => status },
  { title: "Expires", cell: ({ expires }) => expires },
  { title: "Reason", cell: ({ reason }) => reason },
  { title: "Link", style: "code", cell: ({ link }) => link },
];

const UNMATCHED_BUDGET_COLUMNS: Column<UnmatchedBudget>[] = [
  { title: "Budget", cell: formatBudgetName },
  { title: "Reason", cell: explainUnmatchedBudget },
];

const MISSING_COLUMNS: Column<string>[] = [{ title: "Workload", cell: String }];

function describeLocations({ sourceLocations }: Violation): string {
  return sourceLocations ? ` Source: ${formatCodeList(sourceLocations.map(formatSourceLine))}.` : "";
}

export function describeCheck(result: CheckResult, top: number): Document {
  const { name, baseline, outcome, problems, violations, allowances, notCollected } = result;
  const formatViolationItem = (violation: Violation): string =>
    `${formatEmitter(violation)}: ${violation.per === "finding" ? violation.subject : `\`${violation.subject.slice(0, 200).replaceAll("`", "'")}\``}: ${describeViolation(violation)}.${describeLocations(violation)}`;
  const violationBlocks = Object.entries(VIOLATION_HEADINGS).flatMap(([sectionOutcome, heading]): Block[] => {
    const matching = violations.filter((violation) => violation.outcome === sectionOutcome);
    const list = matching.slice(0, top).map(formatViolationItem);
    if (matching.length > top) list.push(`And ${matching.length - top} more.`);
    return matching.length > 0 ? [{ heading }, { list }] : [];
  });
  return {
    title: `kubehush check: ${name}${baseline === null ? "" : `, against ${baseline}`}`,
    blocks: [
      { prose: summarizeCheck(result), status: outcome === "passed" ? "good" : "bad" },
      ...buildExportNotes(result),
      ...buildIncompleteNotice("The unreadable part of the input may contain a flood", problems),
      ...violationBlocks,
      ...buildTableSection(UNMATCHED_BUDGETS_HEADING, UNMATCHED_BUDGET_COLUMNS, result.unmatchedBudgets),
      ...buildTableSection("Allowances", ALLOWANCE_COLUMNS, allowances),
      ...buildTableSection("In the baseline, but not collected now", MISSING_COLUMNS, notCollected, top),
    ],
  };
}
