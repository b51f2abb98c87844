/** RE2 limits a repetition count to this. */
const MAX_CHARACTER_INDEX = 1000;

/** LogQL has the string literals of Go. JSON's escapes are a subset of those, except for lone surrogates. */
export function quoteLogql(text: string): string {
  return JSON.stringify(text.toWellFormed());
}

/** Splits a log query into its stream selector, with its braces, and its pipeline. */
export function splitLogQuery(query: string): { selector: string; pipeline: string } {
  const tokens = [...query.matchAll(/"(?:[^"\\]|\\.)*"|`[^`]*`|#[^\n]*|\}/gs)];
  const end = (tokens.find(([token]) => token === "}")?.index ?? query.length) + 1;
  return { selector: query.slice(0, end), pipeline: query.slice(end).trim() };
}

export interface LokiEntry {
  /** Unix nanoseconds. */
  timestamp: bigint;
  line: string;
  labels: Record<string, string>;
}

/**
 * Returns two complementary pipeline stages that each match some of `entries`, or undefined if no character of a label
 * or line separates them. Labels come first, since a split by line changes the order of a stream's lines.
 */
export function partitionEntries(entries: LokiEntry[]): [string, string] | undefined {
  const names = new Set(entries.flatMap(({ labels }) => Object.keys(labels)));
  const [labelSplit] = [...names]
    .filter((name) => /^[a-z]\w*$/i.test(name))
    .flatMap((name) => {
      const split = findBalancedSplit(entries.map(({ labels }) => labels[name] ?? ""));
      return split ? { ...split, name } : [];
    })
    .sort((a, b) => b.minorityCount - a.minorityCount);
  if (labelSplit) {
    const { name, regex } = labelSplit;
    return [`| ${name} =~ ${regex}`, `| ${name} !~ ${regex}`];
  }
  const regex = findBalancedSplit(entries.map(({ line }) => line))?.regex;
  return regex === undefined ? undefined : [`|~ ${regex}`, `!~ ${regex}`];
}

interface Split {
  /** A quoted regex that tests one character. */
  regex: string;
  /** The size of the smaller part. */
  minorityCount: number;
}

/** Finds the character index and code point threshold that divide `texts` most evenly. */
function findBalancedSplit(texts: string[]): Split | undefined {
  const histograms: Map<number, number>[] = [];
  for (const text of texts) {
    let index = 0;
    for (const character of text) {
      if (index > MAX_CHARACTER_INDEX) break;
      const [histogram, codePoint] = [(histograms[index++] ??= new Map()), character.codePointAt(0)!];
      histogram.set(codePoint, (histogram.get(codePoint) ?? 0) + 1);
    }
  }
  let best: Split | undefined;
  for (const [index, histogram] of histograms.entries()) {
    let matchCount = 0;
    for (const [codePoint, count] of [...histogram].sort(([a], [b]) => a - b)) {
      matchCount += count;
      const minorityCount = Math.min(matchCount, texts.length - matchCount);
      if (minorityCount > (best?.minorityCount ?? 0)) {
        const regex = String.raw`(?s)^.{${index}}[\x00-\x{${codePoint.toString(16)}}].*$`;
        best = { regex: quoteLogql(regex), minorityCount };
      }
    }
  }
  return best;
}
