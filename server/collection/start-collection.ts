import { createCollection } from "../../db/collections";
import { generateAnalysisId } from "../../db/save-analysis";
import type { Store } from "../../db/schema";
import { buildAnalysis } from "../../lib/analysis/build-analysis";
import { CollectedDataBuilder } from "../../lib/collect/live/collected-data-builder";
import { CollectionTotals, createEmptySnapshot } from "../../lib/collect/live/collection-totals";
import type { CollectionSettings } from "../../lib/collect/live/settings";

/** Creates a paused collection with an empty report, and returns its id. */
export async function startCollection(
  store: Store,
  name: string,
  server: string,
  settings: CollectionSettings,
  id = generateAnalysisId(),
): Promise<string> {
  const now = Date.now();
  const emptyData = new CollectedDataBuilder(
    new CollectionTotals(createEmptySnapshot(now, now)),
    settings,
    now,
  ).build(undefined, now);
  await createCollection(store, { id, server, settings }, buildAnalysis(name, emptyData).report);
  return id;
}
