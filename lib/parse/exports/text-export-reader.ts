import { removeColours } from "../text/colours";
import { type LineSink, LineSplitter } from "../text/line-splitter";
import { CODE_FENCE, type DocumentReader, type DocumentSink, MAX_RECORD_BYTES } from "./document-sink";
import type { JsonObject } from "./json-value";
import { LABEL_SET, isLogcliMessage, parseLabelSet, updateCommonLabels } from "./logcli-labels";

const TIME = String.raw`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)`;
/** `time {labels} line`. logcli pads the labels to one width, and trims the line. */
const LOGCLI_PREFIX = new RegExp(String.raw`^(${TIME}) +(${LABEL_SET})(?: +|$)`);
/** The text download of Grafana Explore: epoch milliseconds and the same time in RFC 3339. It has no labels. */
const GRAFANA_PREFIX = new RegExp(String.raw`^\d{13}\t(${TIME})\t()`);
const TIMESTAMPED_LINE = new RegExp(String.raw`^(?:\d{13}\t)?${TIME}\s`);
const MAX_CACHED_LABEL_SETS = 10_000;

/** Returns the regex that captures the time and labels of the entries in `lines`, or undefined if they have none. */
export function detectEntryPrefix(lines: string[]): RegExp | undefined {
  const timestamped = lines.filter((line) => TIMESTAMPED_LINE.test(line));
  return [LOGCLI_PREFIX, GRAFANA_PREFIX].find((prefix) => {
    // A pod log can have the line `{}`, so an entry must also have text.
    const entries = timestamped.filter((line) => (prefix.exec(line)?.[0].length ?? Infinity) < line.length);
    return entries.length > timestamped.length / 2;
  });
}

/** Converts the text output of logcli or Grafana to the documents of logcli's `jsonl` output. */
export class TextExportReader implements DocumentReader, LineSink {
  private readonly splitter = new LineSplitter(this);
  private readonly labelSets = new Map<string, JsonObject>();
  private commonLabels?: JsonObject;
  /** The last entry. Lines without a prefix continue it. */
  private entry?: { labels: JsonObject; line: string; timestamp: string };
  private entryLineNumber = 0;
  private lineNumber = 0;

  constructor(
    private readonly entryPrefix: RegExp,
    private readonly sink: DocumentSink,
  ) {}

  write(chunk: Buffer): void {
    this.splitter.write(chunk);
  }

  end(): void {
    this.splitter.end();
    this.emitEntry();
  }

  writeLine(bytes: Buffer, start: number, end: number): void {
    this.lineNumber++;
    const text = removeColours(bytes.toString("utf8", start, end)).replace(/^\ufeff/, "");
    const prefix = this.entryPrefix.exec(text);
    if (prefix) {
      this.emitEntry();
      this.entry = {
        labels: this.getLabels(prefix[2]!),
        line: text.slice(prefix[0].length),
        timestamp: prefix[1]!,
      };
      this.entryLineNumber = this.lineNumber;
    } else if (isLogcliMessage(text)) {
      this.commonLabels = updateCommonLabels(this.commonLabels, text);
      this.labelSets.clear();
    } else if (this.entry && text !== CODE_FENCE) {
      this.entry.line += `\n${text}`;
      if (this.entry.line.length < MAX_RECORD_BYTES) return;
      this.emitEntry();
      this.sink.reportError(
        `the entry in line ${this.entryLineNumber} exceeds ${MAX_RECORD_BYTES >> 20} MiB`,
      );
    }
  }

  private getLabels(labelSet: string): JsonObject {
    let labels = this.labelSets.get(labelSet);
    if (labels) return labels;
    if (this.labelSets.size >= MAX_CACHED_LABEL_SETS) this.labelSets.clear();
    this.labelSets.set(labelSet, (labels = { ...this.commonLabels, ...parseLabelSet(labelSet) }));
    return labels;
  }

  private emitEntry(): void {
    if (this.entry) this.sink.addDocument(this.entry, this.entryLineNumber);
    this.entry = undefined;
  }
}
