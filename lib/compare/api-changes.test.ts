import { expect, test } from "vitest";
import { OPERATOR, addRequestCount, analyzeAuditLog, buildAuditLog } from "../../test/api-load";
import { analyzeScenarios } from "../../test/gathers";
import type { Report } from "../analysis/report";
import { compareInputs } from "./compare";

const BACKGROUND = buildAuditLog(60, 10, { verb: "get" });
const loop = await analyzeAuditLog(BACKGROUND, buildAuditLog(600, 1));
const idle = await analyzeAuditLog(BACKGROUND);
const short = await analyzeAuditLog(buildAuditLog(2, 1, { verb: "get" }));
const counted = await analyzeScenarios(addRequestCount("pods.v1", { 11: 600 }));
const countedElsewhere = await analyzeScenarios(addRequestCount("pods.v1", { 11: 1 }, { username: "alice" }));

test.each<[string, Report, Report, string[], string[] | null]>([
  ["a loop that stopped", loop, idle, ["fixed"], ["gone"]],
  ["a loop that started", idle, loop, ["introduced"], ["new"]],
  ["a loop that goes on", loop, loop, ["remains"], []],
  ["a log that is too short", loop, short, ["undecided"], []],
  ["an incomplete log", loop, { ...idle, complete: false }, ["undecided"], ["undecided"]],
  ["another kind of source", loop, counted, ["not collected"], null],
  ["a user who may be unreported", counted, countedElsewhere, [], ["undecided"]],
])("compares %s", (_name, before, after, findingChanges, requestChanges) => {
  const { findings, apiLoad } = compareInputs({ before: { report: before }, after: { report: after } });
  expect(findings.map(({ change }) => change)).toEqual(findingChanges);
  expect(apiLoad!.changes?.map(({ change }) => change) ?? null).toEqual(requestChanges);
});

test("gives the counts of a change, and treats replaced nodes as one user", async () => {
  const analyzeNode = (node: string, updateCount: number) =>
    analyzeAuditLog(
      buildAuditLog(60, 10, { verb: "get", username: `system:node:${node}` }),
      buildAuditLog(updateCount, 1),
    );
  const { apiLoad } = compareInputs({
    before: { report: await analyzeNode("a", 200) },
    after: { report: await analyzeNode("b", 20) },
  });
  expect(apiLoad!.changes).toMatchObject([
    {
      change: "quieter",
      username: OPERATOR,
      verb: "update",
      before: { requestCount: 200 },
      after: { requestCount: 20 },
    },
  ]);
});
