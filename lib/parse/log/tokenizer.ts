import {
  BACKSLASH,
  COLON,
  DASH,
  DOT,
  EQUALS,
  ESCAPE,
  GREATER,
  QUESTION,
  QUOTE,
  SLASH,
  SPACE,
  ZERO,
} from "../text/ascii";
import {
  ALPHABETIC,
  BYTE_CLASSES,
  DELIMITER,
  DIGIT,
  DOTTED,
  FNV_PRIME,
  IN_WORD,
  JOINER,
  LETTER,
  MAX_SCAN_BYTES,
  MEASURE,
  NAME,
  PUNCTUATION,
  UPPERCASE,
  WHITESPACE,
  WORD,
} from "./token-kinds";

/**
 * Splits a message into tokens and hashes its signature: the words and punctuation, with every variable masked. The
 * loop runs for every byte, so it avoids allocating strings and objects.
 */
export class Tokenizer {
  count = 0;
  /** Two independent 32-bit hashes of the signature, which make a collision of both improbable. */
  signatureHash = 0;
  checkHash = 0;
  readonly starts = new Int32Array(MAX_SCAN_BYTES);
  readonly ends = new Int32Array(MAX_SCAN_BYTES);
  readonly hashes = new Int32Array(MAX_SCAN_BYTES);
  readonly kinds = new Uint8Array(MAX_SCAN_BYTES);

  /** Offsets in `starts` and `ends` are relative to `scanStart`. */
  scan(bytes: Buffer, scanStart: number, scanEnd: number, seed: number): void {
    const { starts, ends, hashes, kinds } = this;
    const end = Math.min(scanEnd, scanStart + MAX_SCAN_BYTES);
    const classes = BYTE_CLASSES;
    let signatureHash = seed;
    let checkHash = ~seed;
    let count = 0;
    let offset = scanStart;
    while (offset < end) {
      const firstByte = bytes[offset]!;
      const firstClass = classes[firstByte]!;
      const start = offset++;
      if (firstClass === WHITESPACE) continue;

      let hash = firstByte;
      // Masks use `~` and not `-`: V8 represents -0 as a double, which would slow the whole loop.
      let mask = 0;
      let kind = PUNCTUATION;
      if (firstClass !== DELIMITER) {
        // A leading dash or slash, as in a flag or a route, does not make the token a variable.
        let seenClasses = firstClass & ~JOINER;
        if (firstByte === DASH) while (offset < end && bytes[offset] === DASH) offset++;
        for (;;) {
          let byte = SPACE;
          for (; offset < end; offset++) {
            byte = bytes[offset]!;
            const byteClass = classes[byte]!;
            if ((byteClass & IN_WORD) === 0) break;
            seenClasses |= byteClass;
            hash = Math.imul(hash, FNV_PRIME) ^ byte;
          }
          if ((byte !== DOT && byte !== COLON) || !joinsToken(bytes, offset, end, seenClasses)) break;
          if (byte === COLON && count === 2 && isPythonHeader(bytes, scanStart, start)) break;
          seenClasses |= DOTTED;
          hash = Math.imul(hash, FNV_PRIME) ^ byte;
          offset++;
        }
        // Exclude the dash of `->` from the token.
        if (offset < end && bytes[offset] === GREATER && bytes[offset - 1] === DASH && offset - start > 1)
          offset--;
        if ((seenClasses & DIGIT) !== 0) {
          kind = firstClass === DIGIT || (seenClasses & LETTER) === 0 ? MEASURE : NAME;
          mask = offset - start <= 3 && isStatusOrLevel(bytes, start, offset) ? ~firstByte : ~kind;
        } else if (
          (seenClasses & (JOINER | DOTTED)) !== 0 &&
          !isKey(bytes, offset, end) &&
          !isCodeSymbol(bytes, start, offset, seenClasses)
        ) {
          kind = NAME;
          mask = ~kind;
        } else if (seenClasses !== 0) {
          kind = WORD;
        }
      } else if (firstByte === BACKSLASH && offset < end && bytes[offset]! < 0x80) {
        hash = (hash << 8) | bytes[offset++]!;
      } else if (
        firstByte === QUESTION &&
        count > 0 &&
        ends[count - 1] === start - scanStart &&
        offset < end
      ) {
        offset = findQueryEnd(bytes, offset, end);
        if (offset - start > 1) [kind, mask] = [MEASURE, ~QUESTION];
        for (let i = start + 1; i < offset; i++) hash = Math.imul(hash, FNV_PRIME) ^ bytes[i]!;
      } else if (firstByte === ESCAPE) {
        while (offset < end && (BYTE_CLASSES[bytes[offset++]!]! & ALPHABETIC) === 0);
        continue;
      }

      starts[count] = start - scanStart;
      ends[count] = offset - scanStart;
      hashes[count] = hash;
      kinds[count++] = kind;
      const term = mask === 0 ? hash : mask;
      signatureHash = Math.imul(signatureHash ^ term, 0x9e3779b1);
      signatureHash ^= signatureHash >>> 15;
      checkHash = (Math.imul(checkHash, 0x2c1b3c6d) + term) | 0;
    }
    this.count = count;
    this.signatureHash = signatureHash;
    this.checkHash = checkHash;
  }
}

const NUMERIC_LEVEL_KEY = '"level":';

/** True for a possible 4xx or 5xx status and for a numeric level. The first digit of these is part of the signature. */
function isStatusOrLevel(bytes: Buffer, start: number, end: number): boolean {
  if (end - start === 3) return bytes[start] === ZERO + 4 || bytes[start] === ZERO + 5;
  if (end - start !== 2 || bytes[end - 1] !== ZERO || bytes[start - 1] !== COLON) return false;
  return bytes.toString("latin1", start - NUMERIC_LEVEL_KEY.length, start) === NUMERIC_LEVEL_KEY;
}

/** True if the dot or colon at `offset` is inside a name or address, and false if it ends a sentence or a label. */
function joinsToken(bytes: Buffer, offset: number, end: number, seenClasses: number): boolean {
  if (offset + 1 >= end) return false;
  const nextByte = bytes[offset + 1]!;
  const wordFollows = (BYTE_CLASSES[nextByte]! & IN_WORD) !== 0;
  if (bytes[offset] === DOT) return wordFollows;
  if (bytes[offset] !== COLON) return false;
  if ((seenClasses & (DIGIT | JOINER | DOTTED)) === 0)
    return nextByte === SLASH && bytes[offset + 2] === SLASH && offset + 2 < end;
  // `::` joins the parts of an IPv6 address, but separates a class from its method.
  return nextByte === COLON ? (seenClasses & (LETTER | JOINER)) !== LETTER : wordFollows;
}

const PYTHON_LEVEL = /^(?:DEBUG|INFO|WARNING|ERROR|CRITICAL):$/;

/** In `INFO:shop.orders:saved`, the second colon ends the logger's name. */
function isPythonHeader(bytes: Buffer, scanStart: number, tokenStart: number): boolean {
  return (
    bytes[tokenStart - 1] === COLON && PYTHON_LEVEL.test(bytes.toString("latin1", scanStart, tokenStart))
  );
}

const CODE_SYMBOL = /\.[A-Z][A-Z_]+$|^\w*[A-Z]\w*\.[A-Z]\w*$|(?:Exception|Error)$/;

/**
 * A source code symbol is constant text, not a variable: `Signal.HANG_UP`, `MountVolume.SetUp`,
 * `java.io.IOException`.
 */
function isCodeSymbol(bytes: Buffer, start: number, end: number, seenClasses: number): boolean {
  return (
    (seenClasses & (UPPERCASE | JOINER)) === UPPERCASE &&
    CODE_SYMBOL.test(bytes.toString("latin1", start, end))
  );
}

function isKey(bytes: Buffer, offset: number, end: number): boolean {
  return (
    offset < end &&
    (bytes[offset] === EQUALS || (bytes[offset] === QUOTE && isJsonColon(bytes, offset + 1, end)))
  );
}

/** Go errors also put a colon after a quoted name, but follow it with a space. */
function isJsonColon(bytes: Buffer, offset: number, end: number): boolean {
  return offset + 1 < end && bytes[offset] === COLON && bytes[offset + 1] !== SPACE;
}

function findQueryEnd(bytes: Buffer, start: number, end: number): number {
  let offset = start;
  while (offset < end && bytes[offset]! > SPACE && bytes[offset] !== QUOTE && bytes[offset] !== BACKSLASH)
    offset++;
  while (offset > start && BYTE_CLASSES[bytes[offset - 1]!] === DELIMITER && bytes[offset - 1] !== EQUALS)
    offset--;
  return offset;
}
