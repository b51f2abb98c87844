import { type SeenRange, getDurationMs } from "../../mine/model/summary";
import type { LogOrigin } from "./log-origin";

/** The lines of one emitter in one file. */
export interface DuplicateCandidate extends LogOrigin, SeenRange {
  /** Streams of the same log never duplicate each other. Compared by identity. */
  log: object;
  lines: number;
  digest: string;
  opening?: string;
  ending?: string;
  /** The systemd units in the same file, by descending line count. */
  units: string[];
}

/** Bounds the pairwise comparison for a journal that is split into many files. */
const MAX_JOURNAL_SEGMENTS = 200;

/** Returns the streams that duplicate another. The one with more lines is kept, then the better attributed one. */
export function findDuplicateStreams<Stream extends DuplicateCandidate>(streams: Stream[]): Set<Stream> {
  const duplicates = new Set<Stream>();
  const logByKey = new Map<string, object>();
  const addKey = (key: string, { log }: Stream): void => void logByKey.set(key, logByKey.get(key) ?? log);
  const journals = new Map<string, Stream[]>();
  for (const stream of streams.toSorted(
    (a, b) => b.lines - a.lines || scoreAttribution(b) - scoreAttribution(a),
  )) {
    const [exactName, ...partialNames] = listStreamNames(stream);
    const segments = journals.get(exactName) ?? [];
    const isDuplicate =
      listDuplicateKeys(stream, exactName).some((key) => (logByKey.get(key) ?? stream.log) !== stream.log) ||
      segments.some((kept) => coversJournal(kept, stream));
    if (isDuplicate) {
      duplicates.add(stream);
      continue;
    }
    for (const name of [exactName, ...partialNames])
      for (const key of listDuplicateKeys(stream, name)) addKey(key, stream);
    addKey(stream.digest, stream);
    if (stream.emitter.workloadKind === "Unit" && segments.length < MAX_JOURNAL_SEGMENTS)
      journals.set(exactName, [...segments, stream]);
  }
  return duplicates;
}

function scoreAttribution({ emitter, isInferred }: DuplicateCandidate): number {
  return Number(!isInferred) + Number(!!emitter.namespace) + Number(!!emitter.container);
}

/** Returns the full name, then the partial names of a duplicate that lacks the namespace or container. */
function listStreamNames({ emitter, instance }: DuplicateCandidate): [string, ...string[]] {
  const { namespace, workload, container, workloadKind } = emitter;
  if (workloadKind === "Unit") return [`${workload} ${instance}`];
  return [
    `${namespace}/${instance}/${container}`,
    `/${instance}/${container}`,
    `${namespace}/${instance}/`,
    `/${instance}/`,
  ];
}

/**
 * Replicas can log identical text, so an equal `digest` marks a duplicate only if the names do not identify two
 * different pods. Files that share only a name, such as `app.log`, can start within the same second, so their
 * first line is a key only if its timestamp has milliseconds.
 */
function listDuplicateKeys(
  { digest, opening, ending, isInferred, firstSeen }: DuplicateCandidate,
  name: string,
): string[] {
  const boundaryKeys = [opening && `opens ${opening}`, ending && `ends ${ending}`].filter(Boolean);
  if (!isInferred) return [digest, ...boundaryKeys].map((key) => `${name} ${key}`);
  return opening && firstSeen! % 1000 !== 0 ? [digest, `${name} opens ${opening}`] : [digest];
}

/**
 * Compares time ranges, because two exports of one journal can start and end at different times. Compares `units`,
 * because the journals of different units all contain systemd's lines.
 */
function coversJournal(kept: DuplicateCandidate, other: DuplicateCandidate): boolean {
  if (kept.firstSeen === null || other.firstSeen === null || !kept.units.includes(other.units[0]!))
    return false;
  const overlapMs = Math.min(kept.lastSeen!, other.lastSeen!) - Math.max(kept.firstSeen, other.firstSeen);
  return (
    overlapMs > getDurationMs(other) / 2 ||
    (kept.firstSeen < other.firstSeen && other.lastSeen! < kept.lastSeen!)
  );
}
