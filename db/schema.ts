import type { Kysely } from "kysely";
import type { Condition, EndReason } from "../lib/alerts/alert";
import type { Decision } from "../lib/explore/triage";
import type { FindingTransition } from "../lib/history/finding-history";
import type { VersionedRow } from "./format-version";
import type { PageKind } from "./page-codecs";

/** A live analysis rewrites `latest` on each update, and `settled` (ended patterns) only with a snapshot. A bundle has only `latest`. */
export type Tier = "settled" | "latest";

/** docs/store.md describes the tables. Times are milliseconds since the epoch. */
export interface Tables {
  analyses: VersionedRow & {
    id: string;
    name: string;
    created_at: number;
    overview: string;
    /** Each revision is incremented when its tier is rewritten, which invalidates cached readers. */
    revision: number;
    settled_revision: number;
  };
  result_pages: VersionedRow & {
    analysis_id: string;
    tier: Tier;
    kind: PageKind;
    page: number;
    body: Buffer;
  };
  /** Derived from `result_pages`, like `findings`. */
  patterns: {
    analysis_id: string;
    id: string;
    tier: Tier;
    finding_id: string | null;
    kind: string;
    namespace: string;
    workload: string;
    workload_kind: string;
    container: string | null;
    reporter: string | null;
    reason: string | null;
    level: string;
    source: string | null;
    template: string;
    count: number;
    lines: number;
    bytes: number;
    first_seen: number | null;
    last_seen: number | null;
    active: number;
    period_seconds: number | null;
    noise_score: number;
  };
  findings: {
    analysis_id: string;
    rank: number;
    id: string;
    rule: string;
    verdict: string;
    confidence: string;
    namespace: string;
    workload: string;
    title: string;
    log_records: number;
    log_bytes: number;
    event_occurrences: number;
    first_seen: number | null;
    last_seen: number | null;
    active: number;
  };
  /** When each finding of a live analysis opened, resolved and reopened. */
  finding_transitions: VersionedRow & {
    analysis_id: string;
    sequence: number;
    finding_id: string;
    change: FindingTransition["change"];
    changed_at: number;
    recorded_at: number;
    finding: string;
  };
  /** Decisions about patterns. They apply to every analysis. */
  triage: VersionedRow & {
    pattern_id: string;
    state: Decision["state"];
    note: string;
    link: string | null;
    pattern: string;
    decided_at: number;
  };
  /** Decisions about findings. Like `triage` and `routine_marks`, they apply to every analysis. */
  finding_triage: VersionedRow & {
    id: string;
    state: Decision["state"];
    note: string;
    link: string | null;
    finding: string;
    decided_at: number;
  };
  /** The patterns that a finding had when its decision was set. They identify it in other analyses. */
  finding_triage_patterns: {
    decision_id: string;
    pattern_id: string;
  };
  routine_marks: VersionedRow & {
    pattern_id: string;
    pattern: string;
    known_issue_match: string;
    marked_at: number;
  };
  /** One row for each live analysis. */
  collections: VersionedRow & {
    analysis_id: string;
    server: string;
    /** JSON. It never holds a token. */
    settings: string;
    /** The desired state, which the collector reads with each commit. */
    state: "running" | "paused" | "stopped";
    /** The fencing token, incremented with each commit. A collector that finds another value must not write. */
    revision: number;
    health: string | null;
    /** The time of the last request from an open page. */
    viewed_at: number;
  };
  /** `collection_id` is no foreign key, because receivers must still be told that a deleted collection's alerts ended. */
  alerts: VersionedRow & {
    id: string;
    collection_id: string;
    /** JSON, because it can contain characters that PostgreSQL's text cannot. */
    key: string;
    condition: Condition;
    suppressed: number;
    started_at: number;
    updated_at: number;
    ended_at: number | null;
    end_reason: EndReason | null;
    labels: string;
    details: string;
  };
  alert_deliveries: {
    alert_id: string;
    /** The receiver's name. Its URL is never stored. */
    receiver: string;
    /** The last state of the alert that the receiver accepted, or rejected permanently. */
    state: "queued" | "firing" | "ended";
    /** The time and error of the last request. The time is 0 before the first. */
    attempted_at: number;
    error: string | null;
  };
  /** The time at which alerts were first evaluated for a collection. Earlier conditions are not sent. */
  alerting_starts: {
    analysis_id: string;
    started_at: number;
  };
  /** The checkpoints of each node's agent. */
  agents: VersionedRow & {
    analysis_id: string;
    node: string;
    since: number;
    /** The id of the last accepted batch. */
    batch_id: string;
    checkpoints: string;
    errors: string;
    seen_at: number;
  };
  /** The queue between the replica that accepts a batch and the one that merges it. */
  agent_batches: VersionedRow & {
    analysis_id: string;
    id: string;
    received_at: number;
    /** Bytes before compression. */
    size: number;
    body: Buffer;
  };
  /** The write-ahead log: closed epochs, a snapshot of the open epoch, and the entries since that snapshot. */
  collection_records: VersionedRow & {
    analysis_id: string;
    revision: number;
    kind: "epoch" | "snapshot" | "entry";
    written_at: number;
    /** Bytes before compression. */
    size: number;
    body: Buffer;
  };
}

/** A store, or a transaction in one. */
export type DatabaseHandle = Kysely<Tables>;

/** The operations that differ between SQLite and PostgreSQL. */
export interface DatabaseAdapter {
  bytesType: "blob" | "bytea";
  /** Inserts one or more rows, several times faster than a query that Kysely compiles. */
  insertRows: <Table extends "patterns" | "findings">(
    transaction: DatabaseHandle,
    table: Table,
    rows: Tables[Table][],
  ) => Promise<void>;
  /** SQLite's WAL file would otherwise keep a second copy of an analysis, even after its deletion. */
  truncateWal: () => Promise<void>;
  /** Call first in a transaction that writes an analysis's child rows. A deletion locks in that order, and any other deadlocks. */
  lockAnalysis: (transaction: DatabaseHandle, id: string) => Promise<void>;
  /** Takes a cross-process lock that is released when its holder exits. Returns its release function, or undefined if it is held. */
  tryLock: (name: string) => Promise<(() => Promise<void>) | undefined>;
}

export interface Store extends DatabaseHandle {
  adapter: DatabaseAdapter;
}
