import { expect, test } from "vitest";
import { analyzeScenarios } from "../../../test/gathers";
import { emitLogs, repeatTimes } from "../../../test/scenarios";
import type { Report } from "../../analysis/report";
import type { Finding } from "../../diagnose/model/finding";
import { formatReportHeadline } from "../document/action-text";
import { type ExportOptions, prepareExport } from "./exported-report";
import { EXPORTERS } from "./exporters";
import type { TextSection } from "./names";
import { renderText } from "./text";

const report = await analyzeScenarios(
  emitLogs(5, "E db.go:5] dial tcp 192.0.2.7:5432: connect: connection refused"),
  emitLogs(repeatTimes(3), "E a.go:1] checksum differs", { workload: "ledger" }),
);
const fault = report.findings.find(({ verdict }) => verdict === "fix")!;
const createFindings = (name: string, length: number, fields: Partial<Finding>): Finding[] =>
  Array.from({ length }, (_, index) => ({
    ...fault,
    id: `${name}${index}`,
    title: `${name} ${index}`,
    ...fields,
  }));
const busyReport = {
  ...report,
  findings: [
    ...createFindings("fault", 30, { fix: "Set `a. B` to 1. Then restart it." }),
    ...createFindings("undecided", 30, { verdict: "review" }),
    ...createFindings("harmless", 30, { verdict: "quiet" }),
    ...createFindings("past", 30, { active: false }),
  ],
};

function render(
  input: Report,
  format: "text" | "md" | "html",
  options: ExportOptions = {},
  expand?: TextSection[],
) {
  const exported = prepareExport(input, options);
  const chunks =
    format === "text"
      ? renderText(exported, { columns: 120, color: false }, expand)
      : EXPORTERS[format].render(exported);
  return [...chunks].join("");
}

test.each([
  ["a healthy cluster", {}, "No faults found."],
  ["an ended fault", { findings: [{ ...fault, active: false }] }, "No active faults found."],
  [
    "a decision and a rollout",
    {
      findings: [
        { ...fault, verdict: "review" },
        { ...fault, verdict: "review", during: "rollout" },
      ],
    },
    "No faults found. 1 finding needs a decision.",
  ],
  ["a fault", { findings: [fault] }, "1 fault is still active."],
  ["an incomplete input", { complete: false }, "The input is incomplete, so it cannot rule out a fault."],
  [
    "a few lines",
    { totals: { ...report.totals, podLines: 9 } },
    "The input is too small to rule out a fault.",
  ],
  ["one minute", { window: { start: 0, end: 60_000 } }, "The time range is too short to rule out a fault."],
  ["a filter", { filter: { verdict: ["quiet"] } }, "No active fault matches the filter."],
])("the headline of %s", (_name, fields: object, expected) => {
  expect(formatReportHeadline({ ...report, findings: [], ...fields })).toBe(expected);
});

test("the terminal's first screen has at most 42 lines, and counts what it omits", () => {
  const text = render(busyReport, "text");
  expect(text.trimEnd().split("\n").length).toBeLessThanOrEqual(42);
  expect(text).toContain("    Set `a. B` to 1.\n  And 24 more");
  expect(text).not.toMatch(/past 0|harmless 5|checksum/);
});

test.each([
  ["actions", "undecided 29"],
  ["history", "past 29"],
  ["routine", "harmless 29"],
  ["errors", "checksum differs"],
] as const)("--expand %s prints that section, whatever --top is", (section, expected) => {
  expect(render(busyReport, "text", { top: 0 }, [section])).toContain(expected);
});

test.each(["md", "html"] as const)("%s opens with the actions, and has every section's rows", (format) => {
  expect(render(busyReport, format, { top: 0 })).toMatch(
    /Fix[^]*fault 0[^]*Decide[^]*undecided 0[^]*Quiet[^]*saves [^]*History[^]*Other errors[^]*1 repeating pattern[^]*checksum differs/,
  );
});

test.each(["text", "md", "html"] as const)(
  "%s shows a pattern's explanation, and who reports and acts",
  (format) => {
    const explanation = {
      id: "a.b",
      class: "fault",
      text: "The port is closed.",
      link: "https://docs.example/a",
    };
    const emitter = { namespace: "", workload: "kubelet" };
    const text = render(
      {
        ...report,
        findings: [{ ...fault, actor: "vendor", emitter }],
        patterns: report.patterns.map((pattern) => ({ ...pattern, explanation })),
      },
      format,
    ).replace(/\s+/g, " ");
    expect(text).toMatch(/The port is closed\..{1,12}https:\/\/docs\.example\/a/);
    expect(text).toMatch(/reported by kubelet · for the component.{1,5}s vendor/);
  },
);
