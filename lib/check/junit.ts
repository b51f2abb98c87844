import { formatEmitter, sanitizeText } from "../core/format";
import { type SafeHtml, html as xml } from "../export/document/safe-html";
import type { CheckResult, Violation } from "./check-result";
import { BUDGET_SCOPES } from "./config";
import { describeViolation, explainUnmatchedBudget, formatBudgetName } from "./messages";

interface TestCase {
  group: string;
  name: string;
  result?: { tag: "failure" | "error" | "skipped"; message: string };
}

const MAX_NAME_LENGTH = 200;

/**
 * Renders one test case for each violation, and a passing one for each scope without a failure. Names contain no
 * counts, so they are stable across runs.
 */
export function renderJunit({
  name,
  problems,
  violations,
  baseline,
  unmatchedBudgets,
}: CheckResult): string[] {
  const problemText = problems.map(({ path, reason }) => `${path}: ${reason}`).join("; ");
  const groups = [...BUDGET_SCOPES.filter((per) => per !== "regression" || baseline !== null), "finding"];
  if (violations.some(({ per }) => per === "caller")) groups.push("caller");
  const cases: TestCase[] = [
    {
      group: "input",
      name: "the input is complete",
      ...(problems.length > 0 && { result: { tag: "error", message: problemText } }),
    },
    ...groups.flatMap((group) => {
      const matching = violations.filter(({ per }) => per === group);
      const hasFailed = matching.some(({ outcome }) => outcome === "failed" || outcome === "undecided");
      return [
        ...(hasFailed ? [] : [{ group, name: `no ${group} fails the gate` }]),
        ...matching.map(toTestCase),
      ];
    }),
    ...unmatchedBudgets.map((budget): TestCase => ({
      group: "budget",
      name: formatBudgetName(budget),
      result: { tag: "skipped", message: `matches nothing: ${explainUnmatchedBudget(budget)}` },
    })),
  ];
  const countCases = (tag: string): number => cases.filter(({ result }) => result?.tag === tag).length;
  const totals = xml`tests="${cases.length}" failures="${countCases("failure")}" errors="${countCases("error")}" skipped="${countCases("skipped")}"`;
  return [
    xml`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="kubehush check" ${totals}>
  <testsuite name="${sanitizeXmlText(name)}" ${totals}>
${cases.map(renderCase)}  </testsuite>
</testsuites>
`.source,
  ];
}

function toTestCase(violation: Violation): TestCase {
  const { per, outcome, subject } = violation;
  const isAggregate = per === "workload" || per === "namespace";
  const name = isAggregate
    ? formatEmitter(violation)
    : `${formatEmitter(violation)}: ${subject.slice(0, MAX_NAME_LENGTH)}`;
  const message = describeViolation(violation);
  const result: TestCase["result"] =
    outcome === "failed"
      ? { tag: "failure", message }
      : { tag: outcome === "undecided" ? "error" : "skipped", message: `${outcome}: ${message}` };
  return { group: per, name, result };
}

function renderCase({ group, name, result }: TestCase): SafeHtml {
  const message = sanitizeXmlText(result?.message ?? "");
  const inner = result && xml`<${result.tag} message="${message}">${message}</${result.tag}>`;
  return xml`    <testcase classname="kubehush.${group}" name="${sanitizeXmlText(name)}">${inner}</testcase>\n`;
}

/** Removes or replaces the characters that XML cannot represent, even as character references. */
function sanitizeXmlText(text: string): string {
  return sanitizeText(text.toWellFormed()).replace(/[\ufffe\uffff]/g, "");
}
