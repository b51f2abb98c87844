import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CAPTURED_AT, type Files, analyzeFiles } from "../../test/gathers";
import { queryView } from "../../test/query-view";
import { createList, serializeJson } from "../../test/samples";
import { anonymiseIf } from "../anonymise/anonymise";
import { sumBy } from "../core/arrays";
import { emittersView, ownersView } from "../explore/views/emitters";
import { prepareExport } from "../export/report/exported-report";
import { describeGroupingProblem, renderSavingsCsv } from "./describe";
import { computeSavings } from "./savings";

interface TestPod {
  namespace?: string;
  workload?: string;
  team?: string;
  /** True if the pod has a log, but is not in the pod list. */
  isGone?: boolean;
  everySeconds?: number;
  /** The range of the log, in minutes before the capture. */
  minutesAgo?: [number, number];
}

const BY_TEAM = { by: "label:team" };

/** The namespace `shop` has the label `team=retail`, and `bank` has none. */
async function analyzePods(pods: TestPod[]) {
  const objects: object[] = [];
  const files: Files = pods.map((pod, index): [string, string] => {
    const { namespace = "shop", workload = "api", everySeconds = 10, minutesAgo: [from, to] = [20, 0] } = pod;
    const name = `${workload}-${index}`;
    const labels = { team: pod.team, "initech.example/plan": "gold", "controller-revision-hash": name };
    const ownerReferences = [{ kind: "StatefulSet", name: workload, controller: true }];
    if (!pod.isGone)
      objects.push({ kind: "Pod", metadata: { namespace, name, labels, ownerReferences }, spec: {} });
    const lines = Array.from(
      { length: Math.floor(((from - to) * 60) / everySeconds) },
      (_, step) =>
        `${new Date(CAPTURED_AT - from * 60_000 + step * everySeconds * 1000).toISOString()} cart saved\n`,
    );
    return [`gather/namespaces/${namespace}/pods/${name}/app/app/logs/current.log`, lines.join("")];
  });
  const namespace = {
    apiVersion: "v1",
    kind: "Namespace",
    metadata: { name: "shop", labels: { team: "retail" } },
  };
  return analyzeFiles([
    ...files,
    ["gather/namespaces/shop/core/pods.json", serializeJson(createList(objects))],
    ["gather/namespaces/shop/shop.yaml", serializeJson(namespace)],
  ]);
}

test.each<[string, TestPod[], Record<string, number>]>([
  ["a pod's label overrides its namespace's", [{ team: "search" }], { search: 8640 }],
  ["a pod without the label has its namespace's", [{}], { retail: 8640 }],
  ["an empty value is no label", [{ team: "" }], { retail: 8640 }],
  ["neither has the label", [{ namespace: "bank" }], { "(unlabelled)": 8640 }],
  ["pods of one workload differ", [{ team: "a", everySeconds: 5 }, { team: "b" }], { a: 17_280, b: 8640 }],
  ["a pod is gone, and its siblings agree", [{ team: "a" }, { isGone: true }], { a: 17_280 }],
  [
    "a pod is gone, and its siblings differ",
    [{ team: "a" }, {}, { isGone: true }],
    { a: 8640, retail: 8640, "(ambiguous)": 8640 },
  ],
  ["all pods are gone", [{ isGone: true }], { retail: 8640 }],
  [
    "a workload changed owner",
    [
      { team: "a", minutesAgo: [20, 10] },
      { team: "b", minutesAgo: [10, 0] },
    ],
    { a: 0, b: 8640 },
  ],
])("records per day by owner: %s", async (_name, pods, expected) => {
  const { owners, patterns } = computeSavings((await analyzePods(pods)).report, {}, 1, BY_TEAM);
  const countRecords = (name: string) => sumBy(patterns, (row) => (row.owner === name ? row.countPerDay : 0));
  expect(owners!.map(({ owner }) => owner).sort()).toEqual(Object.keys(expected).sort());
  for (const [owner, count] of Object.entries(expected))
    expect(Math.abs(countRecords(owner) - count)).toBeLessThanOrEqual(count * 0.02);
});

test("totals equal the sum of the groups, and each group equals its own selection", async () => {
  const pod = fc.record({
    namespace: fc.constantFrom("shop", "bank"),
    workload: fc.constantFrom("api", "web"),
    team: fc.constantFrom("a", "b", undefined),
    isGone: fc.boolean(),
    everySeconds: fc.constantFrom(7, 20, 45),
    minutesAgo: fc.constantFrom<[number, number]>([20, 0], [20, 12], [8, 0], [1, 0]),
  });
  const filters = fc.constantFrom({}, { from: CAPTURED_AT - 610_000 }, { namespace: ["shop"] });
  const groupings = fc.constantFrom("namespace", "label:team", "label:absent");
  await fc.assert(
    fc.asyncProperty(fc.array(pod, { minLength: 1 }), filters, groupings, async (pods, filter, by) => {
      const { report } = await analyzePods(pods);
      const ungrouped = computeSavings(report, filter, 1000);
      const { owners = [] } = computeSavings(report, filter, 1000, { by });
      for (const part of ["all", "quiet", "fix"] as const)
        expect(sumBy(owners, ({ totals }) => totals[part].costPerMonth!)).toBeCloseTo(
          ungrouped.totals[part].costPerMonth!,
          6,
        );
      expect(sumBy(owners, ({ logBytes }) => logBytes)).toBe(
        prepareExport(report, { filter }).totals.logBytes,
      );
      for (const row of owners)
        expect(computeSavings(report, filter, 1000, { by, owner: row.owner })).toMatchObject({
          owners: [row],
          totals: row.totals,
        });
    }),
    { numRuns: 40 },
  );
});

describe("two owners of one workload", () => {
  const analyze = () =>
    analyzePods([{ team: "=cmd()", everySeconds: 5 }, { team: "search" }, { namespace: "bank" }]);

  test("the rankings divide the records", async () => {
    const analysis = await analyze();
    expect((await queryView(ownersView, analysis, BY_TEAM)).rows).toMatchObject([
      { owner: "=cmd()", logRecords: 240, logShare: 0.5 },
      { owner: "search", logRecords: 120, emitters: 1 },
      { owner: "(unlabelled)", logRecords: 120 },
    ]);
    expect((await queryView(emittersView, analysis, { ...BY_TEAM, owner: "search" })).rows).toMatchObject([
      { namespace: "shop", workload: "api", logRecords: 120 },
    ]);
  });

  test("an owner's CSV has only that owner's rows, and no formula", async () => {
    const savings = computeSavings((await analyze()).report, {}, 1, { ...BY_TEAM, owner: "=cmd()" });
    const rows = renderSavingsCsv(savings).join("").trim().split("\n");
    expect(rows.map((row) => row.split(",")[0])).toEqual(['"owner"', `"'=cmd()"`]);
  });

  test("an anonymised report hides the labels, and has the same groups", async () => {
    const { report } = await analyze();
    const anonymised = prepareExport(report, { anonymise: true });
    const savings = computeSavings(report, {}, 1, { by: "label:initech.example/plan", owner: "gold" });
    expect(JSON.stringify([anonymised, anonymiseIf(true, savings, [report])])).not.toMatch(
      /search|retail|initech|gold/,
    );
    const [actual, expected] = [anonymised, report].map((source) =>
      computeSavings(source, {}, 1, BY_TEAM).owners!.map(({ totals }) => totals),
    );
    expect(actual).toEqual(expected);
  });

  test("a filtered report omits the labels of other workloads", async () => {
    const { labels } = prepareExport((await analyze()).report, { filter: { namespace: ["bank"] } });
    expect(labels).toEqual({
      namespaces: [],
      workloads: [{ namespace: "bank", workload: "api", labelSet: ["initech.example/plan=gold"] }],
    });
  });

  test.each([
    ["an analysis without labels", { labels: undefined }, BY_TEAM, /has no labels/],
    ["an unknown key", {}, { by: "label:squad" }, /has the label squad/],
    ["an unknown owner", {}, { ...BY_TEAM, owner: "nobody" }, /the owner nobody/],
  ])("explains %s", async (_name, overrides, query, expected) => {
    const savings = computeSavings({ ...(await analyze()).report, ...overrides }, {}, 1, query);
    expect(describeGroupingProblem(savings)).toMatch(expected);
  });
});
