import { describe, expect, test } from "vitest";
import { CAPTURED_AT, type Files, analyzeFiles, buildGatherFiles } from "../../test/gathers";
import { emitLogs } from "../../test/scenarios";
import type { Report } from "../analysis/report";
import { compareInputs } from "../compare/compare";
import { createComparisonInputs } from "../compare/windows";
import { HOUR_MS, MINUTE_MS } from "../core/format";
import type { Filter } from "../explore/filter";
import { formatReportHeadline } from "../export/document/action-text";
import { createOverflowTemplate } from "../mine/model/raw-template";
import { runCheck } from "./check";
import { parseCheckConfig } from "./config";

const FAULT = "ERROR dial tcp 192.0.2.9:6379: connect: connection refused";
const POLL = "INFO polled the queue";

/** Returns one line every 20 s, from `startMinute` to `endMinute` relative to `CAPTURED_AT`. */
const buildLog = (text: string, startMinute: number, endMinute: number) =>
  Array.from(
    { length: (endMinute - startMinute) * 3 + 1 },
    (_, tick) => `${new Date(CAPTURED_AT + startMinute * MINUTE_MS + tick * 20_000).toISOString()} ${text}\n`,
  ).join("");
const analyze = async (files: Files) => (await analyzeFiles(files)).report;
const getOutcome = (report: Report, options: { config?: string; filter?: Filter; baseline?: Report } = {}) =>
  runCheck(report, { ...options, config: parseCheckConfig(options.config), now: CAPTURED_AT }).outcome;

const STAGGERED: Files = [
  ["api.log", buildLog(FAULT, -60, -20)],
  ["worker.log", buildLog(POLL, -60, 0)],
];

test.each<[string, Files, [active: boolean, stateUnknown: true | undefined]]>([
  ["is unknown if its standalone log ends before another log", STAGGERED, [true, true]],
  [
    "is unknown if only the log of another replica continues",
    [
      ["api-6d4b7c9f58-x2k9q.log", buildLog(FAULT, -60, -20)],
      ["api-6d4b7c9f58-m7wvz.log", buildLog(POLL, -60, 0)],
    ],
    [true, true],
  ],
  [
    "is unknown if its standalone log ends before a gather",
    [["api.log", buildLog(FAULT, -60, -20)], ...buildGatherFiles(emitLogs(60, POLL, { workload: "web" }))],
    [true, true],
  ],
  [
    "is active if it lasts until the creation time of a bundle that took long to collect",
    [
      [
        "supportbundle/metadata.yaml",
        `bundlecreatedat: "${new Date(CAPTURED_AT - 21 * MINUTE_MS).toISOString()}"\n`,
      ],
      ["supportbundle/logs/shop/api-0/api.log", buildLog(FAULT, -60, -20)],
      ["supportbundle/logs/shop/worker-0/worker.log", buildLog(POLL, -60, 0)],
    ],
    [true, undefined],
  ],
  [
    "has ended if its standalone log continues",
    [["api.log", buildLog(FAULT, -60, -20) + buildLog(POLL, -19, 0)]],
    [false, undefined],
  ],
  [
    "has ended if a rotated log continues in the next file",
    [
      ["api.log.1", buildLog(FAULT, -60, -20)],
      ["api.log", buildLog(POLL, -19, 0)],
    ],
    [false, undefined],
  ],
  [
    "has ended if a gather collected its log later",
    buildGatherFiles(emitLogs({ everySeconds: 20, endedSecondsAgo: 1200 }, FAULT)),
    [false, undefined],
  ],
  ["is active at the end of the only log", [["api.log", buildLog(FAULT, -60, 0)]], [true, undefined]],
])("a fault %s", async (_name, files, expected) => {
  const { findings } = await analyze(files);
  const faults = findings.filter(({ rule }) => rule === "unreachable-dependency");
  expect(faults.map(({ active, stateUnknown }) => [active, stateUnknown])).toEqual([expected]);
});

describe("after the coverage of a source ends", () => {
  test("the headline gives no all-clear", async () => {
    expect(formatReportHeadline(await analyze(STAGGERED))).toMatch(/^1 fault has an unknown state/);
  });

  test("its fault is not fixed", async () => {
    const inputs = createComparisonInputs(await analyze(STAGGERED), undefined, {
      at: CAPTURED_AT - 15 * MINUTE_MS,
    });
    expect(compareInputs(inputs, { workload: ["api"] }).findings).toMatchObject([
      { change: "not collected" },
    ]);
  });

  test.each<[string, Filter, string]>([
    ["a covered range", { to: CAPTURED_AT - 30 * MINUTE_MS }, "passed"],
    ["a later range", { from: CAPTURED_AT - 15 * MINUTE_MS }, "incomplete"],
    [
      "a later range of that source alone",
      { from: CAPTURED_AT - 15 * MINUTE_MS, workload: ["api"] },
      "incomplete",
    ],
    [
      "a later range of another source",
      { from: CAPTURED_AT - 15 * MINUTE_MS, workload: ["worker"] },
      "passed",
    ],
    ["a range that extends past all data", { to: CAPTURED_AT + HOUR_MS, workload: ["worker"] }, "incomplete"],
  ])("check of %s", async (_name, filter, expected) => {
    expect(getOutcome(await analyze(STAGGERED), { filter })).toBe(expected);
  });
});

describe("an overflow pattern", () => {
  const OTHER_ERROR = "ERROR rejected the voucher";

  /** Returns a report of `api.log` whose records of `text` are counted in an overflow pattern. */
  async function analyzeWithOverflow(text: string, startMinute: number) {
    const report = await analyze([["api.log", buildLog(text, startMinute, startMinute + 60)]]);
    for (const pattern of report.patterns) pattern.template = createOverflowTemplate(pattern.level).skeleton;
    return { ...report, findings: [] };
  }

  test.each([
    ["of the same level leaves a fix undecided", OTHER_ERROR, "undecided", "undecided"],
    ["of another level hides nothing", POLL, "fixed", "gone"],
  ])("%s", async (_name, text, findingChange, patternChange) => {
    const before = await analyze([["api.log", buildLog(FAULT, -120, -60)]]);
    const after = await analyzeWithOverflow(text, 0);
    const { findings, patterns } = compareInputs({ before: { report: before }, after: { report: after } });
    expect(findings.map(({ change }) => change)).toEqual([findingChange]);
    expect(patterns.find(({ template }) => template.includes("dial tcp"))!.change).toBe(patternChange);
  });

  test.each([
    ["the default budgets", undefined, "passed"],
    ["failOn", "failOn: [fix]", "incomplete"],
    [
      "a budget for one message",
      "budgets: [{ per: pattern, lines: 1, match: { message: refused } }]",
      "incomplete",
    ],
    ["a pattern budget that it exceeds", "budgets: [{ per: pattern, lines: 10 }]", "incomplete"],
    ["a workload budget that it exceeds", "budgets: [{ per: workload, lines: 10 }]", "failed"],
  ])("in a check with %s", async (_name, config, expected) => {
    expect(getOutcome(await analyzeWithOverflow(OTHER_ERROR, 0), { config })).toBe(expected);
  });

  test("in the baseline leaves a new finding undecided", async () => {
    const baseline = await analyzeWithOverflow(OTHER_ERROR, -120);
    expect(getOutcome(await analyze([["api.log", buildLog(FAULT, 0, 60)]]), { baseline })).toBe("incomplete");
  });
});
