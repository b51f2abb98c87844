import { joinSentences } from "../core/format";
import type { Explanation } from "../mine/patterns/pattern";
import type { CatalogEntry } from "./entry";

/** Maximum length of the text in a request for an explanation. */
export const MAX_EXPLAINED_LENGTH = 65_536;

export function buildExplanation(entry: CatalogEntry): Explanation {
  const text = joinSentences(describeMeaning(entry), entry.fix);
  return { id: entry.id, class: entry.class, text, link: entry.link };
}

/** Returns what the message means, with its usual causes and the affected versions. */
export function describeMeaning({ meaning, causes, versions }: CatalogEntry): string {
  return joinSentences(meaning, causes, versions && `Versions: ${versions.replace(/\.?$/, ".")}`);
}
