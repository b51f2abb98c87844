import { once } from "node:events";
import { saveAnalysisAt } from "../../db/save-analysis";
import { runAnalysis } from "../../lib/analysis/analyze";
import type { Analysis } from "../../lib/analysis/build-analysis";
import { loadKnownIssues } from "../../lib/analysis/known-issues-file";
import { UnknownLayoutError } from "../../lib/analysis/unknown-layout-error";
import type { Input } from "../../lib/collect/bundle/input";
import { InputError } from "../../lib/core/errors";
import { tuneV8 } from "../../lib/core/v8-tuning";
import { readFormData } from "../../lib/sources/archives/form-data";
import type { ImportResult } from "../backend";
import type { ImportJob } from "./importer";

async function importStandardInput({
  id,
  name,
  multipartType,
  fieldMapping,
  location,
  knownIssues,
}: ImportJob): Promise<ImportResult> {
  const input: Input = multipartType
    ? { name, files: readFormData(process.stdin, multipartType) }
    : { name, open: () => process.stdin };
  let analysis: Analysis | undefined;
  try {
    analysis = await runAnalysis([input], { fieldMapping, knownIssues: await loadKnownIssues(knownIssues) });
    return { id: await saveAnalysisAt(analysis, location, id) };
  } catch (error) {
    if (error instanceof InputError)
      return {
        error: error.message,
        code: error.code,
        isInputError: analysis === undefined,
        fieldNames: error instanceof UnknownLayoutError ? error.fieldNames : undefined,
      };
    throw error;
  }
}

tuneV8();
// If the server exits, EOF on standard input would be mistaken for the end of the archive.
process.on("disconnect", () => process.exit(1));
const [job] = (await once(process, "message")) as [ImportJob];
const result = await importStandardInput(job);
process.send!(result, () => process.exit());
