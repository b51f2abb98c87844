import { isAuditLog } from "./kubernetes/audit-event";
import { SECTION_START } from "./kubernetes/dump-splitter";
import { isDescription } from "./kubernetes/event-description";
import { isEventTable } from "./kubernetes/event-table";
import { STATE_RESOURCES } from "./kubernetes/state/state-resources";
import { detectFraming, sampleLines } from "./log/framings/detect";
import { matchesMostLines } from "./log/framings/framing";
import { readHeaderTime } from "./log/header-time";
import { isIndentedJsonLog } from "./log/indented-json";
import { readKlogHeader } from "./log/klog";
import { TimestampParser } from "./log/timestamp-parser";
import { isMarkupDocument } from "./markup";
import { matchAt } from "./text/fields";
import { Line } from "./text/line";

export type Syntax = "json" | "yaml";

export type FileType =
  /** `startOffset` is the offset of the first document. */
  | { kind: "objects"; syntax: Syntax; startOffset: number }
  | { kind: "other objects"; syntax: Syntax; startOffset: number; hasClusterState: boolean }
  | { kind: "event table" | "description" | "event page" | "audit log" | "markup" | "log" | "text" };

/** Maximum count of lines before the documents: a shell prompt, a title or a Markdown code fence. */
const MAX_TITLE_LINES = 4;
const BLANKS_AND_COMMENTS = /(?:[ \t\r]*\n|(?:#|%YAML|Warning: ).*\r?\n){0,50}/y;
const JSON_START = /^\s*(?:\[\s*)?(?:\{\s*["}]|\]\s*$|null\s*$)/;
const YAML_START = /^(?:---\s|(?:- +)?["']?[a-zA-Z]+["']?:(?: .*)?\r?\n)/;
const JSON_LINE = /^[\s{}[\]"`]/;
const YAML_LINE = /^(?:[\s#`-]|["']?[\w./-]+["']?:(?: |$))/;
const KEY = String.raw`(?:^|[{,]) *(?:- +)?["']?`;
/** Includes nodes, because a dump starts with them and they can fill the whole `head`. */
const RELEVANT_OBJECT = new RegExp(
  String.raw`${KEY}(?:(?:involvedObject|regarding|lastTimestamp|containerStatuses|nodeInfo)["']? ?:|kind["']? ?: ?["']?(?:Event|Pod|Node)(?:List)?["']?\s*(?:[,#]|$))`,
  "im",
);
/** The items of a typed list have no `kind`, and in YAML the list's own `kind` is at the end of the file. */
const STATE_OBJECT = new RegExp(
  String.raw`${KEY}(?:(?:clusterIP|replicas|updateStrategy|subsets|addressType)["']? ?:|kind["']? ?: ?["']?(?:${STATE_RESOURCES.map(({ kind }) => kind).join("|")})(?:List)?\b)`,
  "m",
);
const ANY_OBJECT = new RegExp(String.raw`${KEY}(?:apiVersion|items|schemaVersion)["']? ?:`, "im");
/** Excludes a JSON log that contains objects: its lines start with a field of the logger. */
const OBJECT_START =
  /^\s*(?:\[|\{\s*\n|\{ ?"(?:kind|apiVersion|items|metadata|type|object|action|count|eventTime|firstTimestamp|involvedObject|deprecated\w+)" ?:)/i;
const EVENT_PAGE = /^\s*<[^]*data-field=["']?relatedobject/i;

/** Detects the type of a file from its first bytes. "text" is the fallback: prose, or a log without timestamps. */
export function detectFileType(head: Buffer): FileType {
  const text = head.toString("latin1");
  if (isAuditLog(text)) return { kind: "audit log" };
  if (EVENT_PAGE.test(text)) return { kind: "event page" };
  const lines = sampleLines(head);
  if (/^\s*</.test(text) && isMarkupDocument(text, hasTimestamps(lines))) return { kind: "markup" };
  if (isDescription(text, lines) && !hasTimestamps(lines)) return { kind: "description" };
  for (let startOffset = 0, titleCount = 0; titleCount <= MAX_TITLE_LINES; titleCount++) {
    startOffset += matchAt(BLANKS_AND_COMMENTS, text, startOffset)![0].length;
    const body = text.slice(startOffset);
    if (body.startsWith(SECTION_START)) return { kind: "objects", syntax: "json", startOffset };
    if (isIndentedJsonLog(body)) return { kind: "log" };
    const syntax = detectDocumentSyntax(body);
    if (syntax && RELEVANT_OBJECT.test(body)) return { kind: "objects", syntax, startOffset };
    if (syntax && (ANY_OBJECT.test(body) || /^\s*(?:\[|\{\s*\n)/.test(body)) && titleCount === 0)
      return { kind: "other objects", syntax, startOffset, hasClusterState: STATE_OBJECT.test(body) };
    startOffset = text.indexOf("\n", startOffset) + 1;
    if (startOffset === 0) break;
  }
  if (isEventTable(lines)) return { kind: "event table" };
  return { kind: hasTimestamps(lines) || detectFraming(head, false) ? "log" : "text" };
}

function detectDocumentSyntax(text: string): Syntax | undefined {
  const isJson = JSON_START.test(text) && OBJECT_START.test(text);
  if (!isJson && !YAML_START.test(text)) return undefined;
  const lines = sampleLines(Buffer.from(text.split(SECTION_START, 1)[0]!, "latin1"));
  if (isJson) return matchesMostLines(lines, JSON_LINE, 0.7) && !hasTimestamps(lines) ? "json" : undefined;
  return matchesMostLines(lines, YAML_LINE, 0.8) ? "yaml" : undefined;
}

/** For a file whose path implies that it contains objects. */
export function detectSyntax(head: Buffer): Syntax {
  return JSON_START.test(head.toString("latin1", 0, 1000)) ? "json" : "yaml";
}

/** The threshold is low, because stack traces and banners can outnumber the lines that have a timestamp. */
function hasTimestamps(lines: string[]): boolean {
  const line = new Line();
  const timestamped = lines.filter((text) => {
    line.setBytes(Buffer.from(text));
    readKlogHeader(line);
    return readHeaderTime(line, new TimestampParser()) > 0;
  });
  return timestamped.length > lines.length / 4;
}
