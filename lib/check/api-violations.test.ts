import { expect, test } from "vitest";
import { analyzeAuditLog, buildAuditLog } from "../../test/api-load";
import { CAPTURED_AT, analyzeFileContent } from "../../test/gathers";
import type { Report } from "../analysis/report";
import { runCheck } from "./check";
import { parseCheckConfig } from "./config";
import { renderJunit } from "./junit";

const BACKGROUND = buildAuditLog(60, 10, { verb: "get" });
const loop = await analyzeAuditLog(BACKGROUND, buildAuditLog(1200, 0.5));
const idle = await analyzeAuditLog(BACKGROUND);
const logOnly = await analyzeFileContent("started\n");
const ALLOWANCE =
  "allow: [{name: a, reason: b, link: 'https://example.test', expires: '2099-01-01', match: {workload: operator}}]";

test.each<[string, Report, string | undefined, Report | undefined, string, string[]]>([
  ["no config", loop, undefined, undefined, "passed", []],
  [
    "a budget that is exceeded",
    loop,
    "apiBudgets: [{requests: 100/min}]",
    undefined,
    "failed",
    ["caller failed"],
  ],
  ["a budget that is met", loop, "apiBudgets: [{requests: 130/min}]", undefined, "passed", []],
  [
    "a budget on another verb",
    loop,
    "apiBudgets: [{match: {verb: get}, requests: 10/min}]",
    undefined,
    "passed",
    [],
  ],
  [
    "a budget on a code",
    loop,
    "apiBudgets: [{match: {code: 200}, requests: 1000}]",
    undefined,
    "failed",
    ["caller failed"],
  ],
  ["a period longer than the input", loop, "apiBudgets: [{requests: 2000/h}]", undefined, "passed", []],
  [
    "an allowance",
    loop,
    `apiBudgets: [{requests: 1}]\n${ALLOWANCE}`,
    undefined,
    "passed",
    ["caller allowed"],
  ],
  ["a budget without API load", logOnly, "apiBudgets: [{requests: 1}]", undefined, "incomplete", []],
  ["a regression", loop, undefined, idle, "failed", ["caller failed", "finding failed"]],
  ["a loop in the baseline", loop, undefined, loop, "passed", ["finding in baseline"]],
  ["a baseline without API load", loop, undefined, logOnly, "passed", []],
])("checks %s", (_name, report, source, baseline, outcome, violations) => {
  const result = runCheck(report, { config: parseCheckConfig(source), baseline, now: CAPTURED_AT });
  expect([result.outcome, result.violations.map((row) => `${row.per} ${row.outcome}`)]).toEqual([
    outcome,
    violations,
  ]);
  expect([renderJunit(result)].flat().join("").includes("<failure")).toBe(outcome === "failed");
});
