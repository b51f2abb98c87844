import type { JsonObject } from "./json-value";

/** A record above this size is skipped, which bounds the memory of a reader. */
export const MAX_RECORD_BYTES = 16 << 20;

/** Ends text that was copied from Markdown. */
export const CODE_FENCE = "```";

/** Receives the records of an export, before their fields are mapped. */
export interface DocumentSink {
  /** `position` is the record's line number, or its number in a JSON document or CSV table. */
  addDocument(document: JsonObject, position: number): void;
  /** Reports a part of the export that was lost. Reading continues if possible. */
  reportError(reason: string): void;
}

export interface DocumentReader {
  /** The caller may overwrite `chunk` afterwards. */
  write(chunk: Buffer): void;
  end(): void;
}
