import { groupBy, listUnique, sumBy } from "../../core/arrays";
import type { SeenRange } from "../../mine/model/summary";
import type { AnnotatedPattern } from "../model/annotated-pattern";

/** Writes to one object, parsed from an event or log line of the writer. */
export interface Write extends SeenRange {
  kind: string;
  group: string;
  namespace: string;
  name: string;
  /** The patch or diff; empty if the message has none. */
  diff: string;
  count: number;
}

/** The count at which OpenShift's own tests classify a repeated event as pathological. */
const MIN_LOOP_WRITES = 20;
/** Slower writes are periodic resyncs. */
export const MAX_LOOP_PERIOD_SECONDS = 3700;
const NAME = String.raw`[a-zA-Z\d][\w.:-]*`;
const WRITE_FORMATS = [
  // library-go's event
  String.raw`\bUpdated (?<kind>[A-Z]\w+)(?:\.(?<group>[\w.-]+))?/(?<name>${NAME}?)(?: -n (?<namespace>${NAME}?))?(?: because it changed|:(?!\S))`,
  // library-go's log line
  String.raw`\b(?<kind>[A-Z]\w+) "?(?:(?<namespace>${NAME})?/)?(?<name>${NAME})"? changes: (?<diff>.*)`,
  // Custom appliers, such as the cluster-version operator's
  String.raw`\b[Uu]pdat(?:ing|ed) (?<kind>[A-Z]\w+) "?(?:(?<namespace>${NAME})?/)?(?<name>${NAME})"?,? (?:due to|with|because of) (?:the )?(?:diff|change|patch)`,
].map((source) => new RegExp(source, "s"));

/** The writes that the pattern's messages report, by descending `count`. */
export function parseWrites(annotated: AnnotatedPattern): Write[] {
  if (!/[Uu]pdat| changes: /.test(annotated.maskedText) || (annotated.isEvent && annotated.isFailure))
    return [];
  const format = WRITE_FORMATS.find((regex) => regex.test(annotated.text));
  if (!format) return [];
  return annotated.messages.flatMap(({ text, count, firstSeen, lastSeen }) => {
    const { kind, group = "", namespace = "", name, diff } = format.exec(text)?.groups ?? {};
    if (!kind || !name) return [];
    const sample =
      annotated.pattern.samples.findLast((candidate) => candidate.text.includes(name))?.text ?? "";
    const continuationLines = sample.split("\n").slice(1).join("\n");
    return [{ kind, group, namespace, name, count, firstSeen, lastSeen, diff: diff ?? continuationLines }];
  });
}

export function formatTarget({ kind, name }: Write): string {
  return `${kind}/${name}`;
}

/** One entry per object. An event and a log line report the same write, so `count` is the larger of their totals. */
export function mergeWritesByTarget(annotatedPatterns: AnnotatedPattern[]): Write[] {
  const writes = annotatedPatterns.flatMap((annotated) =>
    parseWrites(annotated).map((write) => ({ ...write, isEvent: annotated.isEvent })),
  );
  return groupBy(writes, formatTarget)
    .map((targetWrites) => ({
      ...targetWrites[0],
      group: targetWrites.find(({ group }) => group)?.group ?? "",
      namespace: targetWrites.find(({ namespace }) => namespace)?.namespace ?? "",
      diff: (targetWrites.find(({ diff, isEvent }) => diff && !isEvent) ?? targetWrites[0]).diff,
      count: Math.max(
        ...groupBy(targetWrites, ({ isEvent }) => String(isEvent)).map((reports) =>
          sumBy(reports, ({ count }) => count),
        ),
      ),
    }))
    .sort((a, b) => b.count - a.count);
}

/** The fields changed by `diff`: a JSON merge patch, a go-cmp diff or library-go's detail line. */
export function listChangedFields(diff: string): string[] {
  try {
    if (/^\s*[{[]/.test(diff)) return listUnique(listLeafPaths(JSON.parse(diff), "")).filter(Boolean);
  } catch {
    // A truncated patch is parsed as text.
  }
  const fieldMatches = diff.matchAll(/^[+-][\s\u00a0]+"?([\w./-]+)"?:|changes in ([\w./-]+)/gm);
  return listUnique([...fieldMatches].map(([, field, path]) => field ?? path!));
}

function listLeafPaths(value: unknown, path: string): string[] {
  const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
  if (entries.length === 0) return [path];
  return entries.flatMap(([key, child]) =>
    listLeafPaths(child, Array.isArray(value) ? `${path}[]` : path ? `${path}.${key}` : key),
  );
}

/** True if one object is written too often and too steadily for real changes to be a likely cause. */
export function isRewritten(annotated: AnnotatedPattern): boolean {
  if (!annotated.isSustained) return false;
  const maxWriteCount = Math.max(0, ...parseWrites(annotated).map(({ count }) => count));
  const isPeriodic = annotated.pattern.regularity >= 0.9 && !annotated.pattern.timesEstimated;
  const hasEnoughWrites = maxWriteCount >= (isPeriodic ? MIN_LOOP_WRITES / 2 : MIN_LOOP_WRITES);
  return hasEnoughWrites && annotated.secondsPerSubject <= MAX_LOOP_PERIOD_SECONDS;
}
