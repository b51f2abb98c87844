import { once } from "node:events";
import { saveAnalysisAt } from "../../db/save-analysis";
import { analyzeQuery } from "../../lib/analysis/analyze-query";
import type { Analysis } from "../../lib/analysis/build-analysis";
import { loadKnownIssues } from "../../lib/analysis/known-issues-file";
import { QueryReader } from "../../lib/collect/log-store/query-reader";
import { InputError } from "../../lib/core/errors";
import { tuneV8 } from "../../lib/core/v8-tuning";
import type { ImportResult } from "../backend";
import type { QueryJob, QueryMessage } from "./query-runner";

async function runQuery(
  { id, request, location, knownIssues }: QueryJob,
  signal: AbortSignal,
): Promise<ImportResult> {
  let analysis: Analysis | undefined;
  try {
    analysis = await analyzeQuery(new QueryReader(request, signal), {
      knownIssues: await loadKnownIssues(knownIssues),
      // The last progress follows the release of the scroll, so a cancelled query can exit here.
      onProgress: (progress) =>
        signal.aborted && progress.fraction === 1 ? process.exit() : sendMessage({ progress }),
    });
    return { id: await saveAnalysisAt(analysis, location, id) };
  } catch (error) {
    if (signal.aborted) process.exit();
    if (error instanceof InputError)
      return { error: error.message, code: error.code, isInputError: analysis === undefined };
    throw error;
  }
}

function sendMessage(message: QueryMessage, onSent = (): void => {}): void {
  process.send!(message, onSent);
}

tuneV8();
const controller = new AbortController();
// SIGTERM is a cancellation. The channel closes if the server exits.
for (const event of ["SIGTERM", "disconnect"]) process.on(event, () => controller.abort());
const [job] = (await once(process, "message")) as [QueryJob];
sendMessage({ result: await runQuery(job, controller.signal) }, () => process.exit());
