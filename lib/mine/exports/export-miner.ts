import type { ExportRecord } from "../../parse/exports/record-mapper";
import { EMPTY_TAG, type Framing, type StreamLabels } from "../../parse/log/framings/framing";
import { LEVELS } from "../../parse/log/level";
import { NEWLINE, RETURN } from "../../parse/text/ascii";
import type { Line } from "../../parse/text/line";
import { LogMiner, type MinedLog } from "../stream/log-miner";
import { MAX_SUBSTREAMS } from "../stream/stream-demultiplexer";
import type { BufferedRecord } from "./record-order";
import { ReorderBuffer, type SortedRecordSink } from "./reorder-buffer";

export interface ExportMinerOptions {
  /** The path recorded in samples. */
  file: string;
  /** Returns the labels of a key that was passed to `addRecord`, or undefined if it names no emitter. */
  parseStreamKey(streamKey: string): StreamLabels | undefined;
  /** Receives the result in parts, each of at most `MAX_SUBSTREAMS` streams. */
  onLog(log: MinedLog): void;
  reorderBytes?: number;
}

/** Passes the records of an export to a `LogMiner`, in the order and form in which a pod log has them. */
export class ExportMiner implements SortedRecordSink, Framing {
  /** If false, the miner reads the time from the current line's own header. */
  hasTimestamp = true;
  private readonly buffer: ReorderBuffer;
  private readonly streamKeys = new Set<string>();
  private miner: LogMiner;
  private streamKey = EMPTY_TAG;
  private record!: BufferedRecord;
  private isLastLine = false;

  constructor(private readonly options: ExportMinerOptions) {
    this.buffer = new ReorderBuffer(this, options.reorderBytes);
    this.miner = this.createMiner();
  }

  addRecord(streamKey: string, record: ExportRecord, position: number): void {
    this.buffer.addRecord(streamKey, record, position);
  }

  finish(): void {
    this.buffer.flush(true);
    this.options.onLog(this.miner.finish());
  }

  addRecords(streamKey: string, records: BufferedRecord[], bytes: Buffer): void {
    // A miner would put further streams into its untagged one.
    if (this.streamKeys.add(streamKey).size > MAX_SUBSTREAMS) {
      this.options.onLog(this.miner.finish());
      this.miner = this.createMiner();
      this.streamKeys.clear();
      this.streamKeys.add(streamKey);
    }
    this.streamKey = streamKey;
    for (const record of records) this.writeLines(record, bytes);
  }

  releaseBytes(): void {
    this.miner.releaseChunk();
  }

  /** An export is detected before its lines are extracted, so no sample of lines has this framing. */
  matchesSample(): boolean {
    return false;
  }

  read(line: Line): string {
    const { time, position, level, isPartial, isStderr } = this.record;
    line.time = Math.floor(time);
    line.number = position;
    line.defaultLevelIndex = level ? LEVELS.indexOf(level) : 0;
    line.partial = isPartial && this.isLastLine;
    line.isStderr = isStderr;
    return this.streamKey;
  }

  parseTag(streamKey: string): StreamLabels | undefined {
    return this.options.parseStreamKey(streamKey);
  }

  private createMiner(): LogMiner {
    return new LogMiner({ file: this.options.file, instance: "", framing: this, isOldestFirst: true });
  }

  /** A shipper can join the lines of a stack trace into one record. */
  private writeLines(record: BufferedRecord, bytes: Buffer): void {
    this.record = record;
    this.hasTimestamp = !Number.isNaN(record.time);
    let { start } = record;
    do {
      let end = start;
      while (end < record.end && bytes[end] !== NEWLINE) end++;
      const nextStart = end + 1;
      while (end > start && bytes[end - 1] === RETURN) end--;
      this.isLastLine = nextStart >= record.end;
      this.miner.writeLine(bytes, start, end, end - start + 1 + (this.isLastLine ? record.omittedBytes : 0));
      start = nextStart;
    } while (start < record.end);
  }
}
