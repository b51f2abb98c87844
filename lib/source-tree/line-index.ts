import { findPartitionPoint } from "../core/arrays";

/** Converts offsets in a text to line numbers, which start at 1. */
export class LineIndex {
  private readonly lineStarts = [0];

  constructor(private readonly text: string) {
    for (let offset = 0; (offset = text.indexOf("\n", offset) + 1) > 0;) this.lineStarts.push(offset);
  }

  getLineNumber(offset: number): number {
    return findPartitionPoint(this.lineStarts.length, (index) => this.lineStarts[index]! <= offset);
  }

  getLineStart(lineNumber: number): number {
    return this.lineStarts[lineNumber - 1]!;
  }

  getLine(lineNumber: number): string {
    return this.text.slice(this.getLineStart(lineNumber), this.lineStarts[lineNumber]).trimEnd();
  }
}
