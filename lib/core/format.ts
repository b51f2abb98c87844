// All formats use English and UTC, so that a report does not depend on the locale or time zone.

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB"];
const INTEGER_FORMAT = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

export function formatCount(count: number): string {
  return INTEGER_FORMAT.format(count);
}

/** Prefixes the formatted number `text` with "~" if `isEstimated`. */
export function markEstimate(text: string, isEstimated: boolean | undefined): string {
  return isEstimated ? `~${text}` : text;
}

export function formatPlural(count: number, noun: string, pluralNoun = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : pluralNoun}`;
}

function formatDecimal(value: number): string {
  return value < 9.95 ? value.toFixed(1) : formatCount(value);
}

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1);
  return `${power === 0 ? Math.round(bytes) : formatDecimal(bytes / 1024 ** power)} ${BYTE_UNITS[power]}`;
}

export function formatSeconds(seconds: number): string {
  if (seconds < 0.9995) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 100) return `${formatDecimal(seconds)} s`;
  if (seconds < 6000) return `${formatDecimal(seconds / 60)} min`;
  if (seconds < 172_800) return `${formatDecimal(seconds / 3600)} h`;
  return `${formatDecimal(seconds / 86_400)} days`;
}

export function formatShare(share: number): string {
  return share > 0 && share < 0.001 ? "<0.1%" : `${formatDecimal(share * 100)}%`;
}

export function formatRate(perMinute: number): string {
  return perMinute < 1 ? `${formatDecimal(perMinute * 60)}/h` : `${formatDecimal(perMinute)}/min`;
}

export function formatTime(time: number): string {
  return `${new Date(time).toISOString().slice(0, 19).replace("T", " ")} UTC`;
}

/** Formats `time` relative to `capturedAt`, not to the current time, because a bundle may be years old. */
export function formatBeforeCapture(time: number, capturedAt: number): string {
  const seconds = (capturedAt - time) / 1000;
  return seconds < 1 ? "at capture" : `${formatSeconds(seconds)} before capture`;
}

/** Node logs and standalone files have no namespace. */
export function formatNamespace({ namespace }: { namespace: string }): string {
  return namespace || "(none)";
}

/** Returns `namespace/workload`, or `workload` if the namespace is empty. */
export function formatEmitter(emitter: { namespace: string; workload: string }): string {
  return emitter.namespace ? `${emitter.namespace}/${emitter.workload}` : emitter.workload;
}

/**
 * Replaces control and bidirectional characters, so that log text cannot move the cursor, set colours or reorder text.
 */
export function sanitizeText(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, " ");
}

/** Like `sanitizeText`, but preserves line feeds and tabs. */
export function sanitizeLines(text: string): string {
  return text.replace(/[^\n\t]+/g, sanitizeText);
}

/** Joins the `sentences` that are not empty. */
export function joinSentences(...sentences: (string | false | 0 | undefined)[]): string {
  return sentences.filter(Boolean).join(" ");
}
