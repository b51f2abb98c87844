import { once } from "node:events";
import { findAnalysis } from "../../db/analyses";
import { openStore } from "../../db/open-store";
import { saveAnalysis } from "../../db/save-analysis";
import { runAnalysis } from "../../lib/analysis/analyze";
import { loadKnownIssues } from "../../lib/analysis/known-issues-file";
import { resolveInput } from "../../lib/collect/bundle/input";
import { InputError } from "../../lib/core/errors";
import { tuneV8 } from "../../lib/core/v8-tuning";
import { deriveAnalysisId } from "./analysis-id";
import type { PathImportJob, PathImportResult } from "./path-importer";

/** Returns the id of the analysis of `job.path`, which is imported unless the store already has it. */
async function importPath(job: PathImportJob): Promise<string> {
  const [id, store] = [deriveAnalysisId(job), await openStore(job.location)];
  try {
    if (await findAnalysis(store, id)) return id;
    const analysis = await runAnalysis([resolveInput(job.path)], {
      fieldMapping: job.fieldMapping,
      knownIssues: await loadKnownIssues(job.knownIssues),
    });
    return await saveAnalysis(store, analysis, id);
  } catch (error) {
    // Another server may have imported the same path concurrently.
    if (await findAnalysis(store, id)) return id;
    throw error;
  } finally {
    await store.destroy();
  }
}

tuneV8();
process.on("disconnect", () => process.exit(1));
const [job] = (await once(process, "message")) as [PathImportJob];
const result = await importPath(job).then(
  (analysisId): PathImportResult => ({ analysisId }),
  (error: unknown): PathImportResult => {
    if (error instanceof InputError) return { error: error.message };
    throw error;
  },
);
process.send!(result, () => process.exit());
