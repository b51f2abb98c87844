import type { QueryField } from "../../sources/log-store/log-store";
import type { Product } from "../../sources/log-store/products";

export const EMITTER_FIELDS = ["namespace", "pod", "container"] as const;

/** The query that an analysis was read with. It is stored, so it has no URL and no credentials. */
export interface QuerySource {
  product: Product;
  index?: string;
  /** Redacted. Empty for all documents of `index`. */
  query: string;
  start: number;
  end: number;
  /** The fields in which the records had each value. Empty if some had it in a field that no query can match. */
  fields: Record<(typeof EMITTER_FIELDS)[number] | "text", QueryField[]>;
  /** True if the store holds some JSON lines as separate fields instead of text. */
  hasParsedLines: boolean;
}
