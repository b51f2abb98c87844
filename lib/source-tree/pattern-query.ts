import { listUnique } from "../core/arrays";
import { isOverflowPattern } from "../mine/model/raw-template";
import type { Pattern, Slot } from "../mine/patterns/pattern";
import { detectLanguage } from "./languages";
import { normalizeMessage } from "./message-format";

/** What the records of a pattern say about the statement that wrote them. */
export interface PatternQuery {
  pattern: Pattern;
  /** Examples, all of which the statement must be able to print. */
  messages: [string, ...string[]];
  /** The name that the statement's file must have. */
  fileName?: string;
  line?: number;
  /** A probable end of the file's path, without the extension. */
  pathHint?: string;
}

const JAVA_LOGGER = /^(?:[a-z]\w*\.)+([A-Z]\w*)(?:[.$][A-Z\d]\w*)*$/;
/** The fields of a header that no grammar covers remain in the message, up to a separator after the level. */
const UNPARSED_HEADER =
  /^.{0,120}?\b(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|CRITICAL|FATAL)\b(?:.{0,120}? [-|:] |[\]:]* )/;

/** Returns undefined if the pattern has no single message, or its call site is in an unsupported language. */
export function createPatternQuery(pattern: Pattern): PatternQuery | undefined {
  const [first, ...rest] = listMessages(pattern);
  if (!first || isOverflowPattern(pattern)) return undefined;
  const [, origin = "", lineText] = /^(.*?)(?::(\d+))?$/s.exec(pattern.source ?? "")!;
  const query: PatternQuery = { pattern, messages: [first, ...rest] };
  if (lineText) query.line = Number(lineText);
  if (detectLanguage(origin) && lineText) {
    const components = origin.split("/");
    const pathHint = components.length > 1 ? removeExtension(components.slice(-2).join("/")) : undefined;
    return { ...query, fileName: components.at(-1), pathHint };
  }
  if (/\.(?:c|cc|cpp|h|rs|rb|s)$/.test(origin) && lineText) return undefined;
  const className = JAVA_LOGGER.exec(origin)?.[1];
  return {
    ...query,
    fileName: className && `${className}.java`,
    pathHint: origin.replaceAll(".", "/") || undefined,
  };
}

/** Fills the template so that each frequent value of each slot occurs once. Samples would include the header. */
function listMessages({ kind, source, parts, slots }: Pattern): string[] {
  const messageCount = Math.max(1, ...slots.map(({ values }) => values.length));
  const messages = Array.from({ length: messageCount }, (_, index) => {
    const getValue = ({ values }: Slot): string => (values[index] ?? values[0])?.text ?? "";
    const text = parts.map((part) => (typeof part === "string" ? part : getValue(slots[part]!))).join("");
    const message = normalizeMessage(text);
    return kind === "log" && !source ? message.replace(UNPARSED_HEADER, "") : message;
  });
  return listUnique(messages);
}

export function matchesPathHint({ pathHint }: PatternQuery, path: string): boolean {
  return pathHint !== undefined && `/${removeExtension(path)}`.endsWith(`/${pathHint}`);
}

function removeExtension(path: string): string {
  return path.replace(/\.\w+$/, "");
}
