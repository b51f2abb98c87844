import { crc32 } from "node:zlib";
import { EMPTY_TAG, type Framing, type StreamLabels } from "../../parse/log/framings/framing";
import { LineSequencer } from "../../parse/log/line-sequencer";
import { PartialLineJoiner } from "../../parse/log/partial-line-joiner";
import { redact } from "../../parse/secrets/redact";
import { Line } from "../../parse/text/line";
import { type LogStream, type OnLine, StreamMiner } from "./stream-miner";
import { MULTI_STREAM_LIMITS, SINGLE_STREAM_LIMITS, TemplatePool } from "./template-pool";

/** Maximum count of tags per file. Lines with further tags go to the file's untagged stream. */
export const MAX_SUBSTREAMS = 5000;

export interface TaggedStream extends LogStream {
  /** Undefined if the lines do not identify their emitter. */
  labels?: StreamLabels;
  /** Fingerprints that detect duplicate logs: a later copy has the same `opening`, and a tail the same `ending`. */
  opening?: string;
  ending?: string;
}

/** The lines of one emitter in a log file. */
export class Substream {
  readonly partialLineJoiner = new PartialLineJoiner();
  /** True if the lines are prefixed with the time at which they were received. */
  isStamped = false;
  unstampedLines = 0;
  private readonly sequencer: LineSequencer;
  private opening?: string;
  private firstTime = NaN;
  private lastTime = NaN;
  private lastLength = 0;

  constructor(
    readonly miner: StreamMiner,
    isOldestFirst: boolean,
    private readonly labels?: StreamLabels,
  ) {
    this.sequencer = new LineSequencer(miner, isOldestFirst);
  }

  add(line: Line): void {
    if (this.opening === undefined && line.time > 0) this.recordOpening(line);
    this.lastTime = line.time;
    this.lastLength = line.end - line.start;
    this.sequencer.add(line);
  }

  releaseChunk(): void {
    this.sequencer.releaseChunk();
    this.miner.releaseChunk();
  }

  /** Counts all buffered lines. */
  flush(): void {
    this.sequencer.flush();
    this.miner.flush();
  }

  drain(): TaggedStream {
    const { labels, opening, lastTime, lastLength } = this;
    const ending = this.isStamped && lastTime > 0 ? `${lastTime} ${lastLength}` : undefined;
    return { ...this.miner.drain(), labels, opening, ending };
  }

  /** Waits for a second distinct timestamp: a program's first may be its build date, which is equal in every run. */
  private recordOpening({ time, bytes, start, end }: Line): void {
    if (Number.isNaN(this.firstTime)) this.firstTime = time;
    if (this.isStamped || time !== this.firstTime)
      this.opening = `${this.firstTime} ${time} ${crc32(bytes.subarray(start, end))}`;
  }
}

/** Splits a file into substreams by the tag that its framing assigns to each line. */
export class StreamDemultiplexer {
  private readonly byTag = new Map<string, Substream>();
  private readonly byLabels = new Map<string, Substream>();
  private readonly activeInChunk = new Set<Substream>();
  private readonly pool: TemplatePool;
  private latest?: { tag: string; substream: Substream };

  constructor(private readonly options: LogOptions) {
    this.pool = new TemplatePool(options.framing ? MULTI_STREAM_LIMITS : SINGLE_STREAM_LIMITS);
  }

  getSubstream(tag: string): Substream {
    if (this.latest?.tag === tag) return this.latest.substream;
    const substream = this.byTag.get(tag) ?? this.registerTag(tag);
    this.activeInChunk.add(substream);
    this.latest = { tag, substream };
    return substream;
  }

  listSubstreams(): Substream[] {
    return [...this.byLabels.values()];
  }

  releaseChunk(): void {
    for (const substream of this.activeInChunk) substream.releaseChunk();
    this.activeInChunk.clear();
    this.latest = undefined;
  }

  private registerTag(tag: string): Substream {
    if (tag !== EMPTY_TAG && this.byTag.size >= MAX_SUBSTREAMS)
      return this.byTag.get(EMPTY_TAG) ?? this.registerTag(EMPTY_TAG);
    const { file, instance, framing, unit, onLine, isOldestFirst = file === undefined } = this.options;
    let labels = tag === EMPTY_TAG ? undefined : framing?.parseTag(tag);
    if (labels && "unit" in labels) labels = { unit: unit ?? redact(labels.unit), node: redact(labels.node) };
    const key = JSON.stringify(labels ?? null);
    const name = !labels ? instance : "unit" in labels ? labels.node : labels.pod;
    const substream =
      this.byLabels.get(key) ??
      new Substream(new StreamMiner(file, name, this.pool, onLine), isOldestFirst, labels);
    this.byLabels.set(key, substream);
    this.byTag.set(tag, substream);
    return substream;
  }
}

export interface LogOptions {
  /** The path recorded in samples. Undefined for a live stream, whose samples also have no line numbers. */
  file?: string;
  /** The pod or node name for lines that do not identify their emitter. */
  instance: string;
  framing?: Framing;
  /** Set if the whole journal belongs to one unit. Overrides the program name in each line. */
  unit?: string;
  /** Count of lines in the file that precede this log. */
  linesBefore?: number;
  onLine?: OnLine;
  /** True if the order of the lines need not be detected. The default is true only for a live stream. */
  isOldestFirst?: boolean;
}
