import { readFindingTransitions } from "../../db/finding-history";
import { type TierUpdate, updateAnalysis } from "../../db/save-analysis";
import type { Store } from "../../db/schema";
import {
  type Analysis,
  type AnalysisCache,
  buildAnalysis,
  selectSettledPatterns,
} from "../../lib/analysis/build-analysis";
import type { CollectedData } from "../../lib/collect/collected-data";
import type { KnownIssues } from "../../lib/diagnose/rules/known-issues";
import { FindingHistory, type FindingTransition } from "../../lib/history/finding-history";

export interface PublishedAnalysis extends Analysis {
  /** The transitions that this publish added to the history, in the same transaction as its results. */
  transitions: FindingTransition[];
}

/** Updates the stored analysis of a collection. `publishChanges` skips settled patterns, which are the majority. */
export class Publisher {
  private cache?: AnalysisCache & { superseded: string[]; logPatternCount: number };
  private history?: FindingHistory;

  constructor(
    private readonly store: Store,
    private readonly analysisId: string,
    private readonly knownIssues?: KnownIssues,
    private readonly assertCurrent?: TierUpdate["assertCurrent"],
  ) {}

  /**
   * True if the pattern count has grown much since `publishAll`. Only that call settles the inactive patterns
   * of a backlog.
   */
  needsFullPublish({ logs }: CollectedData): boolean {
    return logs.length > 1.25 * (this.cache?.logPatternCount ?? 0) + 100;
  }

  async publishAll(collectedData: CollectedData): Promise<PublishedAnalysis> {
    const emptyCache: AnalysisCache = { settled: new Map(), eventPatternCache: new Map() };
    const analysis = buildAnalysis(this.analysisId, collectedData, this.knownIssues, emptyCache);
    const settled = selectSettledPatterns(analysis.report);
    const published = await this.storeAnalysis(analysis, { settled });
    this.cache = { ...emptyCache, settled, superseded: [], logPatternCount: collectedData.logs.length };
    return published;
  }

  async publishChanges(collectedData: CollectedData): Promise<PublishedAnalysis> {
    if (!this.cache) return this.publishAll(collectedData);

    const { settled, superseded } = this.cache;
    const analysis = buildAnalysis(this.analysisId, collectedData, this.knownIssues, this.cache);
    const currentPatterns = new Set(analysis.report.patterns);
    for (const pattern of settled.values()) {
      if (currentPatterns.has(pattern)) continue;
      // The pattern has new records, or was merged into a more general pattern.
      settled.delete(pattern.id);
      superseded.push(pattern.id);
    }
    return this.storeAnalysis(analysis, { settled, superseded });
  }

  private async storeAnalysis(analysis: Analysis, update: TierUpdate): Promise<PublishedAnalysis> {
    const { store, analysisId, assertCurrent } = this;
    this.history ??= new FindingHistory(await readFindingTransitions(store, analysisId));
    const transitions = this.history.recordPublish(analysis.report, Date.now());
    await updateAnalysis(store, analysisId, analysis, { ...update, transitions, assertCurrent });
    return { ...analysis, transitions };
  }
}
