import { NEWLINE, RETURN } from "./ascii";

/** Maximum buffered length of a line that spans chunks. Further bytes count only towards its size. */
export const MAX_LINE_BYTES = 1 << 20;

export interface LineSink {
  /** `start` to `end` excludes the line ending. `size` includes one byte for it, for both LF and CRLF. */
  writeLine(bytes: Buffer, start: number, end: number, size: number): void;
}

/**
 * Splits chunks into lines, copying only a line that spans chunks. Keeps no reference to a chunk, so callers may
 * reuse it.
 */
export class LineSplitter {
  private pendingChunks: Buffer[] = [];
  private pendingSize = 0;

  constructor(
    private readonly sink: LineSink,
    private readonly maxLineBytes = MAX_LINE_BYTES,
  ) {}

  write(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      if (this.pendingSize > 0) {
        this.bufferChunk(chunk.subarray(start, end));
        this.emitPendingLine();
      } else {
        this.emitLine(chunk, start, end, end - start + 1);
      }
      start = end + 1;
    }
    if (start < chunk.length) this.bufferChunk(chunk.subarray(start));
  }

  end(): void {
    if (this.pendingSize > 0) this.emitPendingLine();
  }

  private bufferChunk(chunk: Buffer): void {
    const remainingBytes = this.maxLineBytes - this.pendingSize;
    if (remainingBytes > 0) this.pendingChunks.push(Buffer.from(chunk.subarray(0, remainingBytes)));
    this.pendingSize += chunk.length;
  }

  private emitPendingLine(): void {
    const bytes = Buffer.concat(this.pendingChunks);
    const size = this.pendingSize + 1;
    this.pendingChunks = [];
    this.pendingSize = 0;
    this.emitLine(bytes, 0, bytes.length, size);
  }

  private emitLine(bytes: Buffer, start: number, end: number, size: number): void {
    // A container with a TTY ends lines with a carriage return, and Windows can add a second one.
    let textEnd = end;
    while (textEnd > start && bytes[textEnd - 1] === RETURN) textEnd--;
    this.sink.writeLine(bytes, start, textEnd, size - (end - textEnd));
  }
}
