import { type Language, listLiteralRanges, maskCode, unquoteLiteral } from "./languages";
import { type MessageFormat, VARIABLE, createFormat } from "./message-format";

/** A call that logs a message or records an event. Offsets are in the text of its file. */
export interface Statement {
  kind: "log" | "event";
  /** The offsets of the first receiver, the method name, and the end of the arguments. */
  start: number;
  methodStart: number;
  end: number;
  /** The call up to its arguments, such as `klog.V(4).Infof`, with literals masked. */
  callee: string;
  format: MessageFormat;
  /** Events only: set if the reason is a literal. */
  reasonFormat?: MessageFormat;
}

/** A range of a file, with and without masking. */
interface Code {
  text: string;
  masked: string;
}

const LEVEL_METHOD = String.raw`(?:trace|debug|info|notice|warn|warning|error|exception|critical|fatal|panic|severe|fine|finer|finest|verbose|log|print|msg)(?:f|ln|s|w|v|depth|fdepth|sdepth|context)?`;
const CALL = new RegExp(
  String.raw`\b(?:${LEVEL_METHOD}|handleError(?:WithContext)?|(?:annotated)?eventf?)\(`,
  "gi",
);
/** These calls build a value and print nothing. */
const ERROR_CONSTRUCTOR =
  /(?:\b(?:fmt|x?errors|status|field|http|zap|trace)\.(?:Errorf?|Trace)|^(?:Error|Exception|Warning))$/;
const EVENT_CALLEE = /eventf?$|(?:recorder|events?)\w*(?:\(\))?\.Warningf?$/i;
const FORMATTER_CALL = /^\s*(?:\(\) *->\s*)?(?:[\w.]*\.(?:Sprintf|Errorf|New|format)|format|_)?\(/;
/** These separate their arguments with spaces. */
const PRINT_CALLEE = /(?:ln|^print|^console\.\w+)$/;
const MAX_CALL_LENGTH = 4000;
const ESCAPES: Record<string, string> = { n: "\n", r: " ", t: " ", "\n": "" };

/** Finds the logging and event calls of `text` whose message contains a literal. */
export function listStatements(text: string, language: Language): Statement[] {
  if (text.search(CALL) < 0) return [];
  const file = { text, masked: maskCode(text, language) };
  return [...file.masked.matchAll(CALL)].flatMap(({ 0: method, index: methodStart }): Statement | [] => {
    const argumentsStart = methodStart + method.length;
    const start = findCalleeStart(file.masked, methodStart);
    const callee = file.masked.slice(start, argumentsStart - 1).replace(/\s+/g, "");
    if (ERROR_CONSTRUCTOR.test(callee)) return [];
    const { callArguments, end } = splitArguments(file, argumentsStart);
    const texts = callArguments.map((argument) => readMessageText(argument, language));
    const kind = EVENT_CALLEE.test(callee) ? "event" : "log";
    const index = kind === "event" ? findEventMessageIndex(texts) : findLogMessageIndex(texts);
    if (index < 0) return [];
    const message = texts[index]!;
    const isContinued = index < texts.length - 1 && (PRINT_CALLEE.test(callee) || /[\s:=]$/.test(message));
    const isPreceded = index > 0 && PRINT_CALLEE.test(callee);
    const reason = kind === "event" ? texts[index - 1] : undefined;
    return {
      kind,
      start,
      methodStart,
      end,
      callee,
      format: createFormat((isPreceded ? VARIABLE : "") + message + (isContinued ? VARIABLE : "")),
      reasonFormat: reason === undefined ? undefined : createFormat(reason),
    };
  });
}

/** go-kit passes the message as the value of the key `msg`. */
function findLogMessageIndex(texts: (string | undefined)[]): number {
  const keyIndex = texts.indexOf("msg");
  return texts.findIndex((text, index) => text !== undefined && index > keyIndex);
}

/** The type, reason and action of an event are single words. */
function findEventMessageIndex(texts: (string | undefined)[]): number {
  return texts.findIndex((text) => text?.includes(" "));
}

/** Scans backwards over a chain of receivers, such as `logger.V(2).WithValues(…).`, which can span lines. */
function findCalleeStart(masked: string, methodStart: number): number {
  const limit = Math.max(0, methodStart - MAX_CALL_LENGTH);
  let start = methodStart;
  for (let offset = start - 1, depth = 0; offset >= limit; offset--) {
    const character = masked[offset]!;
    if (character === ")") depth++;
    else if (character === "(" && depth > 0) depth--;
    else if (depth > 0 || /\s/.test(character)) continue;
    else if (!/[\w$.?]/.test(character)) break;
    // White space continues a chain only next to a dot.
    if (offset < start - 1 && character !== "." && character !== "(" && masked[start] !== ".") break;
    start = offset;
  }
  return start;
}

/** Splits at the top-level commas from `start`, which follows an opening parenthesis, to the closing one. */
function splitArguments({ text, masked }: Code, start: number): { callArguments: Code[]; end: number } {
  const callArguments: Code[] = [];
  const limit = Math.min(masked.length, start + MAX_CALL_LENGTH);
  for (let offset = start, argumentStart = start, depth = 0; offset < limit; offset++) {
    const character = masked[offset]!;
    if ("([{".includes(character)) depth++;
    else if (")]}".includes(character)) depth--;
    if (depth < 0 || (depth === 0 && character === ",")) {
      const argument = {
        text: text.slice(argumentStart, offset),
        masked: masked.slice(argumentStart, offset),
      };
      if (argument.masked.trim()) callArguments.push(argument);
      argumentStart = offset + 1;
    }
    if (depth < 0) return { callArguments, end: offset + 1 };
  }
  return { callArguments: [], end: limit };
}

/** Returns the text that `argument` evaluates to, with `VARIABLE` for each unknown part; undefined without a literal. */
function readMessageText(argument: Code, language: Language): string | undefined {
  const formatter = FORMATTER_CALL.exec(argument.masked);
  if (formatter) {
    const { callArguments, end } = splitArguments(argument, formatter[0].length);
    const text = callArguments[0] && readMessageText(callArguments[0], language);
    return text && text + (argument.masked.slice(end).trim() ? VARIABLE : "");
  }
  let message: string | undefined;
  let previousEnd = 0;
  const isVariable = (code: string): boolean => !/^[\s+\\]*(?:[rRfFuU]{1,2})?$/.test(code);
  for (const [start, end] of listLiteralRanges(argument.masked)) {
    const precedingCode = argument.masked.slice(previousEnd, start);
    // Any other literal is an operand of a nested call, a comparison or a conditional.
    if (isVariable(precedingCode) && !/\+\s*[rRfFuU]{0,2}$/.test(precedingCode)) continue;
    if (isNested(argument.masked.slice(0, start))) continue;
    message = `${message ?? ""}${isVariable(precedingCode) ? VARIABLE : ""}${decodeLiteral(argument.text.slice(start, end), language)}`;
    previousEnd = end;
  }
  const hasVariableSuffix = /^\s*\+/.test(argument.masked.slice(previousEnd));
  return message && message + (hasVariableSuffix ? VARIABLE : "");
}

function isNested(precedingCode: string): boolean {
  return precedingCode.split(/[([{]/).length > precedingCode.split(/[)\]}]/).length;
}

function decodeLiteral(literal: string, { name, placeholder }: Language): string {
  const content = unquoteLiteral(literal)
    .split("%%")
    .map((part) => part.replace(placeholder, VARIABLE))
    .join("%");
  if (name === "go" && literal.startsWith("`")) return content;
  return content.replace(/\\(?:u([\da-f]{4})|([^]))/gi, (_, codeUnit?: string, character: string = "") =>
    codeUnit ? String.fromCharCode(parseInt(codeUnit, 16)) : (ESCAPES[character] ?? character),
  );
}
