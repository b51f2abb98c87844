import type { Alert } from "../lib/alerts/alert";
import { FORMAT_VERSION } from "./format-version";
import type { DatabaseHandle, Store, Tables } from "./schema";
import { parseJsonColumn } from "./stored-json";

const MAX_LISTED_ALERTS = 200;

export function parseAlertRow(row: Tables["alerts"]): Alert {
  const description = `alert ${row.id}`;
  return {
    id: row.id,
    collectionId: row.collection_id,
    key: parseJsonColumn(row, "alertKey", row.key, description),
    isSuppressed: row.suppressed === 1,
    startedAt: row.started_at,
    updatedAt: row.updated_at,
    ...(row.ended_at !== null && { end: { time: row.ended_at, reason: row.end_reason! } }),
    labels: parseJsonColumn(row, "alertLabels", row.labels, description),
    details: parseJsonColumn(row, "alertDetails", row.details, description),
  };
}

export async function listOpenAlerts(store: Store, collectionId: string): Promise<Alert[]> {
  const rows = await store
    .selectFrom("alerts")
    .selectAll()
    .where("collection_id", "=", collectionId)
    .where("ended_at", "is", null)
    .orderBy("started_at")
    .execute();
  return rows.map(parseAlertRow);
}

/** Returns the alerts of all collections: the open ones that were sent, and then the newest. */
export async function listRecentAlerts(store: Store): Promise<Alert[]> {
  const rows = await store
    .selectFrom("alerts")
    .selectAll()
    .orderBy((query) => query.and([query("ended_at", "is", null), query("suppressed", "=", 0)]), "desc")
    .orderBy("started_at", "desc")
    .limit(MAX_LISTED_ALERTS)
    .execute();
  return rows.map(parseAlertRow);
}

/** Inserts or updates `alerts`. An ended alert stays ended, and a second open alert of one key and condition is dropped. */
export async function saveAlerts(store: DatabaseHandle, alerts: Alert[]): Promise<void> {
  for (const { id, collectionId, key, isSuppressed, startedAt, updatedAt, end, labels, details } of alerts) {
    const change = {
      updated_at: updatedAt,
      ended_at: end?.time ?? null,
      end_reason: end?.reason ?? null,
      details: JSON.stringify(details),
    };
    const { numUpdatedRows } = await store
      .updateTable("alerts")
      .set(change)
      .where("id", "=", id)
      .where("ended_at", "is", null)
      .executeTakeFirstOrThrow();
    if (numUpdatedRows > 0) continue;
    await store
      .insertInto("alerts")
      .values({
        ...change,
        id,
        collection_id: collectionId,
        key: JSON.stringify(key),
        condition: labels.condition,
        suppressed: Number(isSuppressed),
        started_at: startedAt,
        labels: JSON.stringify(labels),
        format_version: FORMAT_VERSION,
      })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

/** Ends the open alerts of the collections that are stopped or deleted. */
export async function closeOrphanedAlerts(store: Store, now: number): Promise<void> {
  const resumableIds = store.selectFrom("collections").select("analysis_id").where("state", "!=", "stopped");
  const orphanedIds = store
    .selectFrom("alerts")
    .select("id")
    .where("ended_at", "is", null)
    .where("collection_id", "not in", resumableIds);
  // Reads first, because any write would wait for SQLite's lock while an import is saved.
  if (!(await orphanedIds.limit(1).executeTakeFirst())) return;
  await store
    .updateTable("alerts")
    .set({ ended_at: now, updated_at: now, end_reason: "collection-ended" })
    .where("id", "in", orphanedIds)
    .execute();
}

/** Deletes the alerts that ended before `endedBefore`, and the fully delivered ones of deleted collections. */
export async function pruneAlerts(store: Store, endedBefore: number): Promise<void> {
  const undeliveredIds = store
    .selectFrom("alert_deliveries")
    .select("alert_id")
    .where("state", "!=", "ended");
  const expiredIds = store
    .selectFrom("alerts")
    .select("id")
    .where((query) =>
      query.or([
        query("ended_at", "<", endedBefore),
        query.and([
          query("ended_at", "is not", null),
          query("collection_id", "not in", store.selectFrom("collections").select("analysis_id")),
          query("id", "not in", undeliveredIds),
        ]),
      ]),
    );
  if (await expiredIds.limit(1).executeTakeFirst())
    await store.deleteFrom("alerts").where("id", "in", expiredIds).execute();
}

/** Returns the time of the collection's first evaluation. The first call stores `now` as that time. */
export async function initializeAlerting(
  store: DatabaseHandle,
  collectionId: string,
  now: number,
): Promise<number> {
  await store
    .insertInto("alerting_starts")
    .values({ analysis_id: collectionId, started_at: now })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  const { started_at } = await store
    .selectFrom("alerting_starts")
    .select("started_at")
    .where("analysis_id", "=", collectionId)
    .executeTakeFirstOrThrow();
  return started_at;
}
