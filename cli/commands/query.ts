import { createInterface } from "node:readline/promises";
import { analyzeQuery } from "../../lib/analysis/analyze-query";
import { loadKnownIssues } from "../../lib/analysis/known-issues-file";
import { QueryReader } from "../../lib/collect/log-store/query-reader";
import { InputError } from "../../lib/core/errors";
import { formatTime, sanitizeLines } from "../../lib/core/format";
import type { QueryPreview } from "../../lib/sources/log-store/log-store";
import type { Product } from "../../lib/sources/log-store/products";
import type { LogStoreRequest } from "../../lib/sources/log-store/request";
import { describeProgress, describeVolume, isLargeRead } from "../../lib/sources/log-store/volume";
import { type ReportFlags, printReport } from "../io/print-report";
import { runWithStatusBar } from "../io/progress-bar";
import { type QueryRequestFlags, buildQueryRequest } from "../io/query-request";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"];

export interface QueryFlags extends QueryRequestFlags, ReportFlags {
  dryRun?: boolean;
  yes?: boolean;
  dataDir?: string;
  knownIssues?: string;
}

export async function runQueryCommand(product: Product, url: string, flags: QueryFlags): Promise<void> {
  const request = buildQueryRequest(product, url, flags);
  const knownIssues = await loadKnownIssues(flags.knownIssues);
  const controller = new AbortController();
  const reader = new QueryReader(request, controller.signal);
  const preview = await reader.preview();
  if (flags.dryRun) return console.log(formatPreview(preview, request));
  console.error(formatPreview(preview, request));
  if (isLargeRead(preview) && !flags.yes && process.stdin.isTTY && process.stderr.isTTY) await confirmRead();

  // The first signal ends the read, and the report covers the lines so far. A second one ends the process.
  const stopRead = (): void => controller.abort();
  for (const signal of STOP_SIGNALS) process.once(signal, stopRead);
  const analysis = await runWithStatusBar((updateBar) =>
    analyzeQuery(reader, {
      knownIssues,
      onProgress: (progress) => updateBar(progress.fraction, describeProgress(progress)),
    }),
  );
  for (const signal of STOP_SIGNALS) process.off(signal, stopRead);
  await printReport(analysis.report, flags);
  if (flags.dataDir !== undefined)
    await (await import("../../db/save-analysis")).saveAnalysisAt(analysis, flags.dataDir);
}

function formatPreview(preview: QueryPreview, { from, to }: LogStoreRequest): string {
  const lines = [
    `Connected to ${preview.server}.`,
    `Query: ${preview.query || "all documents"}, from ${formatTime(from)} to ${formatTime(to)}.`,
    describeVolume(preview),
    ...preview.warnings.map((warning) => `Warning: ${warning}.`),
  ];
  return sanitizeLines(lines.join("\n"));
}

async function confirmRead(): Promise<void> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D close the interface without an answer.
  const answer = await new Promise<string>((resolve) => {
    terminal.once("close", () => resolve(""));
    terminal.question("Read it? [y/N] ").then(resolve, () => resolve(""));
  });
  terminal.close();
  if (!/^y(?:es)?$/i.test(answer.trim()))
    throw new InputError(
      "empty-selection",
      "Nothing was read. Narrow --query or the time range, or pass --yes.",
    );
}
