import type { Overview } from "../lib/analysis/report";
import { MINUTE_MS, formatTime } from "../lib/core/format";
import { type Collection, findCollection, listCollections } from "./collections";
import type { Store, Tables } from "./schema";
import { parseJsonColumn } from "./stored-json";

/** A running collector publishes every 15 s, or less often while a large analysis is being diagnosed. */
export const COLLECTOR_TIMEOUT_MS = MINUTE_MS;

export interface StoredAnalysis extends Overview {
  id: string;
  createdAt: number;
}

export function parseAnalysisRow(row: Tables["analyses"]): StoredAnalysis {
  const { id, name, created_at, overview } = row;
  return { id, name, createdAt: created_at, ...parseJsonColumn(row, "overview", overview, `analysis ${id}`) };
}

/** A collector that is paused or dead cannot record that in its own results, so it is added as they are read. */
export function applyCollectorState<Results extends Overview>(
  results: Results,
  collection: Collection | undefined,
): Results {
  const { window, problems, collected } = results;
  if (!collection || collection.state === "stopped" || !window || !collected.sources) return results;
  const isPaused = collection.state === "paused";
  if (!isPaused && Date.now() - Math.min(window.end, collection.health.publishedAt) < COLLECTOR_TIMEOUT_MS)
    return results;
  const cause = isPaused ? "the collection is paused" : "the collector is not reporting";
  const problem = {
    path: "collector",
    reason: `nothing was read after ${formatTime(window.end)}: ${cause}`,
    from: window.end,
  };
  return { ...results, complete: false, problems: [...problems, problem] };
}

/** Newest first. */
export async function listAnalyses(store: Store): Promise<StoredAnalysis[]> {
  const rows = await store.selectFrom("analyses").selectAll().orderBy("created_at", "desc").execute();
  const collections = new Map(
    (await listCollections(store)).map((collection) => [collection.id, collection]),
  );
  return rows.map((row) => applyCollectorState(parseAnalysisRow(row), collections.get(row.id)));
}

export async function findAnalysis(store: Store, id: string): Promise<StoredAnalysis | undefined> {
  const row = await store.selectFrom("analyses").selectAll().where("id", "=", id).executeTakeFirst();
  return row && applyCollectorState(parseAnalysisRow(row), await findCollection(store, id));
}

export async function readAnalysisName(store: Store, id: string): Promise<string | undefined> {
  return (await store.selectFrom("analyses").select("name").where("id", "=", id).executeTakeFirst())?.name;
}

/** Returns whether the analysis existed. */
export async function renameAnalysis(store: Store, id: string, name: string): Promise<boolean> {
  const result = await store
    .updateTable("analyses")
    .set({ name })
    .where("id", "=", id)
    .executeTakeFirstOrThrow();
  return result.numUpdatedRows > 0;
}

/** Returns whether the analysis existed. */
export async function deleteAnalysis(store: Store, id: string): Promise<boolean> {
  const result = await store.deleteFrom("analyses").where("id", "=", id).executeTakeFirstOrThrow();
  await store.adapter.truncateWal();
  return result.numDeletedRows > 0;
}
