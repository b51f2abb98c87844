/** Hours east of UTC, by abbreviation. */
// prettier-ignore
const OFFSET_HOURS: Record<string, number> = {
  UTC: 0, GMT: 0,
  WET: 0, WEST: 1, BST: 1, CET: 1, CEST: 2, MET: 1, MEST: 2, EET: 2, EEST: 3, MSK: 3,
  WAT: 1, CAT: 2, SAST: 2, EAT: 3,
  IDT: 3, GST: 4, PKT: 5, IST: 5.5, ICT: 7, WIB: 7, HKT: 8, SGT: 8, PHT: 8, WITA: 8, JST: 9, KST: 9, WIT: 9,
  AWST: 8, ACST: 9.5, ACDT: 10.5, AEST: 10, AEDT: 11, NZST: 12, NZDT: 13,
  NDT: -2.5, NST: -3.5, BRT: -3, ADT: -3, AST: -4, EDT: -4, EST: -5, CDT: -5, CST: -6, MDT: -6, MST: -7,
  PDT: -7, PST: -8, AKDT: -8, AKST: -9, HDT: -9, HST: -10,
};

/** For an abbreviation that several zones use: the zone in `OFFSET_HOURS`, and the others. */
const AMBIGUOUS_ZONES: Record<string, [assumed: string, others: string]> = {
  AST: ["Atlantic Standard Time (UTC-04:00)", "Arabia (UTC+03:00)"],
  BST: ["British Summer Time (UTC+01:00)", "Bangladesh (UTC+06:00)"],
  CDT: ["US Central Daylight Time (UTC-05:00)", "Cuba (UTC-04:00)"],
  CST: ["US Central Standard Time (UTC-06:00)", "China (UTC+08:00) or Cuba (UTC-05:00)"],
  GST: ["Gulf Standard Time (UTC+04:00)", "South Georgia (UTC-02:00)"],
  IST: ["India Standard Time (UTC+05:30)", "Ireland (UTC+01:00) or Israel (UTC+02:00)"],
  PST: ["US Pacific Standard Time (UTC-08:00)", "the Philippines (UTC+08:00)"],
};

export const ZONE_ABBREVIATION = `(?:${Object.keys(OFFSET_HOURS).join("|")})`;
export const ZONE_THIRD_LETTERS = [...new Set(Object.keys(OFFSET_HOURS).map((name) => name.charCodeAt(2)))];
/** `+02:00`, `+0200` or `+02`. The short form must end its token, or `-12.5` would match. */
export const ZONE_OFFSET = String.raw`[+-](?:\d\d:?\d\d|(?:0\d|1[0-4])(?=[\s\]"]|:\s|:?$))`;
/** Excludes the start of a longer token, such as `EST=1` or `CAT-7`. */
export const ZONE_END = String.raw`(?![\w=/.-])`;

/** `abbreviation` must match `ZONE_ABBREVIATION`. */
export function getZoneOffsetMs(abbreviation: string): number {
  return OFFSET_HOURS[abbreviation]! * 3_600_000;
}

/** Stands in for the abbreviation of an export's times that have no zone. */
export const NO_ZONE = "";
const NO_ZONE_ASSUMPTION =
  "The times in an export have no zone, and are read as UTC. They are wrong if it was saved in another zone.";

/** Returns a sentence for each of `abbreviations` that is ambiguous, in alphabetical order. */
export function describeZoneAssumptions(abbreviations: string[]): string[] {
  return Object.entries(AMBIGUOUS_ZONES)
    .filter(([abbreviation]) => abbreviations.includes(abbreviation))
    .map(
      ([abbreviation, [assumed, others]]) =>
        `Timestamps in ${abbreviation} are read as ${assumed}. They are wrong if the log is from ${others}.`,
    )
    .concat(abbreviations.includes(NO_ZONE) ? NO_ZONE_ASSUMPTION : []);
}
