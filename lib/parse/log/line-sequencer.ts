import type { Line } from "../text/line";
import { MAX_CONTINUATION_INTERVAL_MS, MultilineDetector } from "./multiline-detector";
import { PendingRecord } from "./pending-record";

/** The lead of new minimum times over new maximum times, or the reverse, that decides the order. */
const DECISIVE_STEP_COUNT = 8;
const MAX_UNDECIDED_LINES = 256;
/** Costs are in milliseconds, so a separate record costs as much as the longest interval inside a record. */
const RECORD_COST = MAX_CONTINUATION_INTERVAL_MS;
/** Without timestamps on continuation lines, the only evidence is that a stack trace follows a failure. */
const FAILURE_HINT = /error|exception|fail|fatal|panic|traceback|warn|^[EFW]\d{4} /i;
const HINT_BYTES = 200;
export const MIN_COST_DIFFERENCE = 3;

export interface RecordSink {
  /** Receives the lines of an oldest-first log, which it must join into records. */
  add(line: Line): void;
  /** Receives a record of a newest-first log, with its lines in the order in which they were written. */
  addRecord(lines: Line[]): void;
}

/**
 * Detects from its first lines whether a log is newest-first, and then joins its lines into records. Such a log has
 * either its records reversed (`journalctl -r`), or all its lines (`tac`, or an export from a log store).
 */
export class LineSequencer {
  private order?: "oldest-first" | "newest-first";
  private readonly buffer = new PendingRecord();
  private hasReversedLines = false;
  private lineCount = 0;
  private minTime = NaN;
  private maxTime = NaN;
  private lastTime = NaN;
  /** Count of lines that raised `maxTime`, minus those that lowered `minTime`. */
  private stepBalance = 0;

  constructor(
    private readonly sink: RecordSink,
    isOldestFirst: boolean,
  ) {
    if (isOldestFirst) this.order = "oldest-first";
  }

  add(line: Line): void {
    if (this.order === "oldest-first") this.sink.add(line);
    else this.bufferLine(line);
  }

  releaseChunk(): void {
    this.buffer.releaseChunk();
  }

  /** Passes all buffered lines to the sink. */
  flush(): void {
    if (!this.order) this.decideOrder();
    if (!this.buffer.isEmpty) this.emitRecords(true);
  }

  private bufferLine(line: Line): void {
    this.buffer.add(line);
    if (!this.order) {
      this.trackTime(line.time);
      const isDecisive = Math.abs(this.stepBalance) >= DECISIVE_STEP_COUNT;
      if (isDecisive || ++this.lineCount >= MAX_UNDECIDED_LINES || this.buffer.isFull) this.decideOrder();
    }
    if (this.buffer.isFull) this.emitRecords(false);
  }

  private trackTime(time: number): void {
    if (Number.isNaN(time)) return;
    if (time > this.maxTime) this.stepBalance++;
    if (time < this.minTime) this.stepBalance--;
    if (!(time <= this.maxTime)) this.maxTime = time;
    if (!(time >= this.minTime)) this.minTime = time;
    this.lastTime = time;
  }

  private decideOrder(): void {
    // An oldest-first log whose first timestamp is in another zone also has a negative balance.
    const endsAtMinimum = this.lastTime - this.minTime <= MAX_CONTINUATION_INTERVAL_MS;
    const hasDescended = this.stepBalance < 0 || this.maxTime - this.minTime > MAX_CONTINUATION_INTERVAL_MS;
    this.order = endsAtMinimum && hasDescended ? "newest-first" : "oldest-first";
    if (this.order === "oldest-first") for (const line of this.buffer.takeLines()) this.sink.add(line);
  }

  /** Unless `isFinal`, keeps the second half of the lines, because the record at the end may be incomplete. */
  private emitRecords(isFinal: boolean): void {
    const lines = this.buffer.takeLines();
    const inFileOrder = splitRecords(lines, true);
    const reversed = splitRecords(lines.toReversed(), isFinal);
    if (Math.abs(reversed.cost - inFileOrder.cost) >= MIN_COST_DIFFERENCE)
      this.hasReversedLines = reversed.cost < inFileOrder.cost;
    let emittedCount = 0;
    for (const record of this.hasReversedLines ? reversed.records.reverse() : inFileOrder.records) {
      if (!isFinal && emittedCount > 0 && emittedCount + record.length > lines.length / 2) break;
      this.sink.addRecord(record);
      emittedCount += record.length;
    }
    for (const line of lines.slice(emittedCount)) this.buffer.add(line);
  }
}

/**
 * Joins `lines` into records. `cost` is higher in the wrong line order, which separates continuation lines from their
 * record or joins them to a record of another time. `isRecordStart` is false if `lines` can begin inside a record.
 */
export function splitRecords(lines: Line[], isRecordStart: boolean): { records: Line[][]; cost: number } {
  const detector = new MultilineDetector();
  const records: Line[][] = [];
  let cost = 0;
  for (const line of lines) {
    const isContinuation = detector.continuesRecord(line);
    const record = records.at(-1);
    if (isContinuation && record) {
      const previous = record.at(-1)!;
      cost += Math.abs(line.time - previous.time) || 0;
      if (record.length === 1 && !FAILURE_HINT.test(previous.readText(previous.start, HINT_BYTES))) cost++;
      record.push(line);
    } else {
      if (isRecordStart || !isContinuation) cost += RECORD_COST;
      records.push([line]);
    }
  }
  return { records, cost };
}
