import type { RecordSink } from "../../parse/log/line-sequencer";
import { MultilineDetector, isSelfContained } from "../../parse/log/multiline-detector";
import { PendingRecord, getGroupingLine } from "../../parse/log/pending-record";
import type { Line } from "../../parse/text/line";
import { selectRetained } from "../model/overflow";
import type { RawTemplate } from "../model/raw-template";
import type { TemplateSummary } from "../model/summary";
import { AggregatorIndex } from "./aggregator-index";
import type { LogAggregator } from "./log-aggregator";
import { Message } from "./message";
import { OverflowCounter } from "./overflow-counter";
import type { RepeatedMessageCache } from "./repeated-message-cache";
import { Sampler } from "./sampler";
import type { Occurrence } from "./template-aggregator";
import type { PoolMember, TemplatePool } from "./template-pool";

/** The share of a stream's templates that an eviction keeps. */
const RETAINED_SHARE = 0.75;

/** The summaries of one container instance, or of one node's unit, in one file. */
export interface LogStream {
  /** The pod or node name. */
  instance: string;
  /** Count of lines in `groups`. */
  lines: number;
  groups: TemplateSummary[];
}

/** Called for each counted line. */
export type OnLine = (lineNumber: number, rawTemplate: RawTemplate) => void;

/** Shared by all miners of a thread, because it is large and is used for only one line at a time. */
const message = new Message();

/** Joins the lines of one stream into records, and counts each record in the aggregator of its raw template. */
export class StreamMiner implements PoolMember, RecordSink {
  private readonly index: AggregatorIndex;
  private readonly messageCache: RepeatedMessageCache;
  private readonly streamId: number;
  private readonly multilineDetector = new MultilineDetector();
  private readonly pendingRecord = new PendingRecord();
  private readonly sampler: Sampler;
  private readonly overflowCounter = new OverflowCounter();
  private readonly occurrence: Occurrence = { count: 1, bytes: 0, first: NaN, last: NaN };
  private currentAggregator?: LogAggregator;
  /** Set if `currentAggregator` is not in the index. */
  private transientKey?: string;
  private separator = "\n";
  private lineCount = 0;

  constructor(
    private readonly file: string | undefined,
    private readonly instance: string,
    private readonly pool: TemplatePool,
    private readonly onLine?: OnLine,
  ) {
    this.streamId = pool.addMember(this);
    this.index = new AggregatorIndex(pool, this.streamId);
    this.messageCache = pool.messageCache;
    this.sampler = new Sampler(file, instance);
  }

  get templateCount(): number {
    return this.index.aggregators.size;
  }

  add(line: Line): void {
    const { pendingRecord } = this;
    if (this.multilineDetector.continuesRecord(line) && (this.currentAggregator || !pendingRecord.isEmpty)) {
      if (pendingRecord.isFull) this.countPendingRecord();
      return pendingRecord.isEmpty ? this.continueRecord(line) : pendingRecord.add(line);
    }
    if (!pendingRecord.isEmpty) this.countPendingRecord();
    if (isSelfContained(line)) this.beginRecord(line, line);
    else pendingRecord.add(line);
  }

  addRecord(lines: Line[]): void {
    const first = lines[0]!;
    this.beginRecord(first, isSelfContained(first) ? first : getGroupingLine(lines));
    for (let index = 1; index < lines.length; index++) this.continueRecord(lines[index]!);
  }

  releaseChunk(): void {
    this.pendingRecord.releaseChunk();
    this.sampler.releaseChunk();
  }

  /** Counts the lines that are buffered in case their record continues. */
  flush(): void {
    if (!this.pendingRecord.isEmpty) this.countPendingRecord();
    this.evictTransient();
  }

  /** Returns the counts since the previous call. Call `flush` on every stream of the pool first. */
  drain(): LogStream {
    this.pool.expireRecords(0);
    this.sampler.drain();
    this.messageCache.drain();
    const { instance, lineCount } = this;
    const groups = [...this.index.aggregators.values()]
      .filter((aggregator) => aggregator.lines > 0)
      .map((aggregator) => ({ form: aggregator.form, summary: aggregator.drain(instance, "") }));
    this.lineCount = 0;
    return { instance, lines: lineCount, groups: [...groups, ...this.overflowCounter.drain(instance)] };
  }

  evictIdle(since: number): void {
    this.index.removeAggregators(
      (aggregator) =>
        aggregator.lines === 0 && aggregator.lastTime < since && aggregator !== this.currentAggregator,
    );
    for (const aggregator of this.index.aggregators.values()) aggregator.resetSampling();
  }

  evictRareTemplates(): void {
    const { index } = this;
    const newestFirst = [...index.aggregators.values()].reverse();
    const retained = selectRetained(newestFirst, Math.floor(newestFirst.length * RETAINED_SHARE));
    const evicted = index.removeAggregators(
      (aggregator) =>
        !retained.has(aggregator) &&
        aggregator !== this.currentAggregator &&
        !(aggregator.recordCount > 1 && this.pool.raiseLimit()),
    );
    for (const [aggregator, key] of evicted) if (aggregator.lines > 0) this.storeEvicted(aggregator, key);
    // A live stream is drained every few seconds, and a deferred record would be overflow by then.
    index.defersNewTemplates = this.file !== undefined;
  }

  private evictTransient(): void {
    if (this.transientKey === undefined) return;
    this.storeEvicted(this.currentAggregator!, this.transientKey);
    this.transientKey = undefined;
  }

  private storeEvicted(aggregator: LogAggregator, templateKey: string): void {
    const { form, records } = aggregator;
    const overflow = this.overflowCounter.getAggregator(form.level);
    this.sampler.moveSamples(aggregator, overflow);
    // The copy has no unused capacity.
    if (records) this.pool.storeRecords(this.streamId, templateKey, { records: records.slice(), overflow });
    else this.overflowCounter.addSummary({ form, summary: aggregator.drain(this.instance, "") });
  }

  private countPendingRecord(): void {
    this.addRecord(this.pendingRecord.takeLines());
  }

  /** `primaryLine` determines the template and slot values. Samples contain `line`, the record's first line. */
  private beginRecord(line: Line, primaryLine: Line): void {
    const { occurrence } = this;
    this.evictTransient();
    occurrence.bytes = line.size;
    // The time of an indented JSON record is a field on a later line.
    occurrence.first = occurrence.last = line.time = primaryLine.time;
    message.setRange(primaryLine.bytes, primaryLine.start, primaryLine.messageStart, primaryLine.end);
    const aggregator = (this.currentAggregator =
      this.messageCache.countHit(primaryLine, this.streamId) ?? this.countUncachedLine(primaryLine));
    aggregator.addRecord(occurrence, 1);
    if (primaryLine !== line) message.setRange(line.bytes, line.start, line.messageStart, line.end);
    this.sampler.beginRecord(line, message, aggregator);
    this.endLine(line, aggregator);
  }

  private continueRecord(line: Line): void {
    const aggregator = this.currentAggregator!;
    aggregator.addContinuation(line.size);
    this.sampler.continueRecord(line, this.separator);
    this.endLine(line, aggregator);
  }

  private endLine({ number, partial }: Line, { form }: LogAggregator): void {
    this.lineCount++;
    this.separator = partial ? "" : "\n";
    this.onLine?.(number, form);
  }

  private countUncachedLine(line: Line): LogAggregator {
    const { aggregator, slots, transientKey } = this.index.lookUpLine(line, message);
    this.transientKey = transientKey;
    if (transientKey !== undefined) return aggregator;
    message.locateValues(slots);
    this.messageCache.countMiss(aggregator, message, this.occurrence);
    return aggregator;
  }
}
