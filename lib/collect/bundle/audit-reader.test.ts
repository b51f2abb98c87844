import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { OPERATOR, analyzeAuditLog, buildAuditLines, buildAuditLog } from "../../../test/api-load";
import { CAPTURED_AT, analyzeFileContent, analyzeFiles, countSkipsByCode } from "../../../test/gathers";
import { listOperations } from "../../analysis/api-load";

const LOG = buildAuditLog(10, 20);
const LINES = LOG.split(/(?<=\n)/);
const WATCH = buildAuditLines(CAPTURED_AT, { verb: "watch", durationMs: 400_000 });

function mapEvents(log: string, mapEvent: (event: Record<string, string>) => object) {
  return log.replace(/.+/g, (line) => JSON.stringify(mapEvent(JSON.parse(line) as Record<string, string>)));
}

const delayEvents = (log: string, delayMs: number) =>
  mapEvents(log, (event) => ({
    ...event,
    requestReceivedTimestamp: new Date(Date.parse(event.requestReceivedTimestamp!) + delayMs).toISOString(),
  }));

async function analyzeLogs(contents: (string | Buffer)[]) {
  return (await analyzeFiles(contents.map((content, index) => [`logs/audit.log.${index}`, content]))).report;
}

test.each<[string, (string | Buffer)[], number]>([
  ["two stages of each request", [LOG], 10],
  ["a compressed copy", [LOG, gzipSync(LOG)], 10],
  ["a log that is concatenated with itself", [LOG + LOG], 10],
  ["overlapping rotations", [LINES.slice(0, 13).join(""), LINES.slice(7).join("")], 10],
  ["a watch with a stage in each file", WATCH, 1],
  ["an open watch", [WATCH[0]! + WATCH[1]!], 1],
  ["a watch without a response", [WATCH[0]!], 1],
  ["a request without a response", [LINES.slice(0, 3).join("")], 1],
  ["a panic", [LOG.replaceAll("ResponseComplete", "Panic")], 10],
  ["an audit ID that the client reuses", [buildAuditLog(10, 0.1, { fields: { auditID: "fixed" } })], 10],
  ["the copies of an aggregated server", [LOG, delayEvents(LOG, 3)], 10],
  ["such a copy in the previous minute", [LOG, delayEvents(LOG, -3)], 10],
  ["node prefixes", [LOG.replace(/^\{/gm, "master-0 {")], 10],
  ["sorted keys", [mapEvents(LOG, (event) => Object.fromEntries(Object.entries(event).sort()))], 10],
  ["CRLF line endings", [LOG.replaceAll("\n", "\r\n")], 10],
  [
    "a webhook batch",
    [
      `{"kind":"EventList","apiVersion":"audit.k8s.io/v1","items":[${LINES.map((line) => line.trim()).join()}]}`,
    ],
    10,
  ],
])("counts each request once, given %s", async (_name, contents, requestCount) => {
  const { apiLoad, problems, patterns } = await analyzeLogs(contents);
  expect([problems, patterns]).toEqual([[], []]);
  expect(apiLoad).toMatchObject({ requestCount, callers: [{ username: OPERATOR, requestCount }] });
});

test("gives the same result however the lines are divided among files and duplicated", async () => {
  const lines = [...LINES, ...WATCH, ...buildAuditLines(CAPTURED_AT, { code: 409 })];
  const expected = (await analyzeLogs([lines.join("")])).apiLoad!.callers;
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.shuffledSubarray(lines, { minLength: 1 }), { maxLength: 4 }),
      async (files) => {
        const remainder = lines.filter((line) => !files.flat().includes(line));
        const { apiLoad } = await analyzeLogs([...files, remainder].map((file) => file.join("")));
        expect(apiLoad!.callers).toEqual(expected);
      },
    ),
    { numRuns: 25 },
  );
});

test("gives the same result when the segments spill to disk", async () => {
  const spilled = await analyzeFileContent(LOG, "audit.log", { summaryBytes: 0 });
  expect(spilled.apiLoad).toEqual((await analyzeAuditLog(LOG)).apiLoad);
});

test.each([
  ["a truncated last line", LOG.slice(0, -40), 9, "line 20"],
  ["a truncated first line", LOG.slice(40), 10, "line 1"],
  ["an invalid timestamp", LOG.replace(/Z"\}\n$/, 'x"}\n'), 9, "line 20"],
])("reports %s, and counts the rest", async (_name, log, requestCount, location) => {
  expect(await analyzeAuditLog(log)).toMatchObject({
    complete: false,
    problems: [{ reason: expect.stringContaining(location) }],
    apiLoad: { requestCount },
  });
});

test("keeps no body, query string, address or token", async () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const report = await analyzeAuditLog(
    buildAuditLog(400, 1, {
      query: "?labelSelector=private-query",
      userAgent: token,
      fields: { sourceIPs: ["192.0.2.7"], responseObject: { data: { key: "private-body" } } },
    }),
  );
  expect(report.findings).toHaveLength(1);
  expect(JSON.stringify(report)).not.toMatch(new RegExp(`private-|192\\.0\\.2|${token}`));
});

test("reads an event with a body of several chunks", async () => {
  const log = Buffer.from(buildAuditLog(1, 1, { fields: { responseObject: { data: "x".repeat(3 << 20) } } }));
  const report = await analyzeFileContent([log.subarray(0, 4 << 20), log.subarray(4 << 20)]);
  expect(report).toMatchObject({ complete: true, apiLoad: { requestCount: 1 } });
});

test("names resources, non-resource paths and unauthenticated callers", async () => {
  const { apiLoad } = await analyzeAuditLog(
    buildAuditLog(3, 1, { target: { resource: "deployments", apiGroup: "apps", subresource: "status" } }),
    buildAuditLog(2, 1, {
      verb: "get",
      code: 401,
      fields: { user: {}, objectRef: undefined, requestURI: "/logs/a?b" },
    }),
  );
  expect(listOperations(apiLoad!)).toEqual([
    { username: OPERATOR, verb: "update", resource: "deployments.apps/status", code: 200, requestCount: 3 },
    { username: "(unauthenticated)", verb: "get", resource: "/logs", code: 401, requestCount: 2 },
  ]);
});

test("divides by the time that the files cover, and skips other files among them", async () => {
  const dayBefore = [0, 1].flatMap((minute) => buildAuditLines(CAPTURED_AT - 86_400_000 + minute * 60_000));
  const { report } = await analyzeFiles([
    ["gather/audit_logs/kube-apiserver/a-audit.log", LOG],
    ["gather/audit_logs/kube-apiserver/a-audit-2025-03-03T12-01-00.000.log.gz", gzipSync(dayBefore.join(""))],
    ["gather/audit_logs/kube-apiserver/a-termination.log.gz", gzipSync("shutting down\n")],
  ]);
  expect(report.apiLoad).toMatchObject({ requestCount: 12, seconds: 180 + 60 });
  expect(countSkipsByCode(report)).toEqual({ "audit-log": 1 });
});
