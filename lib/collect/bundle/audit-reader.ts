import { formatCount } from "../../core/format";
import { SegmentEncoder } from "../../mine/api-load/audit-segment";
import {
  type AuditEvent,
  isRedundantLine,
  isRedundantStage,
  parseAuditLine,
} from "../../parse/kubernetes/audit-event";
import type { ObjectReader } from "../../parse/kubernetes/kubernetes-object";
import { type LineSink, LineSplitter } from "../../parse/text/line-splitter";
import type { OnFileResult } from "./file-result";

/** Bounds the count of events that a thread retains. */
const BATCH_EVENTS = 20_000;
/** An event at the RequestResponse level can hold a whole list. */
const MAX_EVENT_BYTES = 64 << 20;

/** Reads one Kubernetes audit log into segments, which are deduplicated once all files are read. */
export class AuditReader implements ObjectReader, LineSink {
  private readonly lines = new LineSplitter(this, MAX_EVENT_BYTES);
  private readonly encoder = new SegmentEncoder();
  private readonly interval = { start: Infinity, end: -Infinity };
  private lineCount = 0;
  private invalidCount = 0;
  private firstInvalidLine?: number;

  constructor(private readonly onResult: OnFileResult) {}

  write(chunk: Buffer): void {
    this.lines.write(chunk);
  }

  end(): void {
    this.lines.end();
    this.flushSegments();
    if (this.invalidCount > 0)
      this.onResult({
        error: `${formatCount(this.invalidCount)} of its ${formatCount(this.lineCount)} lines are not audit events (the first is line ${this.firstInvalidLine})`,
      });
    else if (this.interval.end < 0) this.onResult({ skipped: "audit-log" });
  }

  writeLine(bytes: Buffer, start: number, end: number): void {
    this.lineCount++;
    const line = bytes.toString("utf8", start, end);
    if (line === "" || isRedundantLine(line)) return;
    if (!parseAuditLine(line)?.every((event) => this.addEvent(event))) {
      this.invalidCount++;
      this.firstInvalidLine ??= this.lineCount;
    }
    if (this.encoder.eventCount >= BATCH_EVENTS) this.flushSegments();
  }

  /** Returns false if a timestamp of `event` is invalid. */
  private addEvent(event: AuditEvent): boolean {
    if (isRedundantStage(event)) return true;
    const receivedAt = Date.parse(event.requestReceivedTimestamp);
    const loggedAt = event.stageTimestamp === undefined ? receivedAt : Date.parse(event.stageTimestamp);
    if (!(receivedAt > 0 && loggedAt > 0)) return false;
    this.interval.start = Math.min(this.interval.start, loggedAt);
    this.interval.end = Math.max(this.interval.end, loggedAt);
    this.encoder.addEvent(event, receivedAt, loggedAt);
    return true;
  }

  private flushSegments(): void {
    if (this.encoder.eventCount > 0)
      this.onResult({ audit: { segments: this.encoder.drainSegments(), interval: { ...this.interval } } });
  }
}
