import { MAX_VALUE_LENGTH, truncateMiddle } from "../mine/model/summary";
import { redact } from "../parse/secrets/redact";

/** Redacts `code` and joins its lines. The result is a copy: a slice would keep the text of its file in memory. */
export function createExcerpt(code: string): string {
  return Buffer.from(truncateMiddle(redact(code).replace(/\s+/g, " ").trim(), MAX_VALUE_LENGTH)).toString();
}
