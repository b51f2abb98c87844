import { NEWLINE } from "../text/ascii";
import { CODE_FENCE, type DocumentReader, type DocumentSink } from "./document-sink";
import { type Envelope, describeSearchFailure, visitEnvelope } from "./envelopes";
import { type JsonPartSink, JsonStreamReader } from "./json-stream-reader";
import { type JsonObject, parseJson } from "./json-value";
import { isLogcliMessage, updateCommonLabels } from "./logcli-labels";

/** A longer line is streamed, because `JSON.parse` needs several times its size in memory. */
const MAX_BUFFERED_LINE_BYTES = 4 << 20;

/** Reads the records of one or more JSON documents. */
export function createJsonDocumentReader(envelope: Envelope, sink: DocumentSink): DocumentReader {
  let recordCount = 0;
  return new JsonStreamReader(
    envelope,
    createPartSink(envelope, sink, () => ++recordCount),
  );
}

function createPartSink(envelope: Envelope, sink: DocumentSink, getPosition: () => number): JsonPartSink {
  const addItem = (document: JsonObject | undefined): void =>
    document ? sink.addDocument(document, getPosition()) : sink.reportError("an item is not a log record");
  return {
    addPart(value, depth, labels) {
      const failure = depth === 0 && envelope.path.length > 0 ? describeSearchFailure(value) : undefined;
      if (failure) sink.reportError(failure);
      visitEnvelope(envelope, value, addItem, depth, labels);
    },
    reportError: (reason) => sink.reportError(reason),
  };
}

/** Reads one JSON document per line. It is several times faster than streaming, and an error loses only one line. */
export class JsonLinesReader implements DocumentReader {
  private readonly partSink: JsonPartSink;
  private lineNumber = 1;
  private pendingChunks: Buffer[] = [];
  private pendingBytes = 0;
  private longLineReader?: JsonStreamReader;
  private commonLabels?: JsonObject;

  constructor(
    private readonly envelope: Envelope,
    private readonly sink: DocumentSink,
  ) {
    this.partSink = createPartSink(envelope, sink, () => this.lineNumber);
  }

  write(chunk: Buffer): void {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1, this.lineNumber++) {
      if (this.pendingBytes === 0) {
        this.parseLine(chunk.toString("utf8", start, end));
      } else {
        this.bufferBytes(chunk.subarray(start, end));
        this.end();
      }
    }
    if (start < chunk.length) this.bufferBytes(chunk.subarray(start));
  }

  /** Reads the line that spans chunks, if any. */
  end(): void {
    if (this.longLineReader) this.longLineReader.end();
    else this.parseLine(Buffer.concat(this.pendingChunks).toString());
    [this.pendingChunks, this.pendingBytes, this.longLineReader] = [[], 0, undefined];
  }

  private bufferBytes(bytes: Buffer): void {
    this.pendingChunks.push(Buffer.from(bytes));
    if ((this.pendingBytes += bytes.length) <= MAX_BUFFERED_LINE_BYTES) return;
    this.longLineReader ??= new JsonStreamReader(this.envelope, this.partSink);
    for (const chunk of this.pendingChunks.splice(0)) this.longLineReader.write(chunk);
  }

  private parseLine(line: string): void {
    // `trim` also removes the byte order mark of a concatenated file.
    const text = line.trim();
    if (text === "" || text === CODE_FENCE) return;
    const value = parseJson(text);
    if (Array.isArray(value)) for (const item of value) this.partSink.addPart(item, 0, undefined);
    else if (value !== undefined) this.partSink.addPart(this.addCommonLabels(value), 0, undefined);
    else if (isLogcliMessage(text)) this.commonLabels = updateCommonLabels(this.commonLabels, text);
    else this.sink.reportError(`line ${this.lineNumber} is not valid JSON`);
  }

  private addCommonLabels(value: unknown): unknown {
    if (!this.commonLabels || !value) return value;
    return { ...value, labels: { ...this.commonLabels, ...((value as JsonObject).labels as object) } };
  }
}
