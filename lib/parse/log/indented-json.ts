import type { Line } from "../text/line";
import { readHeaderTime } from "./header-time";
import { hasLogRecordKeys } from "./line-structure";
import { TimestampParser } from "./timestamp-parser";

const FIRST_RECORD = /^\{[ \t\r]*\n[^]*?\n\}/;
const KEY_AND_SPACE = /^("(?:[^"\\]|\\.)*") ?: /;
const OBJECT_KEYS = ["apiVersion", "involvedObject", "regarding", "items"];

/** True if `text` starts with a log record that a logger or `jq` has indented. */
export function isIndentedJsonLog(text: string): boolean {
  try {
    const keys = Object.keys(JSON.parse(FIRST_RECORD.exec(text)?.[0] ?? "{}") as object);
    return hasLogRecordKeys(keys) && !keys.some((key) => OBJECT_KEYS.includes(key));
  } catch {
    return false;
  }
}

/** Returns the lines of an indented JSON object as the one line that the logger writes without indentation. */
export function compactJsonLines(lines: string[]): string {
  return lines.map((text) => text.trim().replace(KEY_AND_SPACE, "$1:")).join("");
}

/** Reads the time field of a line from `compactJsonLines`. It has a year, so no earlier line affects the result. */
export function readCompactedTime(line: Line): number {
  return readHeaderTime(line, new TimestampParser());
}
