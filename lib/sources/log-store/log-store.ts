import type { JsonObject } from "../../parse/exports/json-value";

/** The result of a connection test. */
export interface QueryPreview {
  /** The product, with its version if the server discloses it. */
  server: string;
  /** The effective query. Empty for all documents of an index. */
  query: string;
  /** Undefined if the server refuses to count. */
  volume?: Volume;
  /** Reasons why the analysis may be incomplete. */
  warnings: string[];
}

export interface Volume {
  lineCount: number;
  bytes: number;
  /** True if the figures ignore the query's pipeline, and include whole chunks that overlap the time range. */
  isFromIndex: boolean;
}

export interface Page {
  /** Oldest first, in the format of the store's own export. */
  documents: JsonObject[];
  /** All records before this time have been returned. */
  readUntil: number;
  /** Set if records of this page are missing. */
  loss?: string;
}

export interface QueryField {
  name: string;
  /** `label`: allowed in a LogQL stream selector. `keyword`: matches whole values. `text`: matches words. */
  kind: "label" | "keyword" | "text";
}

/** One query of one log store. It has at most one request in flight. */
export interface LogStore {
  /** Tests the connection and the query. Call it before `readPages`. */
  preview(): Promise<QueryPreview>;
  readPages(): AsyncGenerator<Page>;
  /** Returns how a query can match the field `name`, or undefined if none can. An identifier must match whole. */
  describeField(name: string, isIdentifier: boolean): QueryField | undefined;
}
