// Measures the commands on generated input, and prints the tables of docs/performance.md.
// Usage: npm run bench -- [SCALE...], in units of 100 MB of logs. Requires tar, gzip, xz and zip.
import { createReadStream, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ServerProcess } from "../e2e/server-process";
import { LogGenerator, type LogStyle } from "./commands/log-generator";
import { type Measurement, measureCommand, measureKubehush, measureMedian } from "./commands/measure";
import { writeGather, writeLog } from "./commands/write-gather";

const BASE_SIZE = { logBytes: 100e6, events: 10_000, manyEvents: 30_000 };
/** Approximates the distribution of log formats in a real gather. */
const MIXED_STYLES: LogStyle[] = ["klog", "klog", "json", "klog", "logfmt", "klog"];

type Benchmark = () => Measurement | Promise<Measurement>;

const tempDirectory = mkdtempSync(join(tmpdir(), "kubehush-bench-"));
const getTempPath = (name: string): string => join(tempDirectory, name);

function writeInputs(scale: number): void {
  const options = { logBytes: scale * BASE_SIZE.logBytes, events: BASE_SIZE.events, styles: MIXED_STYLES };
  writeGather(getTempPath("gather"), options);
  writeGather(getTempPath("later"), { ...options, seed: 1 });
  writeGather(getTempPath("json"), { ...options, styles: ["json"] });
  writeGather(getTempPath("events"), {
    logBytes: 1e6,
    events: scale * BASE_SIZE.manyEvents,
    styles: MIXED_STYLES,
  });
  writeLog(getTempPath("one.log"), new LogGenerator(0), "klog", options.logBytes);
  measureCommand("tar", ["-czf", "gather.tar.gz", "gather"], tempDirectory);
  measureCommand("tar", ["-I", "xz -1", "-cf", "gather.tar.xz", "gather"], tempDirectory);
  measureCommand("zip", ["-qr", "gather.zip", "gather"], tempDirectory);
  for (const name of ["gather", "later"])
    measureKubehush("analyze", getTempPath(name), "-f", "json", "-o", getTempPath(`${name}.json`));
}

function createImportBenchmark(input: string): Benchmark {
  return () =>
    measureKubehush(
      "analyze",
      getTempPath(input),
      "--data-dir",
      mkdtempSync(getTempPath("store-")),
      "-o",
      getTempPath("out"),
    );
}

function createReportBenchmark(command: string, ...args: string[]): Benchmark {
  return () => measureKubehush(command, getTempPath("gather.json"), ...args, "-o", getTempPath("out"));
}

async function measureUpload(): Promise<Measurement> {
  const server = ServerProcess.fromCheckout(mkdtempSync(getTempPath("store-")));
  await server.start();
  try {
    const start = performance.now();
    const body = createReadStream(getTempPath("gather.tar.gz"));
    const request = { method: "POST", body, duplex: "half" } as unknown as RequestInit;
    const response = await fetch(new URL("/api/analyses", server.url), request);
    if (!response.ok) throw new Error(await response.text());
    return { seconds: (performance.now() - start) / 1000, cpuSeconds: 0, peakMiB: 0 };
  } finally {
    await server.kill();
  }
}

const REFERENCE_ROW = "`gzip -dc` of the gather";
const ROWS: Record<string, Benchmark> = {
  [REFERENCE_ROW]: () => measureCommand("gzip", ["-dc", getTempPath("gather.tar.gz")]),
  "Import: directory": createImportBenchmark("gather"),
  "Import: `.tar.gz`": createImportBenchmark("gather.tar.gz"),
  "Import: `.tar.gz`, uploaded": measureUpload,
  "Import: `.tar.xz`": createImportBenchmark("gather.tar.xz"),
  "Import: `.zip`": createImportBenchmark("gather.zip"),
  "Import: all logs JSON": createImportBenchmark("json"),
  "Import: one log file": createImportBenchmark("one.log"),
  "Import: mostly events": createImportBenchmark("events"),
  "`diff` of two directories": () =>
    measureKubehush("diff", getTempPath("gather"), getTempPath("later"), "-o", getTempPath("out")),
  "`diff` of two reports": createReportBenchmark("diff", getTempPath("later.json")),
  "`check --baseline`": createReportBenchmark("check", "--baseline", getTempPath("later.json")),
  ...Object.fromEntries(
    ["text", "md", "html", "csv", "json"].map((format) => [
      `Export: ${format}`,
      createReportBenchmark("analyze", "-f", format),
    ]),
  ),
  "Export: json, anonymised": createReportBenchmark("analyze", "-f", "json", "--anonymise"),
  "`savings`": createReportBenchmark("savings"),
  "`drop-rules`": createReportBenchmark("drop-rules", "--shipper", "vector"),
  "`bug-report`": createReportBenchmark("bug-report"),
};

function printRow(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

async function printTable(scale: number): Promise<void> {
  console.log(`\n### ${(scale * BASE_SIZE.logBytes) / 1e6} MB of logs\n`);
  printRow("Operation", "Time", "× `gzip -dc`", "Peak memory");
  printRow("---", "--:", "--:", "--:");
  let referenceSeconds = NaN;
  for (const [name, benchmark] of Object.entries(ROWS)) {
    const { seconds, peakMiB } = await measureMedian(benchmark);
    if (name === REFERENCE_ROW) referenceSeconds = seconds;
    printRow(
      name,
      `${seconds.toFixed(2)} s`,
      (seconds / referenceSeconds).toFixed(2),
      peakMiB ? `${peakMiB.toFixed(0)} MiB` : "",
    );
  }
}

try {
  const nodeStartup = await measureMedian(() => measureCommand(process.execPath, ["-e", ""]));
  const help = await measureMedian(() => measureCommand(process.execPath, ["dist/kubehush.js", "--help"]));
  console.log(
    `\`kubehush --help\` takes ${(1000 * help.seconds).toFixed(0)} ms, of which Node's start is ${(1000 * nodeStartup.seconds).toFixed(0)} ms.`,
  );
  for (const scale of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1, 10]) {
    writeInputs(scale);
    await printTable(scale);
    // zip would otherwise update the archive of the previous scale.
    rmSync(getTempPath("gather.zip"));
  }
} finally {
  rmSync(tempDirectory, { recursive: true });
}
