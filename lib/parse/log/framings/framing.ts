import type { Line } from "../../text/line";
import type { TimestampParser } from "../timestamp-parser";

/** The emitter of a line, as its prefix or path identifies it. */
export type StreamLabels =
  { namespace: string; pod: string; container: string; node?: string } | { unit: string; node: string };

/** The tag of a line that names no emitter. Such a line belongs to the file's default stream. */
export const EMPTY_TAG = "";

/** The format in which a tool wraps each line of a program's output. */
export interface Framing {
  /** `lines` are the first non-blank lines of a file, without colour codes. */
  matchesSample(lines: string[]): boolean;
  /**
   * Advances `line` past the frame, sets `line.time` if the frame has a timestamp, and returns the tag: text that is
   * equal for all lines of one emitter. Returns undefined for the tool's own output. Does not modify a line without a
   * frame.
   */
  read(line: Line, timestampParser: TimestampParser, previousTag: string): string | undefined;
  parseTag(tag: string): StreamLabels | undefined;
  /** True if the frame includes a timestamp, so that lines have no kubelet timestamp prefix. */
  hasTimestamp: boolean;
}

/**
 * True if more than `minShare` of `lines` match, which tolerates warnings, shell prompts and a journal's continuation
 * lines.
 */
export function matchesMostLines(lines: string[], pattern: RegExp, minShare = 0.5): boolean {
  return lines.filter((line) => pattern.test(line)).length > lines.length * minShare;
}
