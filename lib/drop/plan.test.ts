import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { analyzeAsRoutine, planTopPattern } from "../../test/drop-rules";
import { type Scenario, analyzeScenarios, buildGatherFiles } from "../../test/gathers";
import { onigmo, re2, rust } from "../../test/regex-engines";
import { emitEvents, emitKubeletLogs, emitLogs } from "../../test/scenarios";
import { planDrops } from "./plan";
import { anchorRegex, escapeLiteral } from "./regex";
import { compileRule } from "./rule";

const LEASE = "I leaderelection.go:209] successfully renewed lease shop/api";
const KLOG = "I1231 23:59:59.000001   48213 ";
const WORDS =
  "secret role service route job lease node quota proxy image build policy volume ingress claim".split(" ");
const ENGINES = Object.entries({ re2, rust, ...(onigmo && { onigmo }) });

test("only an active pattern with the verdict quiet gets a rule, scoped to its workload", async () => {
  const { rules, refused, bytes } = planDrops(
    await analyzeScenarios(
      emitLogs(2, LEASE),
      emitLogs({ everySeconds: 2, endedSecondsAgo: 1800 }, LEASE, { workload: "old" }),
      emitLogs(2, "E client.go:88] dial tcp 172.30.41.7:5432: connect: connection refused", {
        workload: "web",
      }),
    ),
  );
  expect([refused, rules]).toMatchObject([
    [],
    [{ lines: 1800, bytes, rule: { namespace: "shop", container: "api" } }],
  ]);
  const { matchesPod } = compileRule(rules[0]!.rule);
  const pods = [
    "api-79f8c6d5b4-zzzzz",
    "api-db-x2k9q",
    "api-gateway-79f8c6d5b4-x2k9q",
    "my-api-79f8c6d5b4-x2k9q",
  ];
  expect(pods.map(matchesPod)).toEqual([true, false, false, false]);
});

describe.each<{ name: string; line: (tick: number) => string; drops: string[]; keeps: string[] }>([
  {
    name: "klog",
    line: () => LEASE,
    drops: ["", "\n", "\r\n"].map(
      (end) => `${KLOG}leaderelection.go:283] successfully renewed lease shop/api${end}`,
    ),
    keeps: [
      `${KLOG.replace("I", "E")}leaderelection.go:209] successfully renewed lease shop/api`,
      `${KLOG}other.go:209] successfully renewed lease shop/api`,
      `${KLOG}leaderelection.go:209] successfully renewed lease shop/api, but late`,
      `panic: nil map\n${KLOG}leaderelection.go:209] successfully renewed lease shop/api`,
      `${KLOG}leaderelection.go:209] successfully renewed lease shop/api\npanic`,
    ],
  },
  {
    name: "JSON with its message last",
    line: (tick) =>
      JSON.stringify({
        ts: 1700000000.5 + tick,
        took: `${tick % 90}ms`,
        errors: 0,
        level: "info",
        msg: 'synced "cart"',
      }),
    drops: [String.raw`{"ts":1800000000.25,"took":"1.5s","errors":0,"level":"info","msg":"synced \"cart\""}`],
    keeps: [
      String.raw`{"ts":1800000000.25,"took":"3ms","errors":2,"level":"info","msg":"synced \"cart\""}`,
      String.raw`{"ts":1800000000.25,"took":"3ms","errors":0,"level":"error","msg":"synced \"cart\""}`,
    ],
  },
  {
    name: "a level that is a number",
    line: (tick) => JSON.stringify({ level: 30, time: 1700000000000 + tick, msg: "cache is warm" }),
    drops: ['{"level":30,"time":1800000000000,"msg":"cache is warm"}'],
    keeps: ['{"level":40,"time":1800000000000,"msg":"cache is warm"}'],
  },
  {
    name: "logfmt",
    line: (tick) => `time="2025-03-04T11:00:0${tick % 10}Z" level=info msg="cache is warm" entries=${tick}`,
    drops: ['time="2026-01-01T00:00:00.123Z" level=info msg="cache is warm" entries=99999'],
    keeps: ['time="2026-01-01T00:00:00Z" level=info msg="cache is warm" entries=9 err="disk full"'],
  },
  {
    name: "an access log",
    line: (tick) =>
      `10.128.${tick % 50}.2 - - [04/Mar/2025:11:00:00 +0000] "GET /healthz HTTP/1.1" 200 2 "-" "kube-probe/1.31"`,
    drops: ['10.9.9.9 - - [01/Apr/2026:00:00:00 +0000] "GET /healthz HTTP/1.1" 200 2 "-" "kube-probe/1.31"'],
    keeps: [
      '10.9.9.9 - - [01/Apr/2026:00:00:00 +0000] "GET /healthz HTTP/1.1" 503 2 "-" "kube-probe/1.31"',
      '10.9.9.9 - - [01/Apr/2026:00:00:00 +0000] "GET /orders HTTP/1.1" 200 2 "-" "kube-probe/1.31"',
      '10.9.9.9 - - [01/Apr/2026:00:00:00 +0000] "GET /healthz HTTP/1.1" 302 2 "-" "kube-probe/1.31"',
      '10.9.9.9 - - [01/Apr/2026:00:00:00 +0000] "POST /healthz HTTP/1.1" 200 2 "-" "kube-probe/1.31"',
      '10.9.9.9 - - [01/Apr/2026:00:00:00 +0000] "GET /healthz HTTP/1.1" 200 2 "-" "curl/8.5.0"',
    ],
  },
  {
    name: "a slot with few names",
    line: (tick) => `I a.go:1] compacted shard-${tick % 5}`,
    drops: [`${KLOG}a.go:1] compacted shard-4`],
    keeps: [`${KLOG}a.go:1] compacted shard-77`, `${KLOG}a.go:1] compacted nothing`],
  },
  {
    name: "a slot with many names",
    line: (tick) => `I a.go:1] compacted shard-${tick}`,
    drops: [`${KLOG}a.go:1] compacted shard-77000`],
    keeps: [`${KLOG}a.go:1] compacted index-7`, `${KLOG}a.go:1] compacted nothing`],
  },
  {
    name: "a constant ratio",
    line: () => 'level=debug msg="3 of 3 members in sync"',
    drops: [],
    keeps: ["0 of 3", "3 of 4"].map((ratio) => `level=debug msg="${ratio} members in sync"`),
  },
  {
    name: "a ratio whose operands are always equal",
    line: (tick) => `I a.go:1] ${tick % 3 ? "3 of 3" : "5 of 5"} members in sync`,
    drops: [],
    keeps: ["3 of 5", "0 of 3"].map((ratio) => `${KLOG}a.go:1] ${ratio} members in sync`),
  },
  {
    name: "a progress index",
    line: (tick) => `I a.go:1] applied manifest ${(tick % 200) + 1} of 200`,
    drops: [],
    keeps: ["0 of 200", "7 of 9"].map((ratio) => `${KLOG}a.go:1] applied manifest ${ratio}`),
  },
  {
    name: "a count that was never zero",
    line: (tick) => `I a.go:1] discovered ${20 + (tick % 70)} backends`,
    drops: [`${KLOG}a.go:1] discovered 140 backends`],
    keeps: ["0", "-1"].map((count) => `${KLOG}a.go:1] discovered ${count} backends`),
  },
  {
    name: "a constant duration and a constant server address",
    line: () => "I a.go:1] polling 10.0.0.5:5432 again in 30s",
    drops: [],
    keeps: ["10.0.0.6:5432 again in 30s", "10.0.0.5:5432 again in 5m"].map(
      (end) => `${KLOG}a.go:1] polling ${end}`,
    ),
  },
  {
    name: "an outcome inside an object",
    line: (tick) =>
      JSON.stringify({ level: "debug", msg: "served", res: { code: 200, ok: true, ms: tick + 1 } }),
    drops: ['{"level":"debug","msg":"served","res":{"code":200,"ok":true,"ms":5000}}'],
    keeps: ['"code":500,"ok":true', '"code":200,"ok":false'].map(
      (members) => `{"level":"debug","msg":"served","res":{${members},"ms":5}}`,
    ),
  },
  {
    name: "digits in a key",
    line: () => '{"level":"debug","msg":"totals","http_2xx":4}',
    drops: [],
    keeps: ['{"level":"debug","msg":"totals","http_5xx":4}'],
  },
  {
    name: "a slot for any word",
    line: (tick) => `I a.go:1] running sync for ${WORDS[tick % WORDS.length]} "shop/item-${tick}"`,
    drops: [`${KLOG}a.go:1] running sync for widget "shop/item-9000"`],
    keeps: [`${KLOG}a.go:1] running sync for failed "shop/item-1"`],
  },
  {
    name: "regex and config metacharacters",
    line: () => "+ '['  ${HOME} <a|b> `x` é\t(c*)",
    drops: ["+ '['  ${HOME} <a|b> `x` é\t(c*)"],
    keeps: ["+ '['  ${HOME} <a> `x` é\t(c*)"],
  },
])("$name", ({ line, drops, keeps }) => {
  test.each(ENGINES)("in %s", async (_, engine) => {
    const files = buildGatherFiles(emitLogs(4, line));
    const { rules, refused } = planTopPattern(await analyzeAsRoutine(files));
    expect(refused).toEqual([]);
    const { line: regex, unless = "\\A\\z" } = rules[0]!.rule;
    const log = [...files].find(([path]) => path.endsWith(".log"))![1];
    const raw = log
      .trimEnd()
      .split("\n")
      .map((rawLine) => rawLine.slice(rawLine.indexOf(" ") + 1));
    const texts = [...raw, ...drops, ...keeps];
    const [lineMatches, unlessMatches] = [regex, unless].map((source) =>
      engine(texts.map((text) => [source, text])),
    );
    expect(texts.filter((_, index) => !lineMatches![index] || unlessMatches![index])).toEqual(keeps);
  });
});

test.each(ENGINES)(
  "an escaped literal matches its text, but not with a trailing newline, in %s",
  (_, engine) => {
    const texts = fc.sample(
      fc.oneof(fc.string({ unit: "binary-ascii" }), fc.string({ unit: "grapheme" })),
      150,
    );
    expect(texts.map(escapeLiteral).join("")).not.toMatch(/['`$\r\n]/);
    expect(engine(texts.map((text) => [anchorRegex(escapeLiteral(text)), text]))).not.toContain(false);
    expect(engine(texts.map((text) => [anchorRegex(escapeLiteral(text)), `${text}\n`]))).not.toContain(true);
  },
);

test("a dominant value is enumerated, although the slot has more values than were counted", async () => {
  const files = buildGatherFiles(emitLogs(0.5, (tick) => `I a.go:1] queue depth ${tick % 150 ? 1 : tick}`));
  const { rules } = planTopPattern(await analyzeAsRoutine(files));
  const lines = ["1", "77777"].map((depth) => `${KLOG}a.go:1] queue depth ${depth}`);
  expect(lines.map(compileRule(rules[0]!.rule).dropsLine)).toEqual([true, false]);
});

test("an unknown pattern id is an input error", async () => {
  const report = await analyzeScenarios(emitLogs(2, LEASE));
  expect(() => planDrops(report, { patternIds: ["none"] })).toThrow(
    expect.objectContaining({ code: "not-found", values: { patternId: "none" } }),
  );
});

describe("a rule is refused", () => {
  const mixLines =
    (formatFrequentLine: (tick: number) => string, rareLine: string): Scenario =>
    (gather) =>
      gather.addPod({
        namespace: "shop",
        workload: "api",
        log: [
          ...gather.generateLog({ everySeconds: 4 }, formatFrequentLine),
          ...gather.generateLog({ everySeconds: 30 }, () => rareLine),
        ],
      });
  const formatSyncLine = (tick: number) =>
    `I a.go:1] running sync for ${WORDS[tick % WORDS.length]} "shop/item-${tick}"`;

  test.each<[string, Scenario]>([
    [
      "also matches another pattern",
      mixLines(formatSyncLine, 'I a.go:1] running sync for skipped "shop/item-1"'),
    ],
    ["span several lines", emitLogs(4, () => ["I a.go:1] the config is:", "  size: 3"])],
    ["contain secrets", emitLogs(4, "I a.go:1] connected with password=hunter2hunter2")],
    ["truncated", emitLogs(60, `I a.go:1] ${"very long ".repeat(500)}`)],
    [
      "free text",
      emitLogs(4, (tick) => `level=info msg=seen note=${WORDS[tick % 15]} and ${WORDS[tick % 14]} too`),
    ],
    ["an outcome", emitLogs(4, (tick) => `level=debug msg=flushed failures=${tick % 40}`)],
    ["an outcome", emitLogs(4, (tick) => `I a.go:1] ${80 + (tick % 21)} of 100 members in sync`)],
    ["an outcome", emitLogs(4, (tick) => `I a.go:1] ${tick} of ${tick} members in sync`)],
    [
      "or a path",
      emitLogs(4, (tick) => `level=debug msg=served path=/${WORDS[tick % 15]}/${WORDS[tick % 14]}`),
    ],
    [
      "vary together",
      emitLogs(4, (tick) => `I a.go:1] ${["2 of 3", "3 of 3", "5 of 5"][tick % 3]} members in sync`),
    ],
    ["It is an event", emitEvents(10, "Synced", "Synced the cache")],
    ["node's journal", emitKubeletLogs(4, LEASE)],
  ])("with %j", async (expectedReason, scenario) => {
    expect(planTopPattern(await analyzeAsRoutine(buildGatherFiles(scenario)))).toMatchObject({
      rules: [],
      refused: [{ why: expect.stringContaining(expectedReason) }],
    });
  });

  test("when it would match the lines of a fault", async () => {
    const report = await analyzeAsRoutine(
      buildGatherFiles(mixLines(formatSyncLine, 'I a.go:1] running sync for skipped "shop/item-1"')),
    );
    const { id } = report.patterns.find(({ template }) => template.includes("skipped"))!;
    const fault = {
      ...report.findings[0]!,
      verdict: "fix" as const,
      title: "Syncs are skipped",
      patternIds: [id],
    };
    expect(
      planTopPattern({
        ...report,
        findings: [
          fault,
          ...report.findings.map((finding) => ({
            ...finding,
            patternIds: finding.patternIds.filter((other) => other !== id),
          })),
        ],
      }).refused,
    ).toMatchObject([{ why: "The rule would hide a fault: Syncs are skipped." }]);
  });

  test.each([
    ["would hide a fault", "E client.go:88] dial tcp 172.30.41.7:5432: connect: connection refused"],
    ["not known to be harmless", "E a.go:1] the ledger is odd"],
  ])("even when requested by id, if it %s", async (expectedReason, line) => {
    const report = await analyzeScenarios(emitLogs(30, line));
    expect(planDrops(report, { patternIds: [report.patterns[0]!.id] })).toMatchObject({
      rules: [],
      refused: [{ why: expect.stringContaining(expectedReason) }],
    });
  });
});
