import { listUnique, maxBy, sumBy } from "../core/arrays";
import { TRUNCATION_MARK } from "../drop/stored-lines";
import type { Pattern } from "../mine/patterns/pattern";
import { REDACTED } from "../parse/secrets/redact";

/** Text that selects the first line of each record of a pattern, among the lines of its container. */
export interface LineFilter {
  /** Each line contains all of these. */
  phrases: string[];
  /** No line contains any of these. */
  excludedPhrases: string[];
  /** The count of other patterns whose lines the filter also matches. */
  overlapCount: number;
}

export interface QueryText extends Pick<LineFilter, "overlapCount"> {
  text: string;
}

/** Decides whether `line` contains `phrase`, as a store would. */
export type PhraseMatcher = (line: string, phrase: string) => boolean;

const MAX_PHRASE_COUNT = 8;
const MAX_EXCLUDED_COUNT = 5;
const MAX_PHRASE_WORDS = 12;
/**
 * A template puts `=` and quotes around fields, whatever the line's syntax. A JSON encoder may escape the other
 * characters, and U+FFFD replaces invalid bytes.
 */
const PHRASE_SEPARATOR = /["\\=<>&\p{Cc}\u2028\u2029\ufffd]/u;
/** Unicode word segmentation can join these characters with an adjacent value into one token. */
const WORD_START = /^[\p{L}\p{N}\p{M}_.:,;']+/u;
const WORD_END = /[\p{L}\p{N}\p{M}_.:,;']+$/u;
const HAS_WORD = /\p{L}{2}/u;
/** The values of these slots contain no phrase of several words. */
const SINGLE_TOKEN_KINDS = ["number", "duration", "size", "time", "ip", "id"];

/** `neighbours` are the other patterns of the same container. */
export function buildLineFilter(
  pattern: Pattern,
  neighbours: Pattern[],
  contains: PhraseMatcher,
): LineFilter {
  const candidates = listPhrases(pattern, contains);
  const longest = candidates.toSorted((a, b) => b.length - a.length).slice(0, MAX_PHRASE_COUNT);
  const phrases = candidates.filter((phrase) => longest.includes(phrase));
  const excludedPhrases: string[] = [];
  let overlapCount = 0;
  for (const neighbour of neighbours.toSorted((a, b) => b.count - a.count)) {
    const isMatched = listFirstLines(neighbour).some(
      (line) =>
        phrases.every((phrase) => contains(line, phrase)) &&
        !excludedPhrases.some((phrase) => contains(line, phrase)),
    );
    if (!isMatched) continue;
    const exclusions = listPhrases(neighbour, contains).filter((phrase) =>
      isAbsent(phrase, pattern, contains),
    );
    const exclusion = maxBy(exclusions, ({ length }) => length);
    if (exclusion && excludedPhrases.length < MAX_EXCLUDED_COUNT) excludedPhrases.push(exclusion);
    else overlapCount++;
  }
  return { phrases, excludedPhrases, overlapCount };
}

export function listFirstLines({ samples }: Pattern): string[] {
  return samples.map(({ text }) => text.split("\n", 1)[0]!);
}

/** Returns the runs of words in the template that every sample contains. */
function listPhrases(pattern: Pattern, contains: PhraseMatcher): string[] {
  const { parts } = pattern;
  const lines = listFirstLines(pattern);
  const isCommon = (phrase: string): boolean =>
    lines.length > 0 && lines.every((line) => contains(line, phrase));
  const segments = parts.flatMap((part, index) => {
    if (typeof part !== "string") return [];
    const pieces = part.replaceAll(REDACTED, TRUNCATION_MARK).split(TRUNCATION_MARK);
    return pieces.flatMap((piece, pieceIndex) => {
      const text = index > 0 || pieceIndex > 0 ? piece.replace(WORD_START, "") : piece;
      const isLast = index === parts.length - 1 && pieceIndex === pieces.length - 1;
      return (isLast ? text : text.replace(WORD_END, "")).split(PHRASE_SEPARATOR);
    });
  });
  const phrases = segments.flatMap((segment) => joinWords(segment.split(" ").filter(Boolean), isCommon));
  const uniquePhrases = listUnique(phrases.filter((phrase) => HAS_WORD.test(phrase)));
  return uniquePhrases.filter(
    (phrase) => !uniquePhrases.some((other) => other !== phrase && other.includes(phrase)),
  );
}

function joinWords(words: string[], isCommon: (phrase: string) => boolean): string[] {
  const phrases: string[] = [];
  for (let start = 0, end: number; start < words.length; start = Math.max(end, start + 1)) {
    const maxEnd = Math.min(words.length, start + MAX_PHRASE_WORDS);
    end = start;
    while (end < maxEnd && isCommon(words.slice(start, end + 1).join(" "))) end++;
    if (end > start) phrases.push(words.slice(start, end).join(" "));
  }
  return phrases;
}

/** True only if no line of `pattern` can contain `phrase`. A single word could be in a header or in metadata. */
function isAbsent(phrase: string, pattern: Pattern, contains: PhraseMatcher): boolean {
  const words = phrase.match(/\p{L}{2,}/gu) ?? [];
  const hasKnownSlots = pattern.slots.every(
    ({ kind, values }) =>
      SINGLE_TOKEN_KINDS.includes(kind) ||
      (sumBy(values, ({ count }) => count) === pattern.count &&
        values.every(
          ({ text }) => !text.includes(TRUNCATION_MARK) && !words.some((word) => text.includes(word)),
        )),
  );
  return (
    phrase.includes(" ") &&
    words.length > 1 &&
    hasKnownSlots &&
    // A store can hold all lines of a record in one document.
    pattern.lines === pattern.count &&
    !pattern.samples.some(({ text }) => contains(text, phrase))
  );
}
