import { type ColumnDefinitionBuilder, type CreateTableBuilder, sql } from "kysely";
import type { DatabaseAdapter, DatabaseHandle } from "./schema";

type BytesType = DatabaseAdapter["bytesType"];
export type Migration = (store: DatabaseHandle, bytesType: BytesType) => Promise<void>;

const setNotNull = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

function createAnalysisChildTable(store: DatabaseHandle, table: string): CreateTableBuilder<string, string> {
  return store.schema
    .createTable(table)
    .addColumn("analysis_id", "text", (column) =>
      column.notNull().references("analyses.id").onDelete("cascade"),
    );
}

async function createTables(store: DatabaseHandle, bytesType: BytesType): Promise<void> {
  await store.schema
    .createTable("analyses")
    .addColumn("id", "text", (column) => column.primaryKey())
    .addColumn("name", "text", setNotNull)
    .addColumn("created_at", "bigint", setNotNull)
    .addColumn("overview", "text", setNotNull)
    .addColumn("revision", "bigint", setNotNull)
    .addColumn("settled_revision", "bigint", setNotNull)
    .execute();
  await createAnalysisChildTable(store, "result_pages")
    .addColumn("tier", "text", setNotNull)
    .addColumn("kind", "text", setNotNull)
    .addColumn("page", "integer", setNotNull)
    .addColumn("body", bytesType, setNotNull)
    .addPrimaryKeyConstraint("result_pages_key", ["analysis_id", "tier", "kind", "page"])
    .execute();
  await store.schema
    .createTable("triage")
    .addColumn("pattern_id", "text", (column) => column.primaryKey())
    .addColumn("state", "text", setNotNull)
    .addColumn("note", "text", setNotNull)
    .addColumn("link", "text")
    .addColumn("pattern", "text", setNotNull)
    .addColumn("decided_at", "bigint", setNotNull)
    .execute();
}

async function addCollections(store: DatabaseHandle, bytesType: BytesType): Promise<void> {
  await createAnalysisChildTable(store, "collections")
    .addColumn("server", "text", setNotNull)
    .addColumn("settings", "text", setNotNull)
    .addColumn("state", "text", setNotNull)
    .addColumn("revision", "bigint", setNotNull)
    .addColumn("health", "text")
    .addColumn("viewed_at", "bigint", setNotNull)
    .addPrimaryKeyConstraint("collections_key", ["analysis_id"])
    .execute();
  await createAnalysisChildTable(store, "collection_records")
    .addColumn("revision", "bigint", setNotNull)
    .addColumn("kind", "text", setNotNull)
    .addColumn("written_at", "bigint", setNotNull)
    .addColumn("size", "bigint", setNotNull)
    .addColumn("body", bytesType, setNotNull)
    .addPrimaryKeyConstraint("collection_records_key", ["analysis_id", "revision", "kind"])
    .execute();
}

async function addAgents(store: DatabaseHandle, bytesType: BytesType): Promise<void> {
  await createAnalysisChildTable(store, "agents")
    .addColumn("node", "text", setNotNull)
    .addColumn("since", "bigint", setNotNull)
    .addColumn("batch_id", "text", setNotNull)
    .addColumn("checkpoints", "text", setNotNull)
    .addColumn("errors", "text", setNotNull)
    .addColumn("seen_at", "bigint", setNotNull)
    .addPrimaryKeyConstraint("agents_key", ["analysis_id", "node"])
    .execute();
  await createAnalysisChildTable(store, "agent_batches")
    .addColumn("id", "text", setNotNull)
    .addColumn("received_at", "bigint", setNotNull)
    .addColumn("size", "integer", setNotNull)
    .addColumn("body", bytesType, setNotNull)
    .addPrimaryKeyConstraint("agent_batches_key", ["analysis_id", "id"])
    .execute();
}

/** 0.1.0 stored a finding's decision as one for each of its patterns. Those rows stay decisions about patterns. */
async function addFindingTriageAndRoutineMarks(store: DatabaseHandle): Promise<void> {
  await store.schema
    .createTable("finding_triage")
    .addColumn("id", "text", (column) => column.primaryKey())
    .addColumn("state", "text", setNotNull)
    .addColumn("note", "text", setNotNull)
    .addColumn("link", "text")
    .addColumn("finding", "text", setNotNull)
    .addColumn("decided_at", "bigint", setNotNull)
    .execute();
  await store.schema
    .createTable("finding_triage_patterns")
    .addColumn("decision_id", "text", (column) =>
      column.notNull().references("finding_triage.id").onDelete("cascade"),
    )
    .addColumn("pattern_id", "text", setNotNull)
    .addPrimaryKeyConstraint("finding_triage_patterns_key", ["decision_id", "pattern_id"])
    .execute();
  await store.schema
    .createTable("routine_marks")
    .addColumn("pattern_id", "text", (column) => column.primaryKey())
    .addColumn("pattern", "text", setNotNull)
    .addColumn("known_issue_match", "text", setNotNull)
    .addColumn("marked_at", "bigint", setNotNull)
    .execute();
}

async function addFormatVersions(store: DatabaseHandle): Promise<void> {
  const tables = [
    "analyses",
    "result_pages",
    "triage",
    "finding_triage",
    "routine_marks",
    "collections",
    "collection_records",
    "agents",
    "agent_batches",
  ];
  for (const table of tables)
    await store.schema
      .alterTable(table)
      .addColumn("format_version", "integer", (column) => column.notNull().defaultTo(1))
      .execute();
}

async function addResultRows(store: DatabaseHandle): Promise<void> {
  await createAnalysisChildTable(store, "patterns")
    .addColumn("id", "text", setNotNull)
    .addColumn("tier", "text", setNotNull)
    .addColumn("finding_id", "text")
    .addColumn("kind", "text", setNotNull)
    .addColumn("namespace", "text", setNotNull)
    .addColumn("workload", "text", setNotNull)
    .addColumn("workload_kind", "text", setNotNull)
    .addColumn("container", "text")
    .addColumn("reporter", "text")
    .addColumn("reason", "text")
    .addColumn("level", "text", setNotNull)
    .addColumn("source", "text")
    .addColumn("template", "text", setNotNull)
    .addColumn("count", "bigint", setNotNull)
    .addColumn("lines", "bigint", setNotNull)
    .addColumn("bytes", "bigint", setNotNull)
    .addColumn("first_seen", "bigint")
    .addColumn("last_seen", "bigint")
    .addColumn("active", "integer", setNotNull)
    .addColumn("period_seconds", "double precision")
    .addColumn("noise_score", "double precision", setNotNull)
    .execute();
  await store.schema
    .createIndex("patterns_by_analysis")
    .on("patterns")
    .columns(["analysis_id", "tier", "id"])
    .execute();
  await createAnalysisChildTable(store, "findings")
    .addColumn("rank", "integer", setNotNull)
    .addColumn("id", "text", setNotNull)
    .addColumn("rule", "text", setNotNull)
    .addColumn("verdict", "text", setNotNull)
    .addColumn("confidence", "text", setNotNull)
    .addColumn("namespace", "text", setNotNull)
    .addColumn("workload", "text", setNotNull)
    .addColumn("title", "text", setNotNull)
    .addColumn("log_records", "bigint", setNotNull)
    .addColumn("log_bytes", "bigint", setNotNull)
    .addColumn("event_occurrences", "bigint", setNotNull)
    .addColumn("first_seen", "bigint")
    .addColumn("last_seen", "bigint")
    .addColumn("active", "integer", setNotNull)
    .addPrimaryKeyConstraint("findings_key", ["analysis_id", "rank"])
    .execute();
}

async function addFindingTransitions(store: DatabaseHandle): Promise<void> {
  await createAnalysisChildTable(store, "finding_transitions")
    .addColumn("sequence", "integer", setNotNull)
    .addColumn("finding_id", "text", setNotNull)
    .addColumn("change", "text", setNotNull)
    .addColumn("changed_at", "bigint", setNotNull)
    .addColumn("recorded_at", "bigint", setNotNull)
    .addColumn("finding", "text", setNotNull)
    .addColumn("format_version", "integer", setNotNull)
    .addPrimaryKeyConstraint("finding_transitions_key", ["analysis_id", "sequence"])
    .execute();
}

async function addAlerts(store: DatabaseHandle): Promise<void> {
  await store.schema
    .createTable("alerts")
    .addColumn("id", "text", (column) => column.primaryKey())
    .addColumn("collection_id", "text", setNotNull)
    .addColumn("key", "text", setNotNull)
    .addColumn("condition", "text", setNotNull)
    .addColumn("suppressed", "integer", setNotNull)
    .addColumn("started_at", "bigint", setNotNull)
    .addColumn("updated_at", "bigint", setNotNull)
    .addColumn("ended_at", "bigint")
    .addColumn("end_reason", "text")
    .addColumn("labels", "text", setNotNull)
    .addColumn("details", "text", setNotNull)
    .addColumn("format_version", "integer", setNotNull)
    .execute();
  await store.schema
    .createIndex("open_alerts")
    .unique()
    .on("alerts")
    .columns(["collection_id", "key", "condition"])
    .where(sql.ref("ended_at"), "is", null)
    .execute();
  await store.schema
    .createTable("alert_deliveries")
    .addColumn("alert_id", "text", (column) => column.notNull().references("alerts.id").onDelete("cascade"))
    .addColumn("receiver", "text", setNotNull)
    .addColumn("state", "text", setNotNull)
    .addColumn("attempted_at", "bigint", setNotNull)
    .addColumn("error", "text")
    .addPrimaryKeyConstraint("alert_deliveries_key", ["alert_id", "receiver"])
    .execute();
  await createAnalysisChildTable(store, "alerting_starts")
    .addColumn("started_at", "bigint", setNotNull)
    .addPrimaryKeyConstraint("alerting_starts_key", ["analysis_id"])
    .execute();
}

/** A store's schema version is the count of these that were applied. Append only: never edit a released migration. */
export const MIGRATIONS: Migration[] = [
  createTables,
  addCollections,
  addAgents,
  addFindingTriageAndRoutineMarks,
  addFormatVersions,
  addResultRows,
  addFindingTransitions,
  addAlerts,
];
