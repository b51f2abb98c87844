import { MAX_SCAN_BYTES } from "../../parse/log/token-kinds";
import {
  COLON,
  COMMA,
  DASH,
  DOT,
  LETTER_T,
  SLASH,
  SPACE,
  ZERO,
  getDataView,
  isDigit,
} from "../../parse/text/ascii";
import type { Line } from "../../parse/text/line";

/** Allows for a level and a key before the timestamp, as in `{"level":"warning","timestamp":"`. */
const MAX_TIMESTAMP_OFFSET = 40;
const EPOCH_DIGITS = 10;
const IS_TIMESTAMP_BYTE = new Uint8Array(256);
for (const byte of [DASH, SLASH, COLON, DOT, COMMA, SPACE, LETTER_T]) IS_TIMESTAMP_BYTE[byte] = 1;

/** Two hashes of a line's level, call site and message, excluding the digits of a leading timestamp. */
export class MessageFingerprint {
  key = 0;
  check = 0;
  /** End of the excluded timestamp, relative to the start of the line. */
  timeEnd = 0;

  hashLine(line: Line, streamId: number): void {
    const { bytes } = line;
    const view = getDataView(bytes);
    const end = Math.min(line.end, line.messageStart + MAX_SCAN_BYTES);
    let offset = line.siteStart;
    // Multiplied, so that a difference in the text is unlikely to cancel one in the stream id, level or length.
    let a = Math.imul(end - offset, 0x2c1b3c6d);
    let b = Math.imul((streamId << 11) | (line.defaultLevelIndex << 8) | bytes[line.start]!, 0x2c1b3c6d);
    const timeEnd = line.isKlog ? offset : findLeadingTimestampEnd(bytes, offset, end);
    for (; offset < timeEnd; offset++)
      a = Math.imul(a ^ (isDigit(bytes[offset]!) ? ZERO : bytes[offset]!), 0x9e3779b1);
    // Two independent pairs of hash states, which the CPU can compute in parallel.
    let [c, d] = [a, ~b];
    for (; offset + 16 <= end; offset += 16) {
      a = Math.imul(a ^ view.getInt32(offset, true), 0x9e3779b1);
      b = Math.imul(b ^ view.getInt32(offset + 4, true), 0x85ebca6b);
      c = Math.imul(c ^ view.getInt32(offset + 8, true), 0xc2b2ae35);
      d = Math.imul(d ^ view.getInt32(offset + 12, true), 0x27d4eb2f);
      a ^= b >>> 15;
      b ^= a >>> 13;
      c ^= d >>> 15;
      d ^= c >>> 13;
    }
    for (; offset < end; offset += 4) {
      a = Math.imul(a ^ readWord(view, offset, end), 0x9e3779b1);
      b = Math.imul(b ^ (a >>> 13), 0x85ebca6b);
    }
    this.key = Math.imul((a ^ (b >>> 15)) + c, 0xc2b2ae35) >> 2;
    this.check = (b + d) >> 2;
    this.timeEnd = timeEnd - line.start;
  }
}

/** Reads four bytes at `offset`, or all bytes up to `end` if there are fewer. */
function readWord(view: DataView, offset: number, end: number): number {
  if (offset + 4 <= end) return view.getInt32(offset, true);
  let word = 0;
  for (let next = offset; next < end; next++) word = (word << 8) | view.getUint8(next);
  return word;
}

/** Returns the end of the date or epoch time at the line's first digit, or `start` if there is none. */
function findLeadingTimestampEnd(bytes: Buffer, start: number, end: number): number {
  const limit = Math.min(end, start + MAX_TIMESTAMP_OFFSET);
  let firstDigit = start;
  while (firstDigit < limit && !isDigit(bytes[firstDigit]!)) firstDigit++;
  let offset = firstDigit;
  while (offset < end && isDigit(bytes[offset]!)) offset++;
  const isDate =
    offset - firstDigit === 4 && offset < end && (bytes[offset] === DASH || bytes[offset] === SLASH);
  if (!isDate && offset - firstDigit < EPOCH_DIGITS) return start;
  while (offset < end && (isDigit(bytes[offset]!) || IS_TIMESTAMP_BYTE[bytes[offset]!] === 1)) offset++;
  return offset;
}
