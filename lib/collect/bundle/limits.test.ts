import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { compressWith, createTar, createTempDirectory, createZip } from "../../../test/archives";
import { CAPTURED_AT, analyzeFileContent, createInput, listPatternDigests } from "../../../test/gathers";
import {
  analyzeLargeInput,
  createRotatedLogFactory,
  generateBatches,
  generateEventList,
  generateRandomLine,
  generateTar,
} from "../../../test/large-inputs";
import { EVENT, PLAIN, createList, serializeJson } from "../../../test/samples";
import { runAnalysis } from "../../analysis/analyze";
import { sumBy } from "../../core/arrays";
import { buildDemoGather } from "../../demo/demo-gather";
import { MAX_EMITTER_TEMPLATES } from "../../mine/patterns/log-patterns";

const MIB = 1 << 20;
const LOG = "20 /api/ synced <number> carts";
const createLimitError = (limit: string, maximum: number) => ({
  code: "limit-exceeded",
  values: { limit, maximum },
});

describe.each([1, 2])("on %i threads", (threads) => {
  const analyzeWithLimits = async (bytes: Buffer | string, limits: object) =>
    analyzeFileContent(bytes, "test", { threads, limits });
  const HIGH_RATIO_GZIP = gzipSync("x".repeat(3 * MIB));

  test("rejects too many files, events or decompressed bytes", async () => {
    const threeFiles = await createTar(["a", "b", "c"].map((name) => [`${name}.log.gz`, gzipSync(PLAIN)]));
    await expect(analyzeWithLimits(threeFiles, { files: 2 })).rejects.toMatchObject(
      createLimitError("files", 2),
    );
    await expect(analyzeWithLimits(threeFiles, { unpackedBytes: 2048 })).rejects.toMatchObject(
      createLimitError("unpackedBytes", 2048),
    );
    await expect(
      analyzeWithLimits(serializeJson(createList([EVENT, EVENT])), { events: 1 }),
    ).rejects.toMatchObject(createLimitError("events", 1));
  });

  test("abandons one file over the compression ratio, and rejects a bundle of them", async () => {
    const limits = { ratio: 100, ratioFromBytes: 2 * MIB };
    const report = await analyzeWithLimits(
      await createTar([
        ["high-ratio.log.gz", HIGH_RATIO_GZIP],
        ["api.log", PLAIN],
      ]),
      limits,
    );
    expect(report.problems).toEqual([
      { path: "high-ratio.log.gz", reason: "it unpacks to more than 100 times its size, which is the limit" },
    ]);
    expect(listPatternDigests(report)).toContain(LOG);
    const manyFiles = gzipSync(
      await createTar(Array.from({ length: 9 }, (_, index) => [`${index}.log.gz`, HIGH_RATIO_GZIP])),
    );
    await expect(analyzeWithLimits(manyFiles, limits)).rejects.toMatchObject(createLimitError("ratio", 100));
  });
});

test("stops at the nesting limit for archives and compression, and reads other files", async () => {
  let [archive, layers] = [Buffer.from(PLAIN), Buffer.from(PLAIN)];
  for (let depth = 0; depth < 5; depth++)
    [archive, layers] = [createZip([["in.zip", archive]]), gzipSync(layers)];
  const report = await analyzeFileContent(
    await createTar([
      ["deep.zip", archive],
      ["deep.log.gz", layers],
      ["api.log", PLAIN],
    ]),
  );
  expect(report.problems.map(({ reason }) => reason)).toEqual([
    "archives are nested more than 4 deep, which is the limit",
    "it is compressed more than 4 times over, which is the limit",
  ]);
  expect(listPatternDigests(report)).toEqual([LOG]);
});

test("skips a file whose path exceeds the length limit", async () => {
  const { report } = await runAnalysis(
    [
      createInput([
        [`${"a/".repeat(2048)}b.log`, PLAIN],
        ["logs/api.log", PLAIN],
      ]),
    ],
    { threads: 1 },
  );
  expect(report.skipped).toMatchObject([{ code: "path-too-long", files: 1 }]);
  expect(listPatternDigests(report)).toEqual([LOG]);
});

test("lists at most 200 damaged files", async () => {
  const files = Array.from({ length: 230 }, (_, index): [string, string] => [
    `namespaces/n${index}/core/events.yaml`,
    "a: [",
  ]);
  const { problems } = await analyzeFileContent(await createTar([...files, ["api.log", PLAIN]]));
  expect([problems.length, problems.at(-1)!.path]).toEqual([201, "30 more files"]);
});

test("gives the same report when summaries spill to disk", async () => {
  const files = buildDemoGather(CAPTURED_AT).buildFiles();
  const analyzeWithBudget = (summaryBytes?: number) =>
    runAnalysis([createInput(files)], { threads: 1, summaryBytes });
  expect(await analyzeWithBudget(20_000)).toEqual(await analyzeWithBudget());
});

test("merges a workload's rarest templates across its files, in any file order", async () => {
  const files = [0, 1, 2].map((log): [string, string] => [
    `namespaces/shop/pods/api-0/app/app/logs/rotated/${log}`,
    [...generateBatches(4000, (line) => generateRandomLine(log * 4000 + line))].join(""),
  ]);
  const { report } = await runAnalysis([createInput(files)], { threads: 1 });
  expect(report.patterns.length).toBeLessThanOrEqual(MAX_EMITTER_TEMPLATES + 1);
  expect(report.patterns.find(({ count }) => count === 2000)!.template).toContain("too varied to group");
  expect(sumBy(report.patterns, ({ count }) => count)).toBe(12_000);
  expect(
    listPatternDigests((await runAnalysis([createInput(files.toReversed())], { threads: 1 })).report),
  ).toEqual(listPatternDigests(report));
});

describe("memory", { timeout: 300_000 }, () => {
  test.each(["gzip -9", "xz -1", "zstd", "bzip2"])(
    "is bounded when %s input decompresses to 50 GiB",
    async (command) => {
      const compressed = compressWith(command, Buffer.alloc(32 * MIB, "x"));
      const { status, stderr, peakMiB } = await analyzeLargeInput(Array(1600).fill(compressed));
      expect([status, stderr]).toEqual([3, expect.stringContaining("more than 1000 times its size")]);
      expect(peakMiB).toBeLessThan(500);
    },
  );

  test.each([
    ["workers", "log.xz"],
    ["the main thread", "xz"],
  ])("is released cleanly when a limit is exceeded during xz decoding on %s", async (_name, extension) => {
    const highRatioXz = Buffer.concat(Array(15).fill(compressWith("xz -0", Buffer.alloc(32 * MIB, "x"))));
    const { status, stderr } = await analyzeLargeInput([
      await createTar([..."abcde"].map((name) => [`${name}.${extension}`, highRatioXz])),
    ]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("1000:1")]);
  });

  test("is bounded for a line of 1 GiB, all of which is counted", async () => {
    const { report, peakMiB } = await analyzeLargeInput(Array(1024).fill(Buffer.alloc(MIB, "word ")));
    expect(report.totals).toMatchObject({ podLines: 1, logBytes: 1024 * MIB + 1 });
    expect(peakMiB).toBeLessThan(400);
  });

  test("is bounded for a million lines with distinct token signatures, all of which are counted", async () => {
    const { report, peakMiB } = await analyzeLargeInput(generateBatches(1_000_000, generateRandomLine));
    expect(report.totals).toMatchObject({ podLines: 1_000_000, skippedLines: 0 });
    expect(report.patterns.find(({ template }) => template.includes("too varied"))!.count).toBeGreaterThan(
      990_000,
    );
    expect(peakMiB).toBeLessThan(500);
  });

  test("stays within 1 GiB for 500,000 events in one list", async () => {
    const { report, peakMiB } = await analyzeLargeInput(generateEventList(500_000, "json"), [
      "--data-dir",
      createTempDirectory(),
    ]);
    expect(report.totals.eventObjects).toBe(500_000);
    expect(peakMiB).toBeLessThan(1024);
  });

  test("less than doubles for ten times as many logs", async () => {
    const measurePeakMiB = async (logCount: number) => {
      const { report, peakMiB } = await analyzeLargeInput(
        generateTar(logCount, createRotatedLogFactory(600)),
      );
      expect(report.totals).toMatchObject({ podLines: logCount * 600, skippedLines: 0 });
      return peakMiB;
    };
    expect(await measurePeakMiB(2400)).toBeLessThan(2 * (await measurePeakMiB(240)));
  });
});
