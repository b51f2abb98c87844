import { redact } from "../secrets/redact";
import { NEWLINE } from "../text/ascii";
import { removeLineColours } from "../text/colours";
import { Line } from "../text/line";
import { type LineSink, LineSplitter } from "../text/line-splitter";
import { readContainerFrame } from "./frames";
import { EMPTY_TAG, type Framing } from "./framings/framing";
import { readHeaderTime } from "./header-time";
import { readKlogHeader } from "./klog";
import { MultilineDetector } from "./multiline-detector";
import { TimestampParser } from "./timestamp-parser";

/** The end of a log. */
export interface LogTail {
  /**
   * The redacted lines of the last records, oldest first, without the runtime's timestamps. A long record keeps its
   * first lines, and its last lines that name an exception.
   */
  lines: string[];
  /** Undefined if the log has no timestamp with a year. */
  endTime?: number;
}

const RECORD_COUNT = 10;
const FIRST_LINE_COUNT = 8;
const EXCEPTION_LINE_COUNT = 3;
const MAX_LINE_LENGTH = 1000;
/** Characters of a record that are buffered for redaction, which needs more context than the lines that are kept. */
const MAX_RECORD_LENGTH = 1 << 14;
/** Bytes before this many from the end are parsed only if they contain one of `LONG_RECORD_MARKERS`. */
const WINDOW_BYTES = 1 << 16;
/** Text of Go, Java and Python stack traces, whose headline can precede the window, and of a key, which must stay whole. */
const LONG_RECORD_MARKERS = ["goroutine ", "\tat ", '  File "', "PRIVATE KEY"].map((text) =>
  Buffer.from(text),
);
const GOROUTINE_HEADER = /^(?:goroutine \d+ .*\[|runtime stack:)/;
/** A function call, source position, elision or register. */
const GO_DUMP_LINE = /^(?:\S+\(.*\)$|\t|created by |\.\.\.|[a-z\d]{2,6} +0x)/;
const EXCEPTION_LINE = /^(?:Caused by: |(?:[\w$]+\.)*[A-Z][\w$]*(?:: |$))/;

interface BufferedRecord {
  text: string;
  /** The last exception lines that did not fit in `text`. */
  exceptionLines: string[];
  isGoDump: boolean;
}

/** Extracts the last records of one container's log, in bounded memory. */
export class LogTailReader implements LineSink {
  /** True if the input has part of a stack trace or key, so that an excerpt of a log may lack a record's start. */
  hasLongRecord = false;
  private readonly line = new Line();
  private readonly timestampParser = new TimestampParser();
  private splitter = new LineSplitter(this);
  private detector = new MultilineDetector();
  private records: BufferedRecord[] = [];
  private unparsedBytes: Buffer = Buffer.alloc(0);
  private startsInsideLine = false;
  private wasPartial = false;

  constructor(private readonly framing?: Framing) {}

  write(chunk: Buffer): void {
    const bytes = (this.unparsedBytes = Buffer.concat([this.unparsedBytes, chunk]));
    if (bytes.length <= 2 * WINDOW_BYTES) return;
    if (containsLongRecord(bytes)) return this.parseBufferedBytes();
    this.unparsedBytes = bytes.subarray(-WINDOW_BYTES);
    this.startsInsideLine = true;
    this.splitter = new LineSplitter(this);
    this.detector = new MultilineDetector();
    this.records = [];
  }

  finish(): LogTail {
    this.parseBufferedBytes();
    this.splitter.end();
    return {
      lines: this.records.flatMap(selectRecordLines),
      endTime: this.timestampParser.lastTimeWithYear || undefined,
    };
  }

  writeLine(bytes: Buffer, start: number, end: number, size: number): void {
    const { line, timestampParser, framing } = this;
    Object.assign(line, { bytes, start, end, size, partial: false, hasHeaderTime: false });
    if (framing && framing.read(line, timestampParser, EMPTY_TAG) === undefined) return;
    removeLineColours(line);
    const isStamped = framing?.hasTimestamp || readContainerFrame(line, timestampParser);
    if (line.isBlank) return;
    readKlogHeader(line);
    if (!isStamped) {
      line.time = readHeaderTime(line, timestampParser);
      line.hasHeaderTime = !Number.isNaN(line.time);
    }
    const text = line.bytes.toString("utf8", line.start, Math.min(line.end, line.start + MAX_RECORD_LENGTH));
    this.addText(text, this.detector.continuesRecord(line));
    this.wasPartial = line.partial;
  }

  private parseBufferedBytes(): void {
    const bytes = this.unparsedBytes;
    this.hasLongRecord ||= containsLongRecord(bytes);
    const start = this.startsInsideLine ? bytes.indexOf(NEWLINE) + 1 : 0;
    this.startsInsideLine &&= start === 0;
    if (!this.startsInsideLine) this.splitter.write(bytes.subarray(start));
    this.unparsedBytes = Buffer.alloc(0);
  }

  private addText(text: string, isContinuation: boolean): void {
    const record = this.records.at(-1);
    const startsGoroutine = GOROUTINE_HEADER.test(text);
    // Writing a large dump takes seconds, which `MultilineDetector` would take for the end of the record.
    if (!record || !(isContinuation || startsGoroutine || (record.isGoDump && GO_DUMP_LINE.test(text)))) {
      if (this.records.push({ text, exceptionLines: [], isGoDump: startsGoroutine }) > RECORD_COUNT)
        this.records.shift();
      return;
    }
    record.isGoDump ||= startsGoroutine;
    if (record.text.length < MAX_RECORD_LENGTH) record.text += this.wasPartial ? text : `\n${text}`;
    else if (isExceptionLine(text))
      record.exceptionLines = [...record.exceptionLines, text].slice(-EXCEPTION_LINE_COUNT);
  }
}

function containsLongRecord(bytes: Buffer): boolean {
  return LONG_RECORD_MARKERS.some((marker) => bytes.includes(marker));
}

/** Requires a separator, because a line of base64 can also be one capitalised word. */
function isExceptionLine(text: string): boolean {
  return EXCEPTION_LINE.test(text) && /[:.]|(?:Error|Exception|Interrupt|Exit)$/.test(text);
}

function selectRecordLines({ text, exceptionLines }: BufferedRecord): string[] {
  const lines = redact([text, ...exceptionLines].join("\n")).split("\n");
  return [
    ...lines.slice(0, FIRST_LINE_COUNT),
    ...lines.slice(FIRST_LINE_COUNT).filter(isExceptionLine).slice(-EXCEPTION_LINE_COUNT),
  ].map((line) => line.slice(0, MAX_LINE_LENGTH));
}
