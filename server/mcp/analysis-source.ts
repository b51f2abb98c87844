import { type StoredAnalysis, findAnalysis, listAnalyses } from "../../db/analyses";
import type { AnalysisReader } from "../../db/analysis-reader";
import { loadTriagedReader } from "../../db/load-report";
import type { Store } from "../../db/schema";
import { InputError } from "../../lib/core/errors";
import type { TriageByPatternId } from "../../lib/explore/triage";
import { createNotFoundError } from "./argument-errors";
import { ComparisonCache } from "./comparison-cache";
import type { PathImporter } from "./path-importer";

/** Resolves the analysis ids of tool calls. Each call reads the store again, because other processes write to it. */
export class AnalysisSource {
  readonly comparisons = new ComparisonCache();

  constructor(
    readonly store: Store,
    readonly importer: PathImporter,
  ) {}

  /** Latest first. */
  async listAnalyses(): Promise<StoredAnalysis[]> {
    return (await listAnalyses(this.store)).sort((a, b) => this.getImportTime(b) - this.getImportTime(a));
  }

  /** `id` defaults to the latest analysis. `parameter` is its name in an error. */
  async openAnalysis(
    id: string | undefined,
    parameter = "analysisId",
  ): Promise<{ analysis: StoredAnalysis; reader: AnalysisReader; triage: TriageByPatternId }> {
    const analysis = id === undefined ? await this.findLatestAnalysis() : await findAnalysis(this.store, id);
    const loaded = analysis && (await loadTriagedReader(this.store, analysis.id));
    if (!loaded) throw createNotFoundError(parameter, analysis?.id ?? id, "list_analyses");
    return { analysis, ...loaded };
  }

  /** Waits for pending imports. */
  private async findLatestAnalysis(): Promise<StoredAnalysis> {
    await this.importer.waitForImports();
    const [latest] = await this.listAnalyses();
    const lastImport = this.importer.imports.at(-1);
    // An older analysis would be mistaken for the result of the failed import.
    if (lastImport?.state === "failed" && (!latest || this.getImportTime(latest) <= lastImport.finishedAt!))
      throw new InputError(
        "read-failed",
        `The import of ${lastImport.path} failed. list_analyses returns its error, and the other values of analysisId.`,
      );
    if (!latest)
      throw new InputError(
        "not-found",
        "The store has no analyses. Pass a path to `kubehush mcp`, or run `kubehush analyze PATH --data-dir DIR` with this server's --data-dir.",
      );
    return latest;
  }

  /** A path whose stored analysis was reused counts as imported by this server. */
  private getImportTime({ id, createdAt }: StoredAnalysis): number {
    return this.importer.imports.findLast(({ analysisId }) => analysisId === id)?.finishedAt ?? createdAt;
  }
}
