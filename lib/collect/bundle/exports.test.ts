import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  EXPORT_WRITERS,
  LOGCLI_WRITER,
  type SampleRecord,
  formatExport,
  formatPodLogs,
  generateExport,
} from "../../../test/exports";
import {
  analyzeFileContent,
  analyzeFiles,
  countSkipsByCode,
  listPatternDigests,
} from "../../../test/gathers";
import { POD, START } from "../../../test/samples";
import type { Report } from "../../analysis/report";
import { MAX_SUBSTREAMS } from "../../mine/stream/stream-demultiplexer";

const API = { namespace: "shop", pod: POD, container: "app", node: "node-a" };
const QUEUE = { namespace: "mail", pod: "queue-0", container: "broker", node: "node-b" };
const TRACE = [
  "2025-03-04 11:00:00 ERROR could not charge the card",
  "java.net.ConnectException: Connection refused",
  "\tat com.example.Gateway.charge(Gateway.java:41)",
  "\tat com.example.Checkout.run(Checkout.java:12)",
];

/** `lineIntervalMs` is the time between the lines of a stack trace. */
function createRecords(lineIntervalMs: number): SampleRecord[] {
  return Array.from({ length: 40 }, (_, index) => START + index * 15_000 + 7).flatMap((time, index) => [
    ...TRACE.map((text, line) => ({ ...API, time: time + line * lineIntervalMs, text })),
    { ...API, time: time + 4000, text: `level=info msg="synced ${index} carts, 件"` },
    { ...QUEUE, time: time + 5000, text: `{"level":"warn","msg":"queue is slow","depth":${index}}` },
  ]);
}
const RECORDS = createRecords(0);
const WRITERS = Object.entries(EXPORT_WRITERS);

function summarizeReport({ patterns, findings, totals, problems }: Report) {
  return {
    patterns: patterns
      .map(({ id, template, level, count, lines, firstSeen, lastSeen }) => ({
        id,
        template,
        level,
        count,
        lines,
        firstSeen,
        lastSeen,
      }))
      .sort((a, b) => a.id.localeCompare(b.id)),
    findings: findings.map(({ id }) => id).sort(),
    podLines: totals.podLines,
    problems,
  };
}

async function summarizePodLogs(records: SampleRecord[]) {
  return summarizeReport((await analyzeFiles(formatPodLogs(records))).report);
}

const formatLines = (...documents: object[]) =>
  documents.map((document) => `${JSON.stringify(document)}\n`).join("");
const TIME = "2025-03-04T11:00:00.250Z";
const KUBERNETES = { namespace_name: "shop", pod_name: POD, container_name: "app" };

describe.each(WRITERS)("%s", (_name, writer) => {
  test("gives the patterns and findings of the pod logs, oldest or newest first", async () => {
    const expected = await summarizePodLogs(RECORDS);
    expect(expected.patterns.map(({ count }) => count)).toEqual([40, 40, 40]);
    expect(expected.findings).not.toEqual([]);
    // Elasticsearch keeps the order of lines with equal times, and Loki reverses it.
    for (const records of [RECORDS, RECORDS.toReversed(), RECORDS.toSorted((a, b) => b.time - a.time)]) {
      const report = await analyzeFileContent(formatExport(writer, records));
      expect(summarizeReport(report)).toEqual(expected);
      expect(JSON.stringify(report.patterns)).toContain('"node":"node-b"');
    }
  });

  test("keeps the records before a truncation, and reports it", async () => {
    const content = [...generateExport(writer, [RECORDS, RECORDS.slice(-1)])].join("");
    const report = await analyzeFileContent(content.slice(0, content.lastIndexOf("queue is slow")));
    expect(report.totals.podLines).toBeGreaterThanOrEqual(RECORDS.length);
    expect(report.problems).toMatchObject([
      { reason: expect.stringMatching(/truncated|not valid JSON|unmatched quote/) },
    ]);
  });
});

test("the result does not depend on the format, record order, batch size or chunk size", async () => {
  const records = createRecords(1).slice(0, 60);
  const expected = await summarizePodLogs(records);
  const splitBySize = <Item>(length: number, size: number, slice: (start: number, end: number) => Item) =>
    Array.from({ length: Math.ceil(length / size) }, (_, index) => slice(index * size, (index + 1) * size));
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...WRITERS),
      fc.shuffledSubarray(records, { minLength: records.length }),
      fc.integer({ min: 1, max: 60 }),
      fc.integer({ min: 50, max: 5000 }),
      async ([, writer], shuffled, batchSize, chunkSize) => {
        const batches = splitBySize(shuffled.length, batchSize, (start, end) => shuffled.slice(start, end));
        const bytes = Buffer.from([...generateExport(writer, batches)].join(""));
        const chunks = splitBySize(bytes.length, chunkSize, (start, end) => bytes.subarray(start, end));
        expect(summarizeReport(await analyzeFileContent(chunks))).toEqual(expected);
      },
    ),
    { numRuns: 40 },
  );
});

test("logcli's default output gives the patterns of the pod logs", async () => {
  const records = RECORDS.filter(({ text }) => !TRACE.includes(text));
  const report = await analyzeFileContent(formatExport(LOGCLI_WRITER, records.toReversed()));
  expect(summarizeReport(report)).toEqual(await summarizePodLogs(records));
});

test.each([
  ["CRI-wrapped text", (text: string, time: string) => [`${time} stderr F ${text}`]],
  [
    "CRI partial lines",
    (text: string, time: string) => [
      `${time} stderr P ${text.slice(0, 9)}`,
      `${time} stderr F ${text.slice(9)}`,
    ],
  ],
  [
    "Docker's JSON",
    (text: string, time: string) => [JSON.stringify({ log: `${text}\n`, stream: "stderr", time })],
  ],
])("unwraps %s in a newest-first export", async (_name, wrapText) => {
  const records = RECORDS.flatMap((record) =>
    wrapText(record.text, new Date(record.time).toISOString()).map((text) => ({
      ...record,
      text,
      time: record.time + 900,
    })),
  );
  const { patterns } = summarizeReport(
    await analyzeFileContent(formatExport(EXPORT_WRITERS["logcli jsonl"], records.reverse())),
  );
  const expected = (await summarizePodLogs(RECORDS)).patterns;
  expect(patterns).toEqual(expected.map((pattern) => ({ ...pattern, lines: expect.any(Number) })));
});

test.each(["ViaQ", "Azure CSV"] as const)(
  "a trace in one record of %s has the pattern of its lines",
  async (name) => {
    const joined = RECORDS.filter(({ text }) => !TRACE.includes(text, 1)).map((record) =>
      record.text === TRACE[0] ? { ...record, text: `${TRACE.join("\r\n")}\n` } : record,
    );
    const report = await analyzeFileContent(formatExport(EXPORT_WRITERS[name], joined));
    expect(summarizeReport(report)).toEqual(await summarizePodLogs(RECORDS));
  },
);

const createOtlpBatch = (logRecord: object) => ({
  resourceLogs: [
    {
      scopeLogs: [{ logRecords: [logRecord] }],
      resource: { attributes: [{ key: "service.name", value: { stringValue: "api" } }] },
    },
  ],
});
const GOOGLE_ENTRY = {
  logName: "projects/example/logs/stderr",
  resource: { type: "k8s_container", labels: KUBERNETES },
  timestamp: TIME,
};
const NANOSECONDS = `${Date.parse(TIME)}999999`;

// prettier-ignore
test.each<[name: string, content: string, emitter: string, level: string]>([
  ["a hit with dotted keys", formatLines({ _index: "a", _source: { "@timestamp": TIME, "kubernetes.pod": { name: POD }, message: "disk is full", log: { level: "warn" } } }), "/api/", "warning"],
  ["a hit with `fields`", formatLines({ _index: "a", fields: { "@timestamp": [TIME], "kubernetes.pod_name": [POD], log: ["disk is full"] } }), "/api/", "none"],
  ["an OpenTelemetry hit", formatLines({ _source: { "@timestamp": TIME, body: { text: "disk is full" }, severity_text: "WARN2", resource: { attributes: { "k8s.pod.name": POD } } } }), "/api/", "warning"],
  ["a line that Fluent Bit merged", formatLines({ date: Date.parse(TIME) / 1000, stream: "stdout", level: "error", message: "disk is full", kubernetes: KUBERNETES }), "shop/api/app", "error"],
  ["ViaQ, without its guessed level", formatLines({ "@timestamp": TIME, level: "error", log_type: "application", message: "disk is full", kubernetes: KUBERNETES }), "shop/api/app", "none"],
  ["a journal record in ViaQ", formatLines({ "@timestamp": TIME, hostname: "node-a", log_type: "infrastructure", message: "disk is full", systemd: { u: { SYSLOG_IDENTIFIER: "kubenswrapper" } } }), "/kubelet/", "none"],
  ["Google's text, without the stream's severity", formatLines({ ...GOOGLE_ENTRY, severity: "ERROR", textPayload: "disk is full" }), "shop/api/app", "none"],
  ["Google's JSON payload", formatLines({ ...GOOGLE_ENTRY, severity: "ERROR", jsonPayload: { message: "disk is full" } }), "shop/api/app", "error"],
  ["OTLP with an observed time, and its resource last", JSON.stringify(createOtlpBatch({ timeUnixNano: "0", observedTimeUnixNano: NANOSECONDS, severityNumber: 18, body: { stringValue: "disk is full" } }), null, 2), "/api/", "error"],
  ["OTLP with a structured body", formatLines(createOtlpBatch({ timeUnixNano: NANOSECONDS, body: { kvlistValue: { values: [{ key: "msg", value: { stringValue: "disk is full" } }] } } })), "/api/", "none"],
  ["logcli with its common labels", `2025/03/04 11:00:09 Common labels: {container="app", namespace="shop"}\n${TIME} {pod="${POD}"}  disk is full\n`, "shop/api/app", "none"],
  ["Grafana's text download", `Total bytes processed: "1 kB"\n\n\n${Date.parse(TIME)}\t${TIME}\tdisk is full\n`, "/test/", "none"],
  ["Grafana's JSON download", JSON.stringify([{ line: "disk is full", timestamp: NANOSECONDS, fields: { pod: POD } }]), "/api/", "none"],
  ["the AWS CLI's events", JSON.stringify({ events: [{ timestamp: Date.parse(TIME), ingestionTime: 1, message: "disk is full" }] }, null, 4), "/test/", "none"],
  ["the Azure portal's CSV", `"TimeGenerated [UTC]",PodName,LogMessage\r\n"3/4/2025, 11:00:00.250 AM",${POD},"disk is full"\r\n`, "/api/", "none"],
  ["CSV with an upper-case header and padded names", `DATE,SERVICE,CONTENT\n${TIME}, api ,disk is full\n`, "/api/", "none"],
  ["CSV with a line number", `time,line,level,message\n${TIME},41,warn,disk is full\n`, "/test/", "warning"],
  ["CSV with semicolons and a title", `Logs of Tuesday\n\nDate;Service;Status;Content\n${TIME};api;error;disk is full\n`, "/api/", "none"],
])("reads %s", async (_name, content, emitter, level) => {
  const report = await analyzeFileContent(content);
  expect(listPatternDigests(report)).toEqual([`1 ${emitter} disk is full`]);
  expect(report).toMatchObject({ problems: [], patterns: [{ level, lastSeen: Date.parse(TIME) }] });
});

test("the same text at two levels gives two patterns", async () => {
  const batches = [9, 9, 9, 17, 17, 17].map((severityNumber) =>
    createOtlpBatch({ timeUnixNano: NANOSECONDS, severityNumber, body: { stringValue: "done" } }),
  );
  const { patterns } = await analyzeFileContent(formatLines(...batches));
  expect(patterns.map(({ level, count }) => `${count} ${level}`).sort()).toEqual(["3 error", "3 info"]);
});

test("reads exports in an archive, once each, and skips other tables", async () => {
  const content = formatExport(EXPORT_WRITERS["Kibana CSV"], RECORDS);
  const { report } = await analyzeFiles([
    ["case/kibana.csv", content],
    ["case/copy.csv.gz", gzipSync(content)],
    ["case/cpu.csv", `at,cores\n${TIME},4\n${TIME},5\n`],
  ]);
  expect(report.patterns.map(({ count }) => count)).toEqual([40, 40, 40]);
  expect(countSkipsByCode(report)).toEqual({ "duplicate-log": 1, "unknown-layout": 1 });
  expect(report.assumptions).toEqual([expect.stringContaining("no zone")]);
});

test("counts streams that differ only in their node, and more streams than one miner holds", async () => {
  const records = Array.from({ length: MAX_SUBSTREAMS + 5 }, (_, index) => ({
    ...API,
    node: `node-${index}`,
    time: START + 1,
    text: "ready",
  }));
  const report = await analyzeFileContent(formatExport(EXPORT_WRITERS["Datadog CSV"], records));
  expect(listPatternDigests(report)).toEqual([`${records.length} shop/api/app ready`]);
});

test.each([
  [
    "a failed shard",
    '{"_shards":{"failed":2},"hits":{"hits":[{"_source":{"message":"up"}}]}}',
    "failed on 2 of its shards",
  ],
  [
    "a record without text",
    formatLines({ _source: { message: "up" } }, { _source: { cpu: 1 } }),
    "1 of 2 records",
  ],
  [
    "an ambiguous date",
    "timestamp,message\n04.03.2025 11:00,up\n",
    '"04.03.2025 11:00" has an unknown format',
  ],
  ["a row with extra cells", `timestamp,message\n${TIME},up\n${TIME},up,down\n`, "row 3 has 3 cells"],
])("reports %s", async (_name, content, reason) => {
  const report = await analyzeFileContent(content);
  expect(report).toMatchObject({
    patterns: [{ count: 1 }],
    problems: [{ reason: expect.stringContaining(reason) }],
  });
});

test.each([
  ["search", '{"took":1,"hits":{"hits":[]}}'],
  ["Loki query", '{"status":"success","data":{"resultType":"streams","result":[]}}'],
])("an empty %s has no records", async (_name, content) => {
  await expect(analyzeFileContent(content)).rejects.toMatchObject({ code: "no-records" });
});

describe("an unknown layout", () => {
  const document = { at: TIME, meta: { owner: POD }, entry: "disk is full" };
  const fieldMapping = { text: "entry", time: "at", pod: "meta.owner" };
  const LAYOUTS = [
    ["an array", JSON.stringify([document, document])],
    ["a list in an object", JSON.stringify({ page: 1, rows: [document, document] }, null, 2)],
    ["hits", formatLines({ _source: document }, { _source: document })],
    ["CSV", `at,meta.owner,entry\n${`${TIME},${POD},disk is full\n`.repeat(2)}`],
  ];

  test.each(LAYOUTS)("lists the fields of %s", async (_name, content) => {
    await expect(analyzeFileContent(content!)).rejects.toMatchObject({
      code: "unknown-layout",
      fieldNames: ["at", "meta.owner", "entry"],
    });
  });

  test.each([...LAYOUTS, ["JSON lines", formatLines(document, document)]])(
    "reads %s with a mapping",
    async (_name, content) => {
      const report = await analyzeFileContent(content!, "test", { fieldMapping });
      expect(listPatternDigests(report)).toEqual(["2 /api/ disk is full"]);
      expect(report).toMatchObject({ problems: [], patterns: [{ lastSeen: Date.parse(TIME) }] });
    },
  );

  test("lists the only column of a quoted table", async () => {
    await expect(analyzeFileContent('"log_s"\n"up\n"\n"down\n"\n')).rejects.toMatchObject({
      fieldNames: ["log_s"],
    });
  });

  test("reports a name that no record has", async () => {
    const analyze = (mapping: object) =>
      analyzeFileContent(formatLines(document), "test", { fieldMapping: { ...fieldMapping, ...mapping } });
    await expect(analyze({ text: "body" })).rejects.toThrow(
      'test has no field "body". Its fields are at, meta.owner, entry.',
    );
    expect((await analyze({ node: "host" })).problems).toMatchObject([
      { reason: 'no record has the node field "host"' },
    ]);
  });
});

test.each([
  ["a line number", formatLines({ timestamp: TIME, line: 41, level: "INFO", message: "ready" })],
  [
    "ECS fields",
    formatLines({ "@timestamp": TIME, "log.level": "info", message: "ready", "ecs.version": "1.2.0" }),
  ],
  ["its own pod and namespace", formatLines({ ts: TIME, msg: "ready", namespace: "shop", pod: POD })],
  ["a list", formatLines({ time: TIME, msg: "ready", streams: [], users: [{ id: 1 }] })],
  ["tabs", "INFO\tready\n"],
  ["commas", "ready, waiting for work\n"],
])("an application's log with %s is not an export", async (_name, line) => {
  const report = await analyzeFileContent(line.repeat(3), "worker.log");
  expect(report.patterns).toMatchObject([{ count: 3, workload: "worker", bytes: 3 * line.length }]);
});
