import type { CollectedData } from "../collect/collected-data";
import type { QueryReader } from "../collect/log-store/query-reader";
import { InputError } from "../core/errors";
import { formatTime } from "../core/format";
import type { QueryProgress } from "../sources/log-store/volume";
import { type AnalyzeOptions, runAnalysis } from "./analyze";
import type { Analysis } from "./build-analysis";

export interface QueryOptions extends Pick<AnalyzeOptions, "knownIssues"> {
  onProgress?: (progress: QueryProgress) => void;
}

/** Analyses the result of a log store query, as an export of the same records. */
export async function analyzeQuery(
  reader: QueryReader,
  { knownIssues, onProgress }: QueryOptions = {},
): Promise<Analysis> {
  await reader.preview();
  const analysis = await runAnalysis([{ name: reader.name, open: () => reader.readChunks(onProgress) }], {
    knownIssues,
    fieldMapping: reader.request.fields,
    amendData: (collectedData) => addQueryProblems(collectedData, reader),
  });
  analysis.report.querySource = await reader.describeSource();
  return analysis;
}

function addQueryProblems(collectedData: CollectedData, reader: QueryReader): CollectedData {
  const problems = [...collectedData.problems, ...reader.listProblems()];
  if (reader.lineCount === 0 && reader.failure) throw reader.failure;
  if (reader.lineCount === 0 && problems.length === 0) {
    const { from, to } = reader.request;
    throw new InputError(
      "no-records",
      `The query matches no lines from ${formatTime(from)} to ${formatTime(to)}.`,
    );
  }
  const { collected } = collectedData;
  if (!reader.hasGaps || !collected) return { ...collectedData, problems };
  // A failed shard can hold lines of any source and time, so no silence proves that a pattern has ended.
  const sources = collected.sources?.map((source) => ({ ...source, intervals: [] }));
  return { ...collectedData, problems, collected: { ...collected, sources } };
}
