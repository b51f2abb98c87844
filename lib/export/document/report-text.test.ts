import { expect, test } from "vitest";
import { analyzeFileContent, analyzeFiles } from "../../../test/gathers";
import {
  CONTAINER_ID,
  CRI,
  EVENT,
  POD,
  UID,
  WIDE_TABLE,
  createList,
  serializeJson,
} from "../../../test/samples";
import { prepareExport } from "../report/exported-report";
import { EXPORTERS } from "../report/exporters";
import { formatReportHeadline } from "./action-text";
import { describeTotals } from "./report-text";

const HEADER = "NAMESPACE   LAST SEEN   TYPE     REASON   OBJECT   MESSAGE\n";
const ROW = `shop   2m   Normal   ${EVENT.reason}   pod/${POD}   Started\n`;

test.each([
  ["kubectl get events", HEADER + ROW, 1],
  ["kubectl get events --no-headers", ROW + ROW, 2],
  ["kubectl get events -o wide", WIDE_TABLE, undefined],
  ["kubectl events, without a repeated event", HEADER + ROW.replace("pod/", "Pod/"), undefined],
])("the headline states whether the table of %s can show repeats", async (_name, table, expectedCount) => {
  const report = await analyzeFileContent(table);
  expect(report.totals.eventsWithoutCount).toBe(expectedCount);
  expect(formatReportHeadline(report).includes("cannot show repeats")).toBe(expectedCount !== undefined);
});

test.each(["md", "html"] as const)("%s gives no all-clear for a table without counts", async (format) => {
  const report = prepareExport(await analyzeFileContent(HEADER + ROW), {});
  const output = [...EXPORTERS[format].render(report)].join("");
  expect(output).toContain("cannot show repeats");
  expect(output).toContain("kubectl get events -o json");
  expect(output).not.toMatch(/No faults found/);
});

test("a table without counts is irrelevant if a list has the same events", async () => {
  const { report } = await analyzeFiles([
    ["table.txt", HEADER + ROW],
    ["list.json", serializeJson(createList([EVENT]))],
  ]);
  expect(report.totals.eventsWithoutCount).toBeUndefined();
});

test("the headline of a report without patterns gives no all-clear", async () => {
  const report = prepareExport(await analyzeFileContent(WIDE_TABLE), { filter: { namespace: ["other"] } });
  expect(formatReportHeadline(report)).toBe("There are no log lines or events to diagnose.");
});

test("the totals count each log of a kind export once, even if one copy is longer", async () => {
  const { report } = await analyzeFiles([
    [`kind-worker/containers/${POD}_shop_app-${CONTAINER_ID}.log`, CRI.replace(/.*\n$/, "")],
    [`kind-worker/pods/shop_${POD}_${UID}/app/0.log`, CRI],
  ]);
  expect(report.totals).toMatchObject({ podLines: 39, skippedLines: 19 });
  expect(describeTotals(report)).toMatch(/^20 log lines /);
});
