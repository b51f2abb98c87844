import { sumBy } from "../../core/arrays";
import type { ExportRecord } from "../../parse/exports/record-mapper";
import { MAX_LINE_BYTES } from "../../parse/text/line-splitter";
import { type BufferedRecord, countBoundaryRecords, sortRecords } from "./record-order";

/** The size of the text, plus `RECORD_OVERHEAD_BYTES` per record, at which the buffer is sorted and emptied. */
const DEFAULT_CAPACITY_BYTES = 16 << 20;
const RECORD_OVERHEAD_BYTES = 120;
const INITIAL_BYTES = 1 << 16;
const MAX_UTF8_BYTES_PER_UNIT = 3;
const MAX_TEXT_LENGTH = 4 * MAX_LINE_BYTES;

export interface SortedRecordSink {
  /** Receives records of one stream, oldest first. `bytes` holds their text until `releaseBytes`. */
  addRecords(streamKey: string, records: BufferedRecord[], bytes: Buffer): void;
  releaseBytes(): void;
}

interface BufferedStream {
  records: BufferedRecord[];
  lastTime: number;
  /** Count of increases of the time, minus its decreases. */
  direction: number;
  hasNewRecords: boolean;
}

/**
 * Restores the order in which each stream was written, which multi-line records depend on. An export can be
 * newest-first or unordered. The buffer is bounded, so that no unredacted text is written to disk.
 */
export class ReorderBuffer {
  private readonly streams = new Map<string, BufferedStream>();
  private bytes = Buffer.allocUnsafeSlow(INITIAL_BYTES);
  private byteCount = 0;
  private recordCount = 0;
  private lastTime = NaN;
  private direction = 0;

  constructor(
    private readonly sink: SortedRecordSink,
    private readonly capacityBytes = DEFAULT_CAPACITY_BYTES,
  ) {}

  addRecord(streamKey: string, record: ExportRecord, position: number): void {
    let stream = this.streams.get(streamKey);
    if (!stream)
      this.streams.set(
        streamKey,
        (stream = { records: [], lastTime: NaN, direction: 0, hasNewRecords: true }),
      );
    const { text, time, sequence, level, isPartial, isStderr } = record;
    if (!Number.isNaN(time)) {
      stream.direction += Math.sign(time - stream.lastTime) || 0;
      this.direction += Math.sign(time - this.lastTime) || 0;
      stream.lastTime = this.lastTime = time;
    }
    const start = this.byteCount;
    const end = this.appendText(text.length > MAX_TEXT_LENGTH ? text.slice(0, MAX_TEXT_LENGTH) : text);
    const omittedBytes = text.length > MAX_TEXT_LENGTH ? Buffer.byteLength(text) - (end - start) : 0;
    // A record without a time stays beside its predecessor.
    const sortTime = stream.lastTime || 0;
    stream.records.push({
      start,
      end,
      omittedBytes,
      time,
      sortTime,
      sequence,
      position,
      level,
      isPartial,
      isStderr,
    });
    stream.hasNewRecords = true;
    if (end + ++this.recordCount * RECORD_OVERHEAD_BYTES >= this.capacityBytes) this.flush(false);
  }

  /** Unless `isFinal`, keeps the records that may belong to one multi-line record with those that follow. */
  flush(isFinal: boolean): void {
    const keptRecords: BufferedRecord[] = [];
    let availableBytes = isFinal ? 0 : this.capacityBytes / 2;
    for (const [streamKey, stream] of this.streams) {
      const isNewestFirst = (stream.direction || this.direction) < 0;
      const records = sortRecords(stream.records, this.bytes, isNewestFirst);
      const keptCount = stream.hasNewRecords ? countBoundaryRecords(records, isNewestFirst) : 0;
      const keptStart = isNewestFirst ? 0 : records.length - keptCount;
      const keptBytes = sumBy(records.slice(keptStart, keptStart + keptCount), measureRecord);
      const isKept = keptBytes <= availableBytes;
      if (isKept) availableBytes -= keptBytes;
      stream.records = isKept ? records.splice(keptStart, keptCount) : [];
      stream.hasNewRecords = false;
      keptRecords.push(...stream.records);
      if (records.length > 0) this.sink.addRecords(streamKey, records, this.bytes);
      if (stream.records.length === 0) this.streams.delete(streamKey);
    }
    this.sink.releaseBytes();
    this.compactBytes(keptRecords);
  }

  private appendText(text: string): number {
    const requiredBytes = this.byteCount + text.length * MAX_UTF8_BYTES_PER_UNIT;
    if (requiredBytes > this.bytes.length) {
      const bytes = Buffer.allocUnsafeSlow(
        Math.max(requiredBytes, Math.min(4 * this.bytes.length, 2 * this.capacityBytes)),
      );
      this.bytes.copy(bytes, 0, 0, this.byteCount);
      this.bytes = bytes;
    }
    return (this.byteCount += this.bytes.write(text, this.byteCount));
  }

  private compactBytes(records: BufferedRecord[]): void {
    this.byteCount = 0;
    this.recordCount = records.length;
    for (const record of records.sort((a, b) => a.start - b.start)) {
      const length = this.bytes.copy(this.bytes, this.byteCount, record.start, record.end);
      record.start = this.byteCount;
      record.end = this.byteCount += length;
    }
  }
}

function measureRecord({ start, end }: BufferedRecord): number {
  return end - start + RECORD_OVERHEAD_BYTES;
}
