import type { Line } from "../text/line";
import { extractHeadline } from "./headline";
import { readCompactedTime } from "./indented-json";
import { MAX_SCAN_BYTES } from "./token-kinds";

/** Enough for 1,000 stack frames. Further lines do not affect grouping. */
const MAX_LINES = 2000;
const MAX_BYTES = 1 << 17;

/**
 * Buffers the lines of a record that can be grouped only after its last line. They reference their chunk until
 * `releaseChunk`.
 */
export class PendingRecord {
  private lines: Line[] = [];
  private size = 0;
  private copiedLineCount = 0;

  get isEmpty(): boolean {
    return this.lines.length === 0;
  }

  get isFull(): boolean {
    return this.lines.length >= MAX_LINES || this.size >= MAX_BYTES;
  }

  add(line: Line): void {
    this.lines.push(line.copy());
    this.size += line.size;
  }

  /** Copies the lines out of the current chunk, so that the caller can overwrite it. */
  releaseChunk(): void {
    for (const line of this.lines.slice(this.copiedLineCount)) {
      const end = Math.min(line.end, line.messageStart + MAX_SCAN_BYTES);
      line.relocateBytes(Buffer.from(line.bytes.subarray(line.start, end)));
    }
    this.copiedLineCount = this.lines.length;
  }

  takeLines(): Line[] {
    const { lines } = this;
    this.lines = [];
    this.size = this.copiedLineCount = 0;
    return lines;
  }
}

/** Returns the line by which the record is grouped: its headline, or else its first line. */
export function getGroupingLine(lines: Line[]): Line {
  const first = lines[0]!;
  if (lines.length === 1) return first;
  // A joined line is followed by an empty line for each further fragment.
  const headline = extractHeadline(
    lines.map((line) => line.readText(line.start, MAX_SCAN_BYTES)).filter(Boolean),
  );
  if (headline === undefined) return first;
  const groupingLine = first.copy();
  groupingLine.relocateBytes(Buffer.from(headline, "latin1"));
  if (Number.isNaN(first.time) && headline.startsWith("{"))
    groupingLine.time = readCompactedTime(groupingLine);
  return groupingLine;
}
