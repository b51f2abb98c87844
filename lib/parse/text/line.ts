import { SPACE } from "./ascii";

const NO_BYTES = Buffer.alloc(0);

/** One physical line, as offsets into its chunk. A reader reuses one instance for all lines. */
export class Line {
  bytes: Buffer = NO_BYTES;
  /** Offset of the program's output, after any kubelet or journald prefix. */
  start = 0;
  /** Offset after the klog header, or `start` if there is none. */
  messageStart = 0;
  /** Offset of `file.go:123` in a klog header. */
  siteStart = 0;
  end = 0;
  size = 0;
  number = 0;
  /** Milliseconds since the epoch, or NaN. */
  time = NaN;
  /** True if `time` comes from a header in the program's own output. */
  hasHeaderTime = false;
  /** True if the container runtime split the output here, and a later line continues it. */
  partial = false;
  /** The stream of a partial line. Fragments of stdout and stderr can interleave. */
  isStderr = false;
  /** The index in `LEVELS` of the level that a log store recorded. It applies if the text has no level. */
  defaultLevelIndex = 0;

  /** Replaces the content with `bytes`: the same line after decoding or joining. */
  setBytes(bytes: Buffer): void {
    this.bytes = bytes;
    this.start = 0;
    this.end = bytes.length;
  }

  /** Replaces the content with `bytes` that start with the same header, and adjusts the header offsets. */
  relocateBytes(bytes: Buffer): void {
    this.messageStart -= this.start;
    this.siteStart -= this.start;
    this.setBytes(bytes);
  }

  /** Copies the fields that counting uses. The copy shares `bytes`. */
  copy(): Line {
    const line = new Line();
    line.bytes = this.bytes;
    line.start = this.start;
    line.messageStart = this.messageStart;
    line.siteStart = this.siteStart;
    line.end = this.end;
    line.size = this.size;
    line.number = this.number;
    line.time = this.time;
    line.hasHeaderTime = this.hasHeaderTime;
    line.partial = this.partial;
    line.defaultLevelIndex = this.defaultLevelIndex;
    return line;
  }

  get isBlank(): boolean {
    let offset = this.start;
    while (offset < this.end && this.bytes[offset]! <= SPACE) offset++;
    return offset >= this.end;
  }

  get isKlog(): boolean {
    return this.messageStart > this.start;
  }

  /** Decodes as Latin-1, so that string indexes equal byte offsets. */
  readText(start: number, maxBytes: number): string {
    return this.bytes.toString("latin1", start, Math.min(this.end, start + maxBytes));
  }
}
