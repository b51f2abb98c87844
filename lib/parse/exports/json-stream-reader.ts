import { JSONParser, type ParsedElementInfo } from "@streamparser/json";
import { type DocumentReader, MAX_RECORD_BYTES } from "./document-sink";
import { EACH_ITEM, type Envelope, getLabelsDepth } from "./envelopes";
import { getNestedValue } from "./json-value";

/** Receives the parts of a JSON text. */
export interface JsonPartSink {
  /** `value` is at index `depth` of the envelope's path. It no longer holds the parts that were already passed. */
  addPart(value: unknown, depth: number, labels: unknown): void;
  reportError(reason: string): void;
}

/** Without this buffer, the parser builds a long string by concatenation. */
const STRING_BUFFER_BYTES = 1 << 16;

/**
 * Parses JSON documents of any size. Passes each array item on the envelope's path to the sink as soon as it ends,
 * and removes it from its document. Stops at the first syntax error.
 */
export class JsonStreamReader implements DocumentReader {
  private readonly parser = new JSONParser({ separator: "", stringBufferSize: STRING_BUFFER_BYTES });
  private hasFailed = false;
  private retainedBytes = 0;

  constructor(
    private readonly envelope: Envelope,
    private readonly sink: JsonPartSink,
  ) {
    this.parser.onValue = (element) => this.handleValue(element);
    this.parser.onError = () => {
      throw new SyntaxError();
    };
  }

  write(chunk: Buffer): void {
    if (this.hasFailed) return;
    this.retainedBytes += chunk.length;
    this.runParser(() => this.parser.write(chunk), "the JSON has a syntax error");
    if (this.retainedBytes > MAX_RECORD_BYTES)
      this.reportFailure(`a JSON value exceeds ${MAX_RECORD_BYTES >> 20} MiB`);
  }

  end(): void {
    if (!this.hasFailed) this.runParser(() => this.parser.end(), "the JSON is truncated");
  }

  private runParser(step: () => void, reason: string): void {
    try {
      step();
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      this.reportFailure(reason);
    }
  }

  private reportFailure(reason: string): void {
    if (!this.hasFailed) this.sink.reportError(reason);
    this.hasFailed = true;
  }

  /** `stack[n]` holds the parent and key of the ancestor at nesting level n, and `stack[0]` holds neither. */
  private handleValue({ value, parent, stack }: ParsedElementInfo): void {
    if (stack.length === 0) return Array.isArray(value) ? undefined : this.emitPart(value, 0, undefined);
    if (!Array.isArray(parent)) return;
    const { path, labelsKey } = this.envelope;
    // The items of a top-level array are read like top-level objects.
    const rootLevel = Array.isArray(stack[1]?.value ?? parent) ? 1 : 0;
    const depth = stack.length - rootLevel;
    if (depth > 0 && path[depth - 1] !== EACH_ITEM) return;
    for (let index = 0; index < depth - 1; index++)
      if (path[index] !== EACH_ITEM && path[index] !== stack[rootLevel + index + 1]!.key) return;

    const labelsDepth = getLabelsDepth(this.envelope);
    const needsLabels = labelsKey !== undefined && depth > labelsDepth;
    const labels = needsLabels
      ? getNestedValue(stack[rootLevel + labelsDepth + 1]!.value, labelsKey)
      : undefined;
    // If the labels follow the records, the records stay in their parent until it ends.
    if (needsLabels && labels === undefined) return;
    parent.pop();
    this.emitPart(value, depth, labels);
  }

  private emitPart(value: unknown, depth: number, labels: unknown): void {
    this.retainedBytes = 0;
    this.sink.addPart(value, depth, labels);
  }
}

/** Returns the top-level values in `head`. The last one lacks whatever follows `head`, or a syntax error. */
export function parseJsonPrefix(head: Buffer): unknown[] {
  const values: unknown[] = [];
  const parser = new JSONParser({ separator: "" });
  parser.onValue = ({ value, parent, stack }) => {
    const root = stack[1]?.value ?? parent ?? value;
    if (values.at(-1) !== root) values.push(root);
  };
  parser.onError = () => {};
  parser.write(head);
  return values;
}
