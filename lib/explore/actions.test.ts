import { expect, test } from "vitest";
import { analyzeFiles, buildGatherFiles } from "../../test/gathers";
import { createPatternTriage, queryView } from "../../test/query-view";
import { emitLogs, repeatTimes } from "../../test/scenarios";
import type { Finding } from "../diagnose/model/finding";
import { selectActions } from "./actions";
import { applyRoutineMarks } from "./routine/apply-marks";
import { MARKED_ROUTINE } from "./routine/eligibility";
import { patternsView } from "./views/patterns";

const analysis = await analyzeFiles(
  buildGatherFiles(
    emitLogs(5, "E db.go:5] dial tcp 192.0.2.7:5432: connect: connection refused", { workload: "cart" }),
    emitLogs(5, "I rates.go:10] refreshed exchange rates", { workload: "rates" }),
    emitLogs(repeatTimes(3), "E a.go:1] checksum differs", { workload: "repeated", namespace: "bank" }),
    emitLogs(repeatTimes(1), "E a.go:1] checksum differs", { workload: "single" }),
    emitLogs(repeatTimes(2), "I reflector.go:530] Watch close - *v1.Pod total 7 items received", {
      workload: "informer",
    }),
    ...[2, 3, 4, 5, 6, 7, 8].map((seconds) =>
      emitLogs(seconds, "I leaderelection.go:209] successfully renewed lease shop/lock", {
        workload: `lease${seconds}`,
      }),
    ),
  ),
);
const getPattern = (name: string) => analysis.report.patterns.find(({ workload }) => workload === name)!;
const listWorkloads = (items: { workload: string }[]) => items.map(({ workload }) => workload);

/** Builds the finding of one workload, so that these tests do not depend on the rules. */
function createFinding(workload: string, fields: Partial<Finding>): Finding {
  const { id, bytes, count } = getPattern(workload);
  const volume = { patternIds: [id], logBytes: bytes, logRecords: count };
  return { ...analysis.report.findings[0]!, id: workload, workload, active: true, ...volume, ...fields };
}

const FAULT = createFinding("cart", { verdict: "fix" });
const report = {
  ...analysis.report,
  findings: [
    FAULT,
    createFinding("rates", { verdict: "review", rule: MARKED_ROUTINE.id }),
    ...[8, 7, 6, 5, 4, 3, 2].map((seconds) => createFinding(`lease${seconds}`, { verdict: "quiet" })),
  ],
};

test("lists faults, decisions and the five largest savings, and counts the rest", () => {
  const { actions, sectionPatterns } = selectActions(report);
  expect([actions.fix, actions.decide, actions.quiet, actions.routineFindings].map(listWorkloads)).toEqual([
    ["cart"],
    ["rates"],
    ["lease2", "lease3", "lease4", "lease5", "lease6"],
    ["lease7", "lease8"],
  ]);
  expect(actions.quiet[0]!.saving.logShare).toBeCloseTo(getPattern("lease2").share);
  expect(actions.totalSaving.logBytes).toBe(
    report.findings.slice(2).reduce((sum, { logBytes }) => sum + logBytes, 0),
  );
  expect(listWorkloads(sectionPatterns.routine)).toEqual(["informer"]);
  expect(listWorkloads(sectionPatterns.errors)).toEqual(["repeated"]);
});

test("a saving below 0.1% is routine chatter", () => {
  const { actions } = selectActions({
    ...report,
    findings: [createFinding("informer", { verdict: "quiet" })],
  });
  expect(actions).toMatchObject({ quiet: [], routineFindings: { length: 1 } });
});

test.each([
  ["has ended", { active: false }],
  ["came with a rollout", { during: "rollout" }],
] as const)("a finding that %s is history, and its errors stay reachable", (_name, timing) => {
  const { actions, sectionPatterns } = selectActions({ ...report, findings: [{ ...FAULT, ...timing }] });
  expect([actions.fix, actions.history].map(listWorkloads)).toEqual([[], ["cart"]]);
  expect(listWorkloads(sectionPatterns.errors).sort()).toEqual(["cart", "repeated"]);
});

test("muted findings and patterns are in no list", () => {
  const triage = createPatternTriage("muted", [getPattern("cart").id, getPattern("repeated").id]);
  expect(selectActions(report, {}, triage).actions).toMatchObject({
    fix: [],
    mutedFindingCount: 1,
    unlistedErrorCount: 0,
  });
});

test("a routine mark moves a decision to the savings", () => {
  const findings = applyRoutineMarks(report, new Set([getPattern("rates").id]));
  const { decide, quiet, routineFindings } = selectActions({ ...report, findings }).actions;
  expect(decide).toEqual([]);
  expect(listWorkloads([...quiet, ...routineFindings])).toContain("rates");
});

test("a filter applies to every list", () => {
  expect(selectActions(report, { namespace: ["bank"] }).actions).toMatchObject({
    fix: [],
    quiet: [],
    routinePatternCount: 0,
    unlistedErrorCount: 1,
  });
});

test.each([
  ["errors", ["repeated"]],
  ["routine", ["informer"]],
])("the patterns view lists exactly the rows of the section %s", async (section, expected) => {
  const { rows } = await queryView(patternsView, { ...analysis, report }, { section });
  expect(listWorkloads(rows)).toEqual(expected);
});
