import type { ExportRecord } from "../../parse/exports/record-mapper";
import { readKlogHeader } from "../../parse/log/klog";
import { MIN_COST_DIFFERENCE, splitRecords } from "../../parse/log/line-sequencer";
import { MAX_CONTINUATION_INTERVAL_MS } from "../../parse/log/multiline-detector";
import { SPACE, TAB } from "../../parse/text/ascii";
import { Line } from "../../parse/text/line";

/** An `ExportRecord` whose text is in a shared buffer, from `start` to `end`. */
export interface BufferedRecord extends Pick<
  ExportRecord,
  "time" | "sequence" | "level" | "isPartial" | "isStderr"
> {
  start: number;
  end: number;
  /** The size of the text beyond the length limit. */
  omittedBytes: number;
  /** `time`, or a substitute if it is NaN. */
  sortTime: number;
  /** The record's line or row number in the export. */
  position: number;
}

/** Enough for a long stack trace. */
const MAX_BOUNDARY_RECORDS = 1000;
const MAX_SAMPLED_TIES = 2000;

/** Sorts `records` in place, oldest first. */
export function sortRecords(
  records: BufferedRecord[],
  bytes: Buffer,
  isNewestFirst: boolean,
): BufferedRecord[] {
  records.sort((a, b) => compareTimes(a, b) || a.position - b.position);
  const ties = listTies(records);
  if (areTiesReversed(records, ties, bytes, isNewestFirst))
    for (const [start, end] of ties)
      for (let low = start, high = end - 1; low < high; low++, high--)
        [records[low], records[high]] = [records[high]!, records[low]!];
  return records;
}

/**
 * Returns how many of the sorted `records` could form a multi-line record with those that follow in the export: the
 * oldest if `isNewestFirst`, or else the newest. The cut is at the longest interval.
 */
export function countBoundaryRecords(records: BufferedRecord[], isNewestFirst: boolean): number {
  const getTime = (index: number): number => records.at(isNewestFirst ? index : -1 - index)!.sortTime;
  let [boundaryCount, maxIntervalMs] = [0, 0];
  for (let count = 1; count <= MAX_BOUNDARY_RECORDS; count++) {
    if (count === records.length) return count;
    const intervalMs = Math.abs(getTime(count) - getTime(count - 1));
    if (intervalMs > MAX_CONTINUATION_INTERVAL_MS) return count;
    if (intervalMs > maxIntervalMs) [boundaryCount, maxIntervalMs] = [count, intervalMs];
  }
  return boundaryCount;
}

function compareTimes(a: BufferedRecord, b: BufferedRecord): number {
  return a.sortTime - b.sortTime || a.sequence - b.sequence;
}

type IndexRange = [start: number, end: number];

/** Returns each range of two or more records whose times do not determine their order. */
function listTies(records: BufferedRecord[]): IndexRange[] {
  const ties: IndexRange[] = [];
  for (let start = 0, end = 1; end <= records.length; end++) {
    if (end < records.length && compareTimes(records[start]!, records[end]!) === 0) continue;
    if (end - start > 1) ties.push([start, end]);
    start = end;
  }
  return ties;
}

/**
 * In a newest-first export, Loki reverses the records of equal time and Elasticsearch does not. The order that joins
 * more continuation lines to a record is the right one.
 */
function areTiesReversed(
  records: BufferedRecord[],
  ties: IndexRange[],
  bytes: Buffer,
  isNewestFirst: boolean,
): boolean {
  const isContinued = ({ start, isPartial }: BufferedRecord): boolean =>
    isPartial || bytes[start] === SPACE || bytes[start] === TAB;
  let [costDifference, sampledCount] = [0, 0];
  for (const [start, end] of ties) {
    const tiedRecords = records.slice(start, Math.min(end, start + MAX_SAMPLED_TIES));
    if (!tiedRecords.some(isContinued)) continue;
    const lines = tiedRecords.map((record) => createLine(record, bytes));
    costDifference += splitRecords(lines, true).cost - splitRecords(lines.toReversed(), true).cost;
    if ((sampledCount += lines.length) >= MAX_SAMPLED_TIES) break;
  }
  return Math.abs(costDifference) >= MIN_COST_DIFFERENCE ? costDifference > 0 : isNewestFirst;
}

function createLine({ start, end, time, isPartial }: BufferedRecord, bytes: Buffer): Line {
  const line = Object.assign(new Line(), { bytes, start, end, time, partial: isPartial });
  readKlogHeader(line);
  return line;
}
