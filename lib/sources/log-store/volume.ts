import { formatBytes, formatCount, formatPlural, formatTime } from "../../core/format";
import type { QueryPreview } from "./log-store";

const LARGE_READ_BYTES = 1 << 30;

export interface QueryProgress {
  lineCount: number;
  /** From 0 to 1. At 1, only the diagnosis remains. */
  fraction: number;
  /** All lines before this time have been read. */
  readUntil: number;
}

/** A large read needs the user's confirmation. One of unknown volume may be large. */
export function isLargeRead({ volume }: QueryPreview): boolean {
  return !volume || volume.bytes >= LARGE_READ_BYTES;
}

export function describeVolume({ volume }: QueryPreview): string {
  if (!volume) return "The expected volume is unknown, because the server did not count it.";
  const size = `${formatPlural(volume.lineCount, "line")}, about ${formatBytes(volume.bytes)}`;
  return volume.isFromIndex
    ? `Expected volume by the index, before any filter of the query: ${size}.`
    : `Expected volume: ${size}.`;
}

export function describeProgress({ lineCount, fraction, readUntil }: QueryProgress): string {
  return fraction < 1
    ? `Read ${formatCount(lineCount)} lines, up to ${formatTime(readUntil)}`
    : "Grouping and diagnosing…";
}
