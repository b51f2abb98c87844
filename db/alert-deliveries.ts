import type { ExpressionBuilder, ExpressionWrapper, SqlBool } from "kysely";
import type { Alert } from "../lib/alerts/alert";
import { parseAlertRow } from "./alerts";
import type { DatabaseAdapter, Store, Tables } from "./schema";

export interface Delivery {
  alert: Alert;
  state: Tables["alert_deliveries"]["state"];
}

export interface DeliveryStatus {
  pendingCount: number;
  /** The latest request. `error` is absent if the receiver accepted it. */
  lastAttempt?: { time: number; error?: string };
}

/** Selects the alerts of one receiver. */
export interface DeliveryScope {
  receiver: string;
  /** Undefined for all collections. */
  collectionId?: string;
}

type JoinedTable = "alerts" | "alert_deliveries";

function isPending(
  query: ExpressionBuilder<Tables, JoinedTable>,
): ExpressionWrapper<Tables, JoinedTable, SqlBool> {
  return query.or([
    query("state", "=", "queued"),
    query.and([query("state", "=", "firing"), query("ended_at", "is not", null)]),
  ]);
}

/** A process holds this lock from reading a receiver's deliveries until it has recorded the response. */
export function lockReceiver(store: Store, receiver: string): ReturnType<DatabaseAdapter["tryLock"]> {
  return store.adapter.tryLock(`alert-receiver-${receiver}`);
}

/** Queues each open alert that `receiver` does not have yet. */
export async function enqueueDeliveries(
  store: Store,
  { receiver, collectionId }: DeliveryScope,
): Promise<void> {
  const queuedIds = store.selectFrom("alert_deliveries").select("alert_id").where("receiver", "=", receiver);
  const alerts = await store
    .selectFrom("alerts")
    .select("id")
    .where("ended_at", "is", null)
    .where("suppressed", "=", 0)
    .where("id", "not in", queuedIds)
    .$if(collectionId !== undefined, (query) => query.where("collection_id", "=", collectionId!))
    .execute();
  for (const { id } of alerts)
    await store
      .insertInto("alert_deliveries")
      .values({ alert_id: id, receiver, state: "queued", attempted_at: 0, error: null })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
}

/** Returns the pending deliveries, and the firing ones that were last sent before `refreshBefore`. Pending ones are first. */
export async function listDueDeliveries(
  store: Store,
  { receiver, collectionId }: DeliveryScope,
  { refreshBefore, limit }: { refreshBefore: number; limit: number },
): Promise<Delivery[]> {
  const rows = await store
    .selectFrom("alert_deliveries")
    .innerJoin("alerts", "id", "alert_id")
    .selectAll("alerts")
    .select("state")
    .where("receiver", "=", receiver)
    .where((query) =>
      query.or([
        isPending(query),
        query.and([query("state", "=", "firing"), query("attempted_at", "<", refreshBefore)]),
      ]),
    )
    .$if(collectionId !== undefined, (query) => query.where("collection_id", "=", collectionId!))
    .orderBy(isPending, "desc")
    .orderBy("started_at")
    .limit(limit)
    .execute();
  return rows.map((row) => ({ alert: parseAlertRow(row), state: row.state }));
}

/** Stores the `state` of each of `deliveries`, and the outcome of the request that carried them. */
export async function recordAttempt(
  store: Store,
  receiver: string,
  deliveries: Delivery[],
  { time, error }: NonNullable<DeliveryStatus["lastAttempt"]>,
): Promise<void> {
  await store.transaction().execute(async (transaction) => {
    for (const { alert, state } of deliveries)
      await transaction
        .updateTable("alert_deliveries")
        .set({ state, attempted_at: time, error: error ?? null })
        .where("alert_id", "=", alert.id)
        .where("receiver", "=", receiver)
        .execute();
  });
}

export async function readDeliveryStatus(store: Store, receiver: string): Promise<DeliveryStatus> {
  const deliveries = store
    .selectFrom("alert_deliveries")
    .innerJoin("alerts", "id", "alert_id")
    .where("receiver", "=", receiver);
  const { count } = await deliveries
    .select(({ fn }) => fn.countAll<number>().as("count"))
    .where(isPending)
    .executeTakeFirstOrThrow();
  const latest = await deliveries
    .select(["attempted_at", "error"])
    .where("attempted_at", ">", 0)
    .orderBy("attempted_at", "desc")
    .limit(1)
    .executeTakeFirst();
  return {
    pendingCount: count,
    lastAttempt: latest && { time: latest.attempted_at, error: latest.error ?? undefined },
  };
}
