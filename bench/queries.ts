// Compares `kubehush query` with `kubehush analyze` of the same records as pod logs. It starts OpenSearch, and also
// measures Loki if KUBEHUSH_TEST_LOKI has the URL of one.
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { groupBy } from "../lib/core/arrays";
import { createLokiApi } from "../test/log-stores/loki";
import { startOpenSearch } from "../test/log-stores/opensearch";
import { type LogRecord, RANGE, START, toFluentBitDocument, toLokiStreams } from "../test/log-stores/records";
import { LogGenerator, STYLES } from "./commands/log-generator";
import { type Measurement, measureKubehush, measureMedian } from "./commands/measure";

const LINE_COUNT = Number(process.env.LINE_COUNT ?? 500_000);
const BATCH_SIZE = 10_000;
const WORKLOAD_COUNT = 20;
const DURATION_MS = 3_000_000;

const directory = mkdtempSync(join(tmpdir(), "kubehush-bench-"));
const reportFile = join(directory, "report.json");
const tenant = `bench-${Date.now()}`;
const generators = Array.from({ length: WORKLOAD_COUNT }, (_, seed) => new LogGenerator(seed + 1));

function generateRecord(index: number): LogRecord {
  const workload = index % WORKLOAD_COUNT;
  const time = START + Math.floor((index * DURATION_MS) / LINE_COUNT);
  const line = generators[workload]!.generateLine(STYLES[workload % STYLES.length]!, time);
  const text = line.slice(line.indexOf(" ") + 1, -1);
  return { time, namespace: "bench", pod: `service${workload}-0`, container: "main", line: text };
}

function appendPodLogs(records: LogRecord[]): void {
  for (const podRecords of groupBy(records, ({ pod }) => pod)) {
    const logDirectory = join(directory, `gather/namespaces/bench/pods/${podRecords[0].pod}/main/main/logs`);
    mkdirSync(logDirectory, { recursive: true });
    const lines = podRecords.map(({ time, line }) => `${new Date(time).toISOString()} ${line}\n`);
    appendFileSync(join(logDirectory, "current.log"), lines.join(""));
  }
}

async function measureInput(name: string, args: string[], baseline?: Measurement): Promise<Measurement> {
  const result = await measureMedian(() =>
    measureKubehush(...args, "--format", "json", "--output", reportFile),
  );
  const { totals } = JSON.parse(readFileSync(reportFile, "utf8")) as {
    totals: { podLines: number; patterns: number };
  };
  if (totals.podLines !== LINE_COUNT)
    throw new Error(`${name}: read ${totals.podLines} of ${LINE_COUNT} lines.`);
  const formatDuration = (field: "seconds" | "cpuSeconds"): string =>
    `${result[field].toFixed(1)} s (${(result[field] / (baseline ?? result)[field]).toFixed(1)}x)`;
  console.log(
    `${name}: ${formatDuration("seconds")} elapsed, ${formatDuration("cpuSeconds")} CPU, ${result.peakMiB.toFixed(0)} MiB, ${totals.patterns} patterns`,
  );
  return result;
}

const loki = process.env.KUBEHUSH_TEST_LOKI ? createLokiApi(process.env.KUBEHUSH_TEST_LOKI) : undefined;
const openSearch = await startOpenSearch();
try {
  for (let offset = 0; offset < LINE_COUNT; offset += BATCH_SIZE) {
    const length = Math.min(BATCH_SIZE, LINE_COUNT - offset);
    const records = Array.from({ length }, (_, index) => generateRecord(offset + index));
    appendPodLogs(records);
    await openSearch.addDocuments("bench", records.map(toFluentBitDocument));
    await loki?.push(tenant, toLokiStreams(records));
  }
  const baseline = await measureInput("Pod logs", ["analyze", join(directory, "gather")]);
  const range = ["--from", RANGE.from, "--to", RANGE.to];
  await measureInput(
    "OpenSearch",
    ["query", "opensearch", openSearch.url, "--index", "bench", ...range],
    baseline,
  );
  if (loki) await measureInput("Loki", ["query", "loki", loki.url, "--tenant", tenant, ...range], baseline);
} finally {
  await openSearch.stop();
  rmSync(directory, { recursive: true });
}
