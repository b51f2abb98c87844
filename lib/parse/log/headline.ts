import { compactJsonLines } from "./indented-json";
import { DOTNET_LEVEL } from "./level";
import { readLoggerSuffix } from "./text-header";
import { MAX_SCAN_BYTES } from "./token-kinds";

const VALUE_START = "=<";
const VALUE_END = " >";
const DOTNET_HEADER = new RegExp(String.raw`^${DOTNET_LEVEL}: \S+\[\d+\]$`);
const DOTNET_INDENT = /^ {6}(?: ---> )?/;
const STACK_FRAME = /^\s+(?:at \S|File ")/;
const EXCEPTION = /^(?:Caused by: )?((?:[\w$]+\.)*[A-Z][\w$]*(?::(?: .*)?)?)$/;

/**
 * Returns a multiline record as one line, or undefined if its first line is sufficient. klog puts a multiline value
 * below the message, .NET puts the message on the second line, and a stack trace ends with its innermost exception.
 */
export function extractHeadline([firstLine = "", ...rest]: string[]): string | undefined {
  if (firstLine.trimEnd() === "{") return compactJsonLines([firstLine, ...rest]);
  if (firstLine.endsWith(VALUE_START)) return inlineKlogValues(firstLine, rest);
  if (!DOTNET_HEADER.test(firstLine)) return appendCause(firstLine, rest);
  const [message = "", ...detailLines] = rest.map((text) => text.replace(DOTNET_INDENT, ""));
  return appendCause(`${firstLine} ${message}`, detailLines) ?? `${firstLine} ${message}`;
}

/** Formats each multiline value as a quoted string, as klog formats a single-line value. */
function inlineKlogValues(firstLine: string, rest: string[]): string {
  let headline = firstLine;
  for (
    let index = 0;
    index < rest.length && headline.endsWith(VALUE_START) && headline.length < MAX_SCAN_BYTES;
  ) {
    const indent = /^(?:\t| *)/.exec(rest[index]!)![0];
    const value: string[] = [];
    for (; index < rest.length && !rest[index]!.startsWith(VALUE_END); index++) {
      const text = rest[index]!;
      value.push(text.slice(text.startsWith(indent) ? indent.length : 0).replace(/["\\]/g, "\\$&"));
    }
    headline = `${headline.slice(0, -1)}"${value.join("\\n")}"${rest[index++]?.slice(VALUE_END.length) ?? ""}`;
  }
  return headline;
}

function appendCause(firstLine: string, rest: string[]): string | undefined {
  const cause = findInnermostCause(rest);
  if (!cause) return undefined;
  const messageEnd = readLoggerSuffix(firstLine)?.messageEnd ?? firstLine.length;
  return `${firstLine.slice(0, messageEnd).replace(/:$/, "")}: ${cause}${firstLine.slice(messageEnd)}`;
}

function findInnermostCause(lines: string[]): string | undefined {
  // Rust lists the causes under a heading, followed by an optional backtrace.
  const causeLines = lines.slice(lines.indexOf("Caused by:") + 1 || lines.length);
  const end = causeLines.findIndex((text) => !text.startsWith(" "));
  if (causeLines.length > 0)
    return causeLines[(end < 0 ? causeLines.length : end) - 1]?.replace(/^ +(?:\d+: )?/, "");
  if (!lines.some((text) => STACK_FRAME.test(text))) return undefined;
  return EXCEPTION.exec(lines.findLast((text) => EXCEPTION.test(text)) ?? "")?.[1];
}
