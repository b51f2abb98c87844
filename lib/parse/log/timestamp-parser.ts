import { COLON, COMMA, DASH, DOT, LETTER_T, PLUS, SPACE, ZERO, isDigit, readTwoDigits } from "../text/ascii";
import { ZONE_ABBREVIATION, ZONE_END, ZONE_OFFSET, ZONE_THIRD_LETTERS, getZoneOffsetMs } from "./time-zones";
import { KUBELET_TIME_LENGTH, TimestampCache } from "./timestamp-cache";

const LETTER_Z = 0x5a;
const SHORT_OFFSET = new RegExp(`^${ZONE_OFFSET}`);
const ABBREVIATION = new RegExp(`^${ZONE_ABBREVIATION}${ZONE_END}`);
/** The longest abbreviation or short offset, and the characters that end it. */
const ZONE_PEEK_BYTES = 5;
const MAX_DIRECTION = 16;

/**
 * journald and klog omit the year, and the file with the capture time may come later in the archive. Such times use
 * placeholder leap years, four years apart, until `createYearRestorer` maps them to real years.
 */
const PLACEHOLDER_YEAR = 2000;
const PLACEHOLDER_YEAR_STEP = 4;
const [MIN_PLACEHOLDER_YEAR, MAX_PLACEHOLDER_YEAR] = [1972, 2096];
const DAY_MS = 86_400_000;
const YEAR_MS = 365 * DAY_MS;
const MAX_TIME = Date.UTC(2200, 0);

/**
 * Parses timestamps from bytes. After a successful read, `time` is the result and `end` is the offset after the
 * timestamp.
 */
export class TimestampParser {
  time = NaN;
  end = 0;
  /** True if the first timestamp had no year, so that all times are in placeholder years. */
  usesPlaceholderYear = false;
  /** The last parsed time that included a year. */
  lastTimeWithYear = NaN;
  /** The zone abbreviations that determined a time. */
  readonly zoneAbbreviations = new Set<string>();
  private cachedDate = 0;
  private cachedMidnight = 0;
  private placeholderYear = PLACEHOLDER_YEAR;
  private lastMonth = 0;
  private lastYearlessTime = NaN;
  /** Count of recent increases of yearless times, minus their decreases. Negative in a newest-first log. */
  private direction = 0;
  private readonly cache = new TimestampCache();

  readRfc3339(bytes: Buffer, start: number, end: number): boolean {
    const cachedMs = end - start >= KUBELET_TIME_LENGTH ? this.cache.readMilliseconds(bytes, start) : -1;
    if (cachedMs < 0) return this.parseRfc3339(bytes, start, end);
    this.end = start + KUBELET_TIME_LENGTH;
    return this.acceptTime(this.cache.minute + cachedMs);
  }

  private parseRfc3339(bytes: Buffer, start: number, end: number): boolean {
    if (end - start < 20 || bytes[start + 4] !== DASH || bytes[start + 10] !== LETTER_T) return false;
    if (!this.readDateAndTime(bytes, start, end) || !this.readZone(bytes, end)) return false;
    if (this.end - start === KUBELET_TIME_LENGTH) this.cache.storeMinute(bytes, start, this.time);
    return this.acceptTime(this.time);
  }

  /** Accepts any date separators. The zone is optional and defaults to UTC. */
  readLenient(bytes: Buffer, start: number, end: number): boolean {
    if (!this.readDateAndTime(bytes, start, end)) return false;
    if (bytes[this.end] === SPACE && this.end + 1 < end) this.end++;
    if (!this.readZone(bytes, end)) this.readZoneAbbreviation(bytes, end);
    return this.acceptTime(this.time);
  }

  /** Converts `localTime`, which was parsed as UTC, from the zone `abbreviation`. */
  applyZone(localTime: number, abbreviation: string): number {
    this.zoneAbbreviations.add(abbreviation);
    return localTime - getZoneOffsetMs(abbreviation);
  }

  /** Records a `time` that includes its year. Returns false if it is out of range. */
  acceptTime(time: number): boolean {
    if (!(time > 0 && time < MAX_TIME)) return false;
    this.time = this.lastTimeWithYear = time;
    if (this.usesPlaceholderYear) this.moveToPlaceholderYear();
    return true;
  }

  readYearless(month: number, day: number, bytes: Buffer, start: number, end: number): boolean {
    if (!isDate(month, day) || !this.readTimeOfDay(bytes, start, end)) return false;
    this.time += this.getYearlessDayStart(month, day);
    if (this.time > this.lastYearlessTime && this.direction < MAX_DIRECTION) this.direction++;
    else if (this.time < this.lastYearlessTime && this.direction > -MAX_DIRECTION) this.direction--;
    this.lastYearlessTime = this.time;
    return true;
  }

  private moveToPlaceholderYear(): void {
    const date = new Date(this.time);
    this.time = (this.time % DAY_MS) + this.getYearlessDayStart(date.getUTCMonth() + 1, date.getUTCDate());
  }

  private readDateAndTime(bytes: Buffer, start: number, end: number): boolean {
    if (!isDigit(bytes[start]!) || !this.readTimeOfDay(bytes, start + 11, end)) return false;
    const year = readTwoDigits(bytes, start) * 100 + readTwoDigits(bytes, start + 2);
    this.time += this.getDayStart(year, readTwoDigits(bytes, start + 5), readTwoDigits(bytes, start + 8));
    return true;
  }

  private getYearlessDayStart(month: number, day: number): number {
    if (!this.usesPlaceholderYear && this.lastTimeWithYear > 0) {
      const year = new Date(this.lastTimeWithYear).getUTCFullYear();
      const differenceMs = this.getDayStart(year, month, day) - this.lastTimeWithYear;
      return this.getDayStart(year - Math.round(differenceMs / YEAR_MS), month, day);
    }
    if (month !== this.lastMonth && this.lastMonth > 0) {
      const year = this.placeholderYear + this.getYearChange(month) * PLACEHOLDER_YEAR_STEP;
      if (year >= MIN_PLACEHOLDER_YEAR && year <= MAX_PLACEHOLDER_YEAR) this.placeholderYear = year;
    }
    this.lastMonth = month;
    this.usesPlaceholderYear = true;
    return this.getDayStart(this.placeholderYear, month, day);
  }

  private getYearChange(month: number): number {
    const sign = this.direction < -1 ? -1 : 1;
    const monthsAhead = (month - this.lastMonth) * sign;
    // Lines of interleaved hosts can be out of order across New Year, so the year can change in both directions.
    return monthsAhead < -6 ? sign : monthsAhead === 11 ? -sign : 0;
  }

  private readTimeOfDay(bytes: Buffer, start: number, end: number): boolean {
    if (end - start < 8 || bytes[start + 2] !== COLON || bytes[start + 5] !== COLON) return false;
    const minutes = readTwoDigits(bytes, start) * 60 + readTwoDigits(bytes, start + 3);
    let time = (minutes * 60 + readTwoDigits(bytes, start + 6)) * 1000;
    let next = start + 8;
    if ((bytes[next] === DOT || bytes[next] === COMMA) && next + 1 < end && isDigit(bytes[next + 1]!)) {
      for (let scale = 100; ++next < end && isDigit(bytes[next]!); scale = (scale / 10) | 0) {
        time += (bytes[next]! - ZERO) * scale;
      }
    }
    this.time = time;
    this.end = next;
    return time >= 0 && time <= DAY_MS;
  }

  private readZone(bytes: Buffer, end: number): boolean {
    const start = this.end;
    const sign = bytes[start];
    if (sign === LETTER_Z && start < end) {
      this.end = start + 1;
      return true;
    }
    if ((sign !== PLUS && sign !== DASH) || end - start < 3 || !isDigit(bytes[start + 1]!)) return false;
    const minutesStart = bytes[start + 3] === COLON ? start + 4 : start + 3;
    const hasMinutes = minutesStart + 2 <= end && isDigit(bytes[minutesStart]!);
    if (!hasMinutes && !SHORT_OFFSET.test(this.peekZone(bytes, end))) return false;
    const minutes =
      readTwoDigits(bytes, start + 1) * 60 + (hasMinutes ? readTwoDigits(bytes, minutesStart) : 0);
    this.time += (sign === PLUS ? -minutes : minutes) * 60_000;
    this.end = hasMinutes ? minutesStart + 2 : start + 3;
    return true;
  }

  private readZoneAbbreviation(bytes: Buffer, end: number): void {
    // Avoids a string allocation for most lines, in which a level or a message follows the timestamp.
    if (!ZONE_THIRD_LETTERS.includes(bytes[this.end + 2]!)) return;
    const abbreviation = ABBREVIATION.exec(this.peekZone(bytes, end))?.[0];
    if (!abbreviation) return;
    this.time = this.applyZone(this.time, abbreviation);
    this.end += abbreviation.length;
  }

  private peekZone(bytes: Buffer, end: number): string {
    return bytes.toString("latin1", this.end, Math.min(end, this.end + ZONE_PEEK_BYTES));
  }

  private getDayStart(year: number, month: number, day: number): number {
    const date = (year * 100 + month) * 100 + day;
    if (date !== this.cachedDate) {
      this.cachedDate = date;
      this.cachedMidnight = isDate(month, day) ? Date.UTC(year, month - 1, day) : NaN;
    }
    return this.cachedMidnight;
  }
}

function isDate(month: number, day: number): boolean {
  return month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

/**
 * Returns a function that maps placeholder times to real ones, so that `latestTime` is in the 12 months before
 * `capturedAt`.
 */
export function createYearRestorer(latestTime: number, capturedAt: number): (time: number) => number {
  const setYear = (time: number, year: number): number => new Date(time).setUTCFullYear(year);
  let lastYear = new Date(capturedAt + DAY_MS).getUTCFullYear();
  if (setYear(latestTime, lastYear) > capturedAt + DAY_MS) lastYear--;
  const lastPlaceholderYear = new Date(latestTime).getUTCFullYear();
  return (time) =>
    setYear(
      time,
      lastYear - Math.round((lastPlaceholderYear - new Date(time).getUTCFullYear()) / PLACEHOLDER_YEAR_STEP),
    );
}

const GO_TIME = /^(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)\S* ([+-]\d\d)(\d\d)/gm;
const BUNDLE_CREATION_TIME = /^bundlecreatedat: "?([\w:.+-]+)/gim;

/**
 * Parses a gather's `timestamp` file, to which each collector appends its start and end times, or the metadata of
 * support-bundle-kit, which has the start.
 */
export function parseCaptureTimes(text: string): number[] {
  return [
    ...[...text.matchAll(GO_TIME)].map(
      ([, date, time, hours, minutes]) => `${date}T${time}${hours}:${minutes}`,
    ),
    ...[...text.matchAll(BUNDLE_CREATION_TIME)].map(([, time]) => time!),
  ]
    .map((time) => Date.parse(time))
    .filter(Number.isFinite);
}
