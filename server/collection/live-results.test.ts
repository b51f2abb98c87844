import { expect, test } from "vitest";
import { buildAnalysis } from "../../lib/analysis/build-analysis";
import { mineBundle } from "../../lib/collect/bundle/mine-bundle";
import { IDLE_HEALTH, getCollectorPhase } from "../../lib/collect/live/health";
import { compareInputs } from "../../lib/compare/compare";
import { createComparisonInputs } from "../../lib/compare/windows";
import { HOUR_MS, MINUTE_MS } from "../../lib/core/format";
import { activityView } from "../../lib/explore/views/activity";
import { formatReportHeadline } from "../../lib/export/document/action-text";
import { prepareExport } from "../../lib/export/report/exported-report";
import { computeSavings } from "../../lib/savings/savings";
import { CAPTURED_AT, type Scenario, buildGatherFiles, readBundleFiles } from "../../test/gathers";
import { createPatternTriage, queryView } from "../../test/query-view";
import { emitLogs } from "../../test/scenarios";

const LEASE = "I leaderelection.go:209] successfully renewed lease shop/api";
const FAULT = "E db.go:4] dial tcp 192.0.2.7:5432: connect: connection refused";
const steadyLogs = emitLogs(2, "I a.go:1] served the order list of a user", { workload: "web" });

/** Analyses the last hour of `scenarios` as a collection that covered all of it. */
async function analyzeLive(...scenarios: Scenario[]) {
  const collectedData = mineBundle(await readBundleFiles(buildGatherFiles(...scenarios)));
  const startedAt = CAPTURED_AT - HOUR_MS;
  for (const source of collectedData.collected!.sources!)
    source.intervals = [{ start: startedAt, end: CAPTURED_AT }];
  return buildAnalysis("test", { ...collectedData, startedAt });
}

test("lists new patterns before stopped ones, without steady or muted ones", async () => {
  const analysis = await analyzeLive(
    steadyLogs,
    emitLogs({ everySeconds: 0.5, forSeconds: 600, endedSecondsAgo: 900 }, LEASE, { workload: "fixed" }),
    emitLogs({ everySeconds: 1, forSeconds: 120 }, FAULT),
  );
  const { rows } = await queryView(activityView, analysis);
  expect(rows.map(({ workload, activity }) => [workload, activity!.change])).toEqual([
    ["api", "new"],
    ["fixed", "stopped"],
  ]);
  const triage = createPatternTriage("muted", [rows[0]!.id]);
  expect((await queryView(activityView, analysis, {}, triage)).rows).toEqual([rows[1]]);
});

test("a workload that appeared during the collection is new in a comparison", async () => {
  const { report } = await analyzeLive(steadyLogs, emitLogs({ everySeconds: 1, forSeconds: 300 }, FAULT));
  const at = CAPTURED_AT - 10 * MINUTE_MS;
  expect(compareInputs(createComparisonInputs(report, undefined, { at }))).toMatchObject({
    findings: [{ change: "introduced", finding: { workload: "api" } }, { change: "remains" }],
    patterns: [{ workload: "api", change: "new" }],
    notCollected: [],
  });
});

test("the headline and the savings follow a rate that has dropped", async () => {
  const { report } = await analyzeLive(steadyLogs, (gather) =>
    gather.addPod({
      namespace: "shop",
      workload: "api",
      log: [
        { everySeconds: 0.2, forSeconds: 3180, endedSecondsAgo: 420 },
        { everySeconds: 10, forSeconds: 420 },
      ].flatMap((timer) => gather.generateLog(timer, () => LEASE)),
    }),
  );
  const exported = prepareExport(report, {});
  const { saving } = exported.actions.quiet.find(({ workload }) => workload === "api")!;
  const lease = report.patterns.find(({ workload }) => workload === "api")!;
  expect(saving.logBytes / (lease.bytes / lease.count)).toBeCloseTo(30, -1);
  expect(formatReportHeadline(exported)).toMatch(/ [12]\d% of the last 5 minutes' log bytes/);
  expect(computeSavings(report, { workload: ["api"] }).patterns[0]!.countPerDay).toBeCloseTo(8640, -3);
});

test.each([
  ["running", { pid: 7, tickedAt: 99_000 }, "running"],
  ["running", { pid: 7, tickedAt: 70_000 }, "stalled"],
  ["running", { tickedAt: 70_000 }, "starting"],
  ["paused", { pid: 7, tickedAt: 70_000 }, "paused"],
] as const)("a %s collection with health %o is %s", (state, health, expected) => {
  expect(getCollectorPhase({ state, health: { ...IDLE_HEALTH, ...health } }, 100_000)).toBe(expected);
});
