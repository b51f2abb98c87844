import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { CAPTURED_AT, type Scenario, analyzeFiles, analyzeScenarios } from "../../test/gathers";
import { readGzipFixture } from "../../test/released";
import { emitEvents, emitLogs, emitSingleEvents } from "../../test/scenarios";
import type { Report } from "../analysis/report";
import { GatherBuilder } from "../demo/gather-builder";
import type { Filter } from "../explore/filter";
import { readSavedReport } from "../export/report/saved-report";
import { describeTrend, renderTrendCsv } from "./describe";
import type { RunHistory } from "./trend";
import { TrendBuilder } from "./trend-builder";

const LEASE = "I leaderelection.go:209] successfully renewed lease shop/api";
const updateLoop = emitSingleEvents(
  10,
  "ClusterRoleUpdated",
  () => "Updated ClusterRole.rbac.authorization.k8s.io/api -n shop because it changed",
);
const oldEvent = emitEvents(
  { everySeconds: 1, forSeconds: 1, endedSecondsAgo: 3500 },
  "Pulled",
  "Image is present",
);
const BACKGROUND_LINE = "I main.go:9] reloaded the price list";
const otherWorkload = emitLogs(600, BACKGROUND_LINE, { workload: "web" });
const quietApi = emitLogs(600, BACKGROUND_LINE);

function buildTrend(reports: Report[], filter: Filter = {}, anonymise = false) {
  const builder = new TrendBuilder({ filter, anonymise });
  reports.forEach((report, index) => builder.addRun({ ...report, name: `nightly-${index}` }));
  return builder.buildTrend();
}

const analyzeRuns = (runs: Scenario[][]) => Promise.all(runs.map((run) => analyzeScenarios(...run)));
const listResults = ({ results }: RunHistory) =>
  results.map(({ status, ratePerMinute }) => (status === "present" ? Math.round(ratePerMinute!) : status));

test("a finding has its first and last run, and a share of the runs that collected its source", async () => {
  const runs = [[oldEvent], [updateLoop, oldEvent], [otherWorkload], [updateLoop, oldEvent], [oldEvent]];
  const reports = await analyzeRuns(runs);
  const loops = buildTrend(reports).findings.filter(({ rule }) => rule === "noop-update-loop");
  expect(loops).toMatchObject([
    { runCount: 2, decidedRunCount: 4, runShare: 0.5, firstRun: "nightly-1", lastRun: "nightly-3" },
  ]);
  expect(listResults(loops[0])).toEqual(["absent", 6, "not collected", 6, "absent"]);
  expect(loops[0].results[1].id).toBe(
    reports[1].findings.find(({ rule }) => rule === "noop-update-loop")!.id,
  );
});

test.each<[string, Scenario[][], (number | string)[]]>([
  ["a changed rate", [[emitLogs(10, LEASE)], [emitLogs(2, LEASE)]], [6, 30]],
  ["a silent container", [[quietApi], [emitLogs(10, LEASE)], [quietApi]], ["absent", 6, "absent"]],
  [
    "a container without a log",
    [[otherWorkload], [emitLogs(10, LEASE)], [otherWorkload], [emitLogs(10, LEASE)]],
    ["not collected", 6, "not collected", 6],
  ],
  [
    "a run that is too short",
    [[emitLogs(60, LEASE)], [emitLogs({ everySeconds: 10, forSeconds: 60 }, BACKGROUND_LINE)]],
    [1, "undecided"],
  ],
  [
    "a field that was added after a run without the message",
    [[emitLogs(10, LEASE)], [quietApi], [emitLogs(10, `${LEASE} attempt=1`)]],
    [6, "absent", 6],
  ],
  [
    "a generated namespace that changes and returns",
    ["ci-x7k2p", "ci-b9q4z", "ci-x7k2p"].map((namespace) => [emitLogs(10, LEASE, { namespace })]),
    [6, 6, 6],
  ],
  [
    "a silent container with a generated namespace",
    [
      [emitLogs(10, LEASE, { namespace: "ci-x7k2p" })],
      [emitLogs(600, BACKGROUND_LINE, { namespace: "ci-b9q4z" })],
    ],
    [6, "absent"],
  ],
])("a pattern is one row across %s", async (_, runs, expected) => {
  const { patterns } = buildTrend(await analyzeRuns(runs), { search: "renewed" });
  expect(patterns.map(listResults)).toEqual([expected]);
});

test("a damaged run never makes a pattern absent", async () => {
  const [first, second] = await analyzeRuns([[emitLogs(10, LEASE)], [quietApi]]);
  const damaged = { ...second, complete: false, problems: [{ path: "gather.tar", reason: "cut short" }] };
  const { complete, patterns } = buildTrend([first, damaged], { search: "renewed" });
  expect([complete, patterns.map(listResults)]).toEqual([false, [[6, "not collected"]]]);
});

async function analyzeCapture(capturedAt: number, forSeconds: number) {
  const gather = new GatherBuilder(capturedAt);
  emitLogs({ everySeconds: 10, forSeconds }, LEASE)(gather);
  return (await analyzeFiles(gather.buildFiles())).report;
}

test("a run that overlaps the previous one is counted from its end", async () => {
  const first = await analyzeCapture(CAPTURED_AT, 3600);
  const { runs, patterns } = buildTrend([first, await analyzeCapture(CAPTURED_AT + 1_800_000, 5400)]);
  expect(runs.map(({ overlaps }) => overlaps)).toEqual([false, true]);
  expect(patterns[0].results[1].count).toBeCloseTo(180, -1);
});

test("a run outside the time range is not collected, and a range outside all runs is an error", async () => {
  const reports = [
    await analyzeCapture(CAPTURED_AT, 3600),
    await analyzeCapture(CAPTURED_AT + 86_400_000, 3600),
  ];
  const { findings, patterns } = buildTrend(reports, { from: CAPTURED_AT + 60_000 });
  expect([...findings, ...patterns].map(listResults)).toEqual([
    ["not collected", 6],
    ["not collected", 6],
  ]);
  expect(() => buildTrend(reports, { to: 0 })).toThrow(expect.objectContaining({ code: "empty-selection" }));
});

test("anonymising replaces run names, and a name that only an unreported pattern identifies", async () => {
  const reports = await analyzeRuns([
    [
      emitLogs(10, "I main.go:5] synced ledger for kvernberg"),
      emitLogs(600, 'I auth.go:7] login user="kvernberg"', { workload: "web" }),
    ],
  ]);
  const trend = buildTrend(reports, { workload: ["api"] }, true);
  expect(JSON.stringify(trend)).not.toMatch(/kvernberg|nightly|shop/);
  expect(trend.patterns).toMatchObject([
    { template: expect.stringContaining("synced ledger"), firstRun: trend.runs[0].name },
  ]);
});

test("a report of 0.1.0 matches itself in every row", async () => {
  const report = await readSavedReport(Readable.from([readGzipFixture("report.json")]), "report.json");
  const { findings, patterns } = buildTrend([report, report]);
  expect(findings).toHaveLength(report.findings.filter(({ active }) => active).length);
  expect(new Set([...findings, ...patterns].map(({ runCount }) => runCount))).toEqual(new Set([2]));
});

test("tables have a bar for each of many runs, and CSV has a row for each", async () => {
  const [slow, fast, quiet, other] = await analyzeRuns([
    [emitLogs(20, LEASE)],
    [emitLogs(2, LEASE)],
    [quietApi],
    [otherWorkload],
  ]);
  const trend = buildTrend([quiet, other, slow, slow, fast, fast, quiet], { search: "renewed" });
  expect(describeTrend(trend, 1).blocks.at(-1)).toMatchObject({
    table: { rows: [["4/6 (67%)", "#3", "#6", "0-▁▁██0", "30/min", "0", "shop/api", expect.any(String)]] },
  });
  expect(renderTrendCsv(trend)[0].match(/^"pattern"/gm)).toHaveLength(7);
});
