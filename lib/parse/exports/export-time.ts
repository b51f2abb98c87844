import { TimestampParser } from "../log/timestamp-parser";
import { DOT, ZERO, isDigit } from "../text/ascii";

/** From 1973 in any unit. A smaller number is a duration or a count. */
const MIN_EPOCH = 1e8;
const MAX_TIME_LENGTH = 64;
const MILLISECOND_END = "2025-03-04T12:00:00.000".length;
/** A double resolves 0.25 µs at today's times, so a greater fraction could round up to the next millisecond. */
const MAX_FRACTION = 0.9995;
const EPOCH = /^\d+(?:\.\d+)?$/;
const HAS_ZONE = /(?:Z|[+-]\d\d:?\d\d|:\d\d(?:\.\d+)?[+-]\d\d|[A-Z]{3,4})$/;
/** Kibana's `Mar 4, 2025 @ 12:09:41.000`, and the Azure portal's `3/4/2025, 12:09:41.000 PM`. */
const DISPLAY_TIME =
  /^(?:[A-Z][a-z]{2} \d\d?, \d{4} @ \d\d:\d\d:\d\d(?:\.\d+)?|\d\d?\/\d\d?\/\d{4},? \d\d?:\d\d:\d\d(?:\.\d+)?\s[AP]M)$/;

/** Parses the time fields of an export. */
export class ExportTimeParser {
  /** True if the last parsed time had no zone, and was read as UTC. */
  lacksZone = false;
  private readonly parser = new TimestampParser();
  private readonly bytes = Buffer.alloc(MAX_TIME_LENGTH + 1);

  /** Returns milliseconds since the epoch, with a fraction that orders the lines of one millisecond, or NaN. */
  parseTime(value: unknown): number {
    this.lacksZone = false;
    if (typeof value === "number") return this.parseEpoch(value);
    if (typeof value !== "string" || value.length > MAX_TIME_LENGTH) return NaN;
    if (value[4] === "-" || value[4] === "/") return this.parseIsoTime(value);
    if (EPOCH.test(value)) return this.parseEpochText(value);
    if (!DISPLAY_TIME.test(value)) return NaN;
    this.lacksZone = true;
    return this.validateTime(Date.parse(`${value.replace(" @", "").replace(/\s(?=[AP]M)/, " ")} UTC`));
  }

  private parseIsoTime(text: string): number {
    const { bytes, parser } = this;
    const { length } = text;
    for (let index = 0; index < length; index++) bytes[index] = text.charCodeAt(index);
    bytes[length] = 0;
    if (!parser.readLenient(bytes, 0, length)) return NaN;
    this.lacksZone = !text.endsWith("Z") && !HAS_ZONE.test(text);
    let fraction = 0;
    if (bytes[MILLISECOND_END - 4] === DOT && isDigit(bytes[MILLISECOND_END - 1]!))
      for (let index = MILLISECOND_END, scale = 0.1; index < length && isDigit(bytes[index]!); scale /= 10)
        fraction += (bytes[index++]! - ZERO) * scale;
    return parser.time + Math.min(fraction, MAX_FRACTION);
  }

  /** Nanoseconds exceed 2^53, so their milliseconds are parsed separately. */
  private parseEpochText(text: string): number {
    if (text.length !== 19 || text.includes(".")) return this.parseEpoch(Number(text));
    const fraction = Math.min(Number(text.slice(13)) / 1e6, MAX_FRACTION);
    return this.validateTime(Number(text.slice(0, 13)) + fraction);
  }

  /** Rounds to microseconds, because seconds such as 1741089600.123 are inexact in binary. */
  private parseEpoch(epoch: number): number {
    if (!(epoch >= MIN_EPOCH)) return NaN;
    const scale = epoch < 1e11 ? 1e6 : epoch < 1e14 ? 1e3 : epoch < 1e17 ? 1 : 1e-3;
    return this.validateTime(Math.round(epoch * scale) / 1000);
  }

  private validateTime(time: number): number {
    return this.parser.acceptTime(time) ? time : NaN;
  }
}
