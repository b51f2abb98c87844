import { sumBy } from "../core/arrays";
import { MAX_VALUE_LENGTH } from "../mine/model/summary";

/** Marks a variable part in the text of a format. */
export const VARIABLE = "\0";

/** The literal texts of a message, with a variable between each two. The first and the last can be empty. */
export type MessageFormat = [string, ...string[]];

/** Structured loggers append fields to the message. */
const APPENDED_FIELDS = /^(?:$| (?:"?[\w./@-]+"?=|[{[]))/;

export function normalizeMessage(text: string): string {
  return text.replaceAll('\\"', '"').replace(/\s+/g, " ").trim();
}

/** Keeps only the first line of `text`, as a pattern does. */
export function createFormat(text: string): MessageFormat {
  const firstLine = text.trim().replace(/\s*\n[^]*/, VARIABLE);
  // A leading variable such as `file.go:12: ` is parsed as a part of the header.
  const message = firstLine.replace(/^\0: /, VARIABLE);
  // A variable can be empty, and then the spaces around it collapse.
  return normalizeMessage(message).split(/ ?\0[\0 ]*/) as MessageFormat;
}

/** Counts letters and digits, as a measure of how distinctive `texts` are. */
export function countSignificantCharacters(texts: string[]): number {
  return sumBy(texts, (text) => text.replace(/[^\p{L}\p{N}]+/gu, "").length);
}

/** True if `format` can print `message`, followed by any structured fields. */
export function matchesFormat([head, ...rest]: MessageFormat, message: string): boolean {
  if (!message.startsWith(head)) return false;
  let offset = head.length;
  for (const [index, literal] of rest.entries()) {
    let start = message.indexOf(literal, offset);
    if (index === rest.length - 1 && literal === "") return true;
    while (index === rest.length - 1 && start >= 0 && !isMessageEnd(message, start + literal.length))
      start = message.indexOf(literal, start + 1);
    // The literal may be in the part that `truncateMiddle` removed.
    if (start < 0)
      return head !== "" && message.length > MAX_VALUE_LENGTH / 2 && message.includes("…", offset);
    offset = start + literal.length;
  }
  return isMessageEnd(message, offset);
}

function isMessageEnd(message: string, offset: number): boolean {
  return APPENDED_FIELDS.test(message.slice(offset));
}

/** True if `message` contains the literals of `format` in order, as when a helper wraps the text. */
export function containsFormat(format: MessageFormat, message: string): boolean {
  return matchesFormat(["", ...format, ""], message);
}

export function listWords(text: string): string[] {
  return text.match(/[\p{L}\p{N}]+/gu) ?? [];
}
