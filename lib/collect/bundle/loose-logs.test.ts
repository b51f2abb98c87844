import { describe, expect, test } from "vitest";
import {
  analyzeFileContent,
  analyzeFiles,
  countSkipsByCode,
  listPatternDigests,
} from "../../../test/gathers";
import {
  CRI,
  DOCKER,
  JOURNAL,
  PLAIN,
  POD,
  STAMPED,
  START,
  formatKlogTime,
  formatSyslogTime,
  generateLines,
} from "../../../test/samples";
import { MAX_SUBSTREAMS } from "../../mine/stream/stream-demultiplexer";

const SYNCED = "synced <number> carts";
const prefixLines = (prefix: string, text: string) => text.replace(/^(?=.)/gm, prefix);
const toMicroseconds = (time: string) => String(Date.parse(time) * 1000);

test.each([
  ["kubectl logs", PLAIN, "/api/"],
  ["kubectl logs --timestamps", STAMPED, "/api/"],
  ["kubectl logs, with its warning", `Defaulted container "app" out of: app, proxy\n${STAMPED}`, "/api/"],
  ["kubectl logs, with the prompt", `$ kubectl logs deploy/api\n${PLAIN}`, "/api/"],
  ["kubectl logs --prefix", prefixLines(`[pod/${POD}/app] `, PLAIN), "/api/app"],
  ["kubectl logs --prefix --timestamps", prefixLines(`[pod/${POD}/app] `, STAMPED), "/api/app"],
  ["a [pod] prefix", prefixLines(`[${POD}] `, PLAIN), "/api/"],
  ["a [pod] prefix, on a StatefulSet", prefixLines("[api-0] ", STAMPED), "/api/"],
  ["a [namespace/pod] prefix", prefixLines(`[shop/${POD}] `, PLAIN), "shop/api/"],
  ["kubetail", `Will tail 1 logs...\n${POD} app\n${prefixLines(`[${POD} app] `, PLAIN)}`, "/api/app"],
  ["stern", prefixLines(`${POD} app `, PLAIN), "/api/app"],
  ["stern --timestamps, on a StatefulSet", prefixLines("api-0 app ", STAMPED), "/api/app"],
  [
    "stern -A",
    `+ shop ${POD} › app\n${prefixLines(`shop ${POD} app `, PLAIN)}- shop ${POD} › app\n`,
    "shop/api/app",
  ],
  ["stern in colour", prefixLines(`\x1b[92m${POD}\x1b[0m \x1b[32mapp\x1b[0m `, PLAIN), "/api/app"],
  [
    "stern -o json",
    PLAIN.replace(/.+/g, (message) =>
      JSON.stringify({ message, nodeName: "n", namespace: "shop", podName: POD, containerName: "app" }),
    ),
    "shop/api/app",
  ],
  ["a runtime's file", CRI, "/api/"],
  ["Docker's file", DOCKER, "/api/"],
])("reads %s", async (_name, text, emitter) => {
  const report = await analyzeFileContent(text, "api.log");
  expect(listPatternDigests(report)).toEqual([`20 ${emitter} ${SYNCED}`]);
  expect(report.patterns[0]).toMatchObject({ firstSeen: START, periodSeconds: 10 });
  expect(report.totals).toMatchObject({ podLines: text.split("\n").length - 1, nodeLines: 0 });
});

test.each([
  ["short", `-- Logs begin at Tue 2025-03-04 --\n${JOURNAL}`],
  ["short-iso", generateLines((time) => `${time.slice(0, 19)}+0000 node-a kubelet[7]: volume is mounted`)],
  [
    "json",
    generateLines((time) =>
      JSON.stringify({
        __REALTIME_TIMESTAMP: toMicroseconds(time),
        _HOSTNAME: "node-a",
        SYSLOG_IDENTIFIER: "kubelet",
        MESSAGE: "volume is mounted",
      }),
    ),
  ],
])("reads journalctl -o %s", async (_name, text) => {
  const report = await analyzeFileContent(text);
  expect(listPatternDigests(report)).toEqual(["20 /kubelet/ volume is mounted"]);
  expect(report.patterns[0]).toMatchObject({ periodSeconds: 10, instances: [{ node: "node-a" }] });
  expect(report.totals.podLines).toBe(0);
});

test.each([
  ["worker-1 processed job", "worker-1 finished job"],
  ["order-24567 paid in full", "order-98765 paid in full"],
  ["2025-03-04T11:00:00Z INFO main: started"],
  ['{"kind":"Pod","apiVersion":"v1"}', "applied it"],
  ["starting: now", "apiVersion is old"],
  ['{"level":"info","msg":"saw","involvedObject":{"kind":"Pod"}}'],
])("classifies %j as a plain log", async (...messages) => {
  const { patterns, totals } = await analyzeFileContent(generateLines(() => messages.join("\n")));
  expect(new Set(patterns.map(({ workload }) => workload))).toEqual(new Set(["test"]));
  expect(totals).toMatchObject({ podLines: 20 * messages.length, skippedLines: 0 });
});

test("separates the records of interleaved pods", async () => {
  const text = generateLines((_, index) =>
    [`[pod/a-0/app] ERROR failed`, `[pod/b-0/app] INFO served ${index}`, `[pod/a-0/app] \tat main.go:1`].join(
      "\n",
    ),
  );
  const { patterns } = await analyzeFileContent(text);
  expect(patterns.map(({ workload, count, lines }) => [workload, count, lines]).sort()).toEqual([
    ["a", 20, 40],
    ["b", 20, 20],
  ]);
});

test("counts the lines of emitters above the substream limit", async () => {
  const text = Array.from(
    { length: MAX_SUBSTREAMS + 50 },
    (_, index) => `[pod/job-${index}/app] done\n`,
  ).join("");
  expect(listPatternDigests(await analyzeFileContent(text))).toEqual(
    [`50 /test/ done`, `${MAX_SUBSTREAMS} /job/app done`].sort(),
  );
});

describe("the timestamp in a line", () => {
  const formatWithSpace = (time: string) => time.replace("T", " ").replace("Z", "");
  const formatWithMonthName = (time: string) => new Date(time).toUTCString().slice(5, 25);

  test.each<[string, (time: string) => string]>([
    ["logrus", (time) => `time="${time}" level=info msg=tick`],
    ["logfmt", (time) => `level=info caller=a.go:1 ts=${time} msg=tick`],
    ["zap", (time) => `{"level":"info","ts":${Date.parse(time) / 1000},"msg":"tick"}`],
    [
      "zap's console",
      (time) => `${(Date.parse(time) / 1000).toExponential().replace("+9", "+09")}\tINFO\ttick`,
    ],
    ["pino", (time) => `{"level":30,"time":${Date.parse(time)},"msg":"tick"}`],
    ["JSON with the time last", (time) => `{"message":"tick","@timestamp":"${time}"}`],
    ["Go's log", (time) => `${formatWithSpace(time).replaceAll("-", "/")} tick`],
    ["Python's logging", (time) => `${formatWithSpace(time).replace(".", ",")} INFO tick`],
    [
      "a level, then a zone",
      (time) =>
        `[INFO] [${formatWithSpace(new Date(Date.parse(time) + 7_200_000).toISOString())} +0200] tick`,
    ],
    [
      "an access log",
      (time) =>
        `10.0.0.1 - - [${formatWithMonthName(time).replace(" ", "/").replace(" ", "/").replace(" ", ":")} +0000] "GET / HTTP/1.1" 200 5`,
    ],
    ["Redis", (time) => `1:M ${formatWithMonthName(time)}.250 * tick`],
    ["ctime", (time) => `Tue ${formatSyslogTime(time)} 2025: tick`],
  ])("is read from %s", async (_name, format) => {
    const { patterns } = await analyzeFileContent(`a\nbanner\nof some\nlength\n${generateLines(format)}`);
    const { count, firstSeen, periodSeconds } = patterns.find((pattern) => pattern.count > 1)!;
    expect([count, Math.floor(firstSeen! / 1000), periodSeconds]).toEqual([20, Math.floor(START / 1000), 10]);
  });

  const NEW_YEAR = Date.parse("2024-12-31T23:58:30Z");
  const klog = generateLines((time) => `I${formatKlogTime(time)}       1 main.go:12] tick`, NEW_YEAR);
  const formatDatedLine = (time: string) => `time="${time}" level=info msg=other\n`;

  test.each([
    ["klog", klog],
    ["a journal", generateLines((time) => `${formatSyslogTime(time)} node-a kubelet[7]: tick`, NEW_YEAR)],
    ["klog after a dated line", formatDatedLine("2024-12-31T23:00:00Z") + klog],
    ["klog before a dated line", klog + formatDatedLine("2025-01-01T01:00:00Z")],
  ])("crosses a year boundary in %s", async (_name, text) => {
    const { patterns, window } = await analyzeFileContent(text);
    expect(patterns.find(({ count }) => count === 20)).toMatchObject({
      firstSeen: NEW_YEAR,
      lastSeen: NEW_YEAR + 190_000,
      periodSeconds: 10,
    });
    expect(window!.end - window!.start).toBeLessThan(2 * 3_600_000);
  });

  test.each([
    ["no time at all", ""],
    ["a time on one line only", formatDatedLine("2025-03-04T11:00:00Z")],
  ])("is null for a log with %s, whose patterns are still ranked", async (_name, start) => {
    const { patterns } = await analyzeFileContent(
      start + generateLines((time) => `licence ends on ${time}\nretrying\nretrying`),
    );
    expect(patterns.slice(0, 2)).toMatchObject(
      [40, 20].map((count) => ({ count, firstSeen: null, ratePerMinute: null, periodSeconds: null })),
    );
  });
});

describe("fragments", () => {
  const parts: [string, string, boolean][] = [
    ["stdout", "syn", false],
    ["stderr", "oops", true],
    ["stdout", "ced 3 ca", false],
    ["stdout", "rts password=hun", false],
    ["stdout", "ter2", true],
  ];

  test.each<[string, (time: string, part: (typeof parts)[number]) => string]>([
    ["CRI", (time, [stream, text, isLast]) => `${time} ${stream} ${isLast ? "F" : "P"} ${text}`],
    [
      "Docker",
      (time, [stream, text, isLast]) => JSON.stringify({ log: isLast ? `${text}\n` : text, stream, time }),
    ],
  ])("are joined under %s, separately for stdout and stderr", async (_name, formatLine) => {
    const { patterns, totals } = await analyzeFileContent(
      generateLines((time) => parts.map((part) => formatLine(time, part)).join("\n")),
    );
    expect(patterns.map(({ count, lines, samples }) => [samples[0]!.text, count, lines]).sort()).toEqual([
      ["oops", 20, 20],
      ["synced 3 carts password=[redacted]", 20, 80],
    ]);
    expect(totals).toMatchObject({ podLines: 100, skippedLines: 0 });
  });

  test("are counted when the log ends before the final fragment", async () => {
    expect(listPatternDigests(await analyzeFileContent("2025-03-04T11:00:00Z stdout P half a li"))).toEqual([
      "1 /test/ half a li",
    ]);
  });
});

describe("a log that was collected twice", () => {
  const getPodLogPath = (name: string, pod = POD) => `b/cluster-resources/pods/logs/shop/${pod}/${name}.log`;
  const takeLastLines = (text: string, count: number) =>
    text
      .split(/(?<=\n)/)
      .slice(-count)
      .join("");
  const takeFirstLines = (text: string, count: number) =>
    text
      .split(/(?<=\n)/)
      .slice(0, count)
      .join("");
  const shiftToPreviousDay = (text: string) => text.replaceAll("Mar 04", "Mar 03");
  const BUILT = "2024-01-01 00:00:00 built\n";

  test.each<[string, Record<string, string>, number]>([
    ["under two names", { "a.log": PLAIN, "a copy.log": PLAIN }, 20],
    [
      "as current and previous, with no times",
      { [getPodLogPath("app")]: "a\nb\n", [getPodLogPath("app-previous")]: "a\nb\n" },
      2,
    ],
    [
      "once early and once late",
      { [getPodLogPath("app")]: PLAIN, [`early/${getPodLogPath("app")}`]: takeFirstLines(PLAIN, 5) },
      20,
    ],
    [
      "once complete and once as a tail",
      { [getPodLogPath("app")]: STAMPED, [`tail/${getPodLogPath("app")}`]: takeLastLines(STAMPED, 5) },
      20,
    ],
    [
      "with and without the runtime's prefix",
      { [getPodLogPath("app")]: STAMPED, [`raw/${getPodLogPath("app")}`]: CRI },
      20,
    ],
    [
      "as a journal and a part of it",
      { "a.log": JOURNAL, "b.log": takeLastLines(takeFirstLines(JOURNAL, 15), 10) },
      20,
    ],
  ])("counts once: %s", async (_name, files, expectedLineCount) => {
    const { report } = await analyzeFiles(Object.entries(files));
    expect(report.totals.podLines + report.totals.nodeLines - report.totals.skippedLines).toBe(
      expectedLineCount,
    );
    expect(countSkipsByCode(report)).toEqual({ "duplicate-log": 1 });
  });

  test.each<[string, Record<string, string>]>([
    [
      "two runs with one banner",
      { [getPodLogPath("app")]: "hello\nfine\n", [getPodLogPath("app-previous")]: "hello\ndead\n" },
    ],
    [
      "two runs of one build",
      {
        [getPodLogPath("app")]: BUILT + PLAIN,
        [getPodLogPath("app-previous")]: BUILT + PLAIN.replaceAll(" 11:", " 09:"),
      },
    ],
    [
      "replicas that log the same",
      { [getPodLogPath("app")]: PLAIN, [getPodLogPath("app", "api-6d4b7c9f58-m7wvz")]: PLAIN },
    ],
    ["two days of a journal", { syslog: JOURNAL, "syslog.1": shiftToPreviousDay(JOURNAL) }],
    [
      "two units' journals that both contain systemd lines",
      Object.fromEntries(
        ["kubelet", "crio"].map((unit) => [
          `${unit}.log`,
          JOURNAL.replaceAll("kubelet", unit) +
            takeFirstLines(JOURNAL, 3).replaceAll("kubelet", "systemd").replaceAll("volume", unit),
        ]),
      ),
    ],
  ])("is not reported for %s", async (_name, files) => {
    expect((await analyzeFiles(Object.entries(files))).report.totals.skippedLines).toBe(0);
  });
});

test("does not take a thread name in brackets for a pod", async () => {
  const text = generateLines((time) => `[pool-1-thread-2] ${time.slice(0, 23)} INFO cart is saved`);
  const { patterns } = await analyzeFileContent(text, "app.log");
  expect(patterns.map(({ workload }) => workload)).toEqual(["app"]);
});

describe("indented JSON", () => {
  const formatRecords = (indent: string, prefix = (_time: string) => "") =>
    generateLines((time) => {
      const error = { message: 'key "a": denied', codes: [7, 9] };
      const record = { level: "error", msg: "sync failed", kind: "Pod", error, ts: time };
      return prefixLines(prefix(time), JSON.stringify(record, null, indent));
    });
  const summarize = async (text: string) =>
    (await analyzeFileContent(text, "app.log")).patterns.map(({ id, count, level, firstSeen, lastSeen }) => ({
      ...{ id, count, level, firstSeen, lastSeen },
    }));

  test.each([
    ["spaces", formatRecords("  ")],
    ["trailing spaces", formatRecords("  ").replaceAll("\n", "  \n")],
    ["tabs and CRLF", formatRecords("\t").replaceAll("\n", "\r\n")],
    ["the kubelet's timestamps", formatRecords("  ", (time) => `${time} `)],
    ["a shell prompt", `$ kubectl logs deploy/app | jq .\n${formatRecords("  ")}`],
  ])("with %s gives the pattern of one-line records", async (_name, text) => {
    const expected = await summarize(formatRecords(""));
    expect(expected).toMatchObject([{ count: 20, level: "error", firstSeen: expect.anything() }]);
    expect(await summarize(text)).toEqual(expected);
  });
});
