import { maxBy } from "../../core/arrays";
import { sampleLines } from "../log/framings/detect";
import { LEVEL_WORDS } from "../log/level";
import { NEWLINE } from "../text/ascii";
import { CSV_DELIMITERS, CsvReader } from "./csv-reader";
import type { DocumentReader, DocumentSink } from "./document-sink";
import {
  EACH_ITEM,
  type Envelope,
  KNOWN_ENVELOPES,
  createPlainEnvelope,
  matchesEnvelope,
  visitEnvelope,
} from "./envelopes";
import type { ExportSyntax } from "./export-formats";
import type { FieldMapping } from "./field-mapping";
import { JsonLinesReader, createJsonDocumentReader } from "./json-export-reader";
import { parseJsonPrefix } from "./json-stream-reader";
import { type JsonObject, isJsonObject, parseJson } from "./json-value";
import { isLogcliMessage } from "./logcli-labels";
import { RecordMapper } from "./record-mapper";
import { TextExportReader, detectEntryPrefix } from "./text-export-reader";

export interface ExportLayout {
  syntax: ExportSyntax;
  /** The offset after any title or shell prompt. */
  startOffset: number;
  createReader(sink: DocumentSink): DocumentReader;
  /** The first records. */
  sample: JsonObject[];
  /**
   * "export": the fields are known. "unknown": a table, or a list of objects, whose fields the user must name.
   * "log": JSON objects that are an application's own log, unless the user names their fields.
   */
  kind: "export" | "unknown" | "log";
}

type LayoutKind = ExportLayout["kind"];

const MAX_TITLE_LINES = 4;
const MAX_SAMPLE_RECORDS = 100;
const MAX_HEADER_BYTES = 200;
const MAX_WRAPPER_DEPTH = 3;
const JSON_START = /^\s*(?:\[\s*)?\{\s*"/;
const COLUMN_NAME = /^(?:[\p{L}_@#][\p{L}\d_@#.:/(){}[\] -]{0,100})?$/u;
/** Kubernetes objects and saved reports have these. */
const OBJECT_KEYS = ["apiVersion", "schemaVersion", "spec", "involvedObject", "regarding"];
const MESSAGE_KEYS = ["msg", "message", "level"];

let mappers: Record<ExportSyntax, RecordMapper> | undefined;

/** Detects from the first bytes of a file how its records are stored. Returns undefined if it has no records. */
export function detectExportLayout(head: Buffer): ExportLayout | undefined {
  const entryPrefix = detectEntryPrefix(sampleLines(head));
  if (entryPrefix)
    return {
      syntax: "json",
      startOffset: 0,
      createReader: (sink) => new TextExportReader(entryPrefix, sink),
      sample: [],
      kind: "export",
    };
  let firstLayout: ExportLayout | undefined;
  for (let startOffset = 0, titleCount = 0; titleCount <= MAX_TITLE_LINES; titleCount++) {
    const body = head.subarray(startOffset);
    const layout = detectJsonLayout(body) ?? detectCsvLayout(body);
    if (layout?.kind === "export") return { ...layout, startOffset };
    if (titleCount === 0) firstLayout = layout;
    startOffset = head.indexOf(NEWLINE, startOffset) + 1;
    // A title can resemble a CSV header, but not JSON.
    if (startOffset === 0 || layout?.syntax === "json") break;
  }
  return firstLayout;
}

/** True if a record in the sample has the text field that `mapping` names, or else one with a common name. */
export function hasTextField({ syntax, sample }: ExportLayout, mapping: FieldMapping): boolean {
  const mapper = new RecordMapper(syntax, mapping);
  const records = sample.map((document) => mapper.mapDocument(document));
  return mapping.text ? !mapper.listUnmatchedFields().includes("text") : records.some(Boolean);
}

function detectJsonLayout(head: Buffer): ExportLayout | undefined {
  const lines = head
    .toString()
    .split("\n", MAX_SAMPLE_RECORDS)
    .filter((line) => line.trim() !== "" && !isLogcliMessage(line));
  if (!JSON_START.test(lines.slice(0, 3).join("\n"))) return undefined;
  const lineValues = lines.map(parseJson);
  // The first line can be damaged. In an indented document, only the first line starts at column 0.
  const hasOnePerLine =
    lineValues[0] !== undefined ||
    (isJsonObject(lineValues[1]) && lines[0]![0] === "{" && lines[1]![0] === "{");
  const values = hasOnePerLine ? lineValues.filter(Boolean) : parseJsonPrefix(head);
  const roots = values.flat().filter(isJsonObject);
  const [root] = roots;
  if (!root) return undefined;

  const createLayout = (envelope: Envelope, getKind: (sample: JsonObject[]) => LayoutKind): ExportLayout => {
    const sample: JsonObject[] = [];
    for (const object of roots)
      visitEnvelope(envelope, object, (document) => document && sample.push(document));
    sample.splice(MAX_SAMPLE_RECORDS);
    const createReader = (sink: DocumentSink): DocumentReader =>
      hasOnePerLine ? new JsonLinesReader(envelope, sink) : createJsonDocumentReader(envelope, sink);
    return { syntax: "json", startOffset: 0, createReader, sample, kind: getKind(sample) };
  };
  const isLogLine = hasAnyKey(root, MESSAGE_KEYS);
  const knownEnvelope = isLogLine
    ? undefined
    : KNOWN_ENVELOPES.find((envelope) => matchesEnvelope(envelope, root));
  if (knownEnvelope) return createLayout(knownEnvelope, () => "export");

  const classifySample = (sample: JsonObject[], isList: boolean): LayoutKind => {
    if (isKnownFormat(sample, "json")) return "export";
    return isList && ![root, ...sample].some((object) => hasAnyKey(object, OBJECT_KEYS)) ? "unknown" : "log";
  };
  const plainLayout = createLayout(createPlainEnvelope([]), (sample) =>
    classifySample(sample, values.every(Array.isArray)),
  );
  if (plainLayout.kind === "export" || isLogLine) return plainLayout;
  // One object with a list is a response. Several are the lines of a log.
  const wrappedLayouts = listArrayPaths(root, []).map((path) =>
    createLayout(createPlainEnvelope(path), (sample) =>
      classifySample(sample, values.length === 1 && plainLayout.kind === "log" && sample.some(containsProse)),
    ),
  );
  return (
    wrappedLayouts.find(({ kind }) => kind === "export") ??
    maxBy(
      wrappedLayouts.filter(({ kind }) => kind === "unknown"),
      ({ sample }) => sample.length,
    ) ??
    plainLayout
  );
}

/** Log text has spaces. A list of identifiers inside a configuration or a schema has none. */
function containsProse(value: unknown): boolean {
  if (typeof value === "string") return value.includes(" ");
  return typeof value === "object" && value !== null && Object.values(value).some(containsProse);
}

function hasAnyKey(object: JsonObject, keys: string[]): boolean {
  return keys.some((key) => key in object);
}

/** Returns the path of each array of objects in `object`. */
function listArrayPaths(object: JsonObject, path: string[]): string[][] {
  return Object.entries(object).flatMap(([key, value]) => {
    if (Array.isArray(value)) return isJsonObject(value[0]) ? [[...path, key, EACH_ITEM]] : [];
    return isJsonObject(value) && path.length < MAX_WRAPPER_DEPTH
      ? listArrayPaths(value, [...path, key])
      : [];
  });
}

function detectCsvLayout(head: Buffer): ExportLayout | undefined {
  const firstLines = head.toString("utf8", 0, head.indexOf(NEWLINE, "sep=,\r\n".length) + 1 || head.length);
  for (const delimiter of CSV_DELIMITERS) {
    const headerReader = new CsvReader(delimiter, { addDocument() {}, reportError() {} });
    headerReader.write(Buffer.from(firstLines));
    const { columns = [] } = headerReader;
    // A single column differs from a plain log only if its cells are quoted.
    const minColumnCount =
      delimiter === "," && /^"[\w@.]+"\r?\n"/.test(head.toString("utf8", 0, MAX_HEADER_BYTES)) ? 1 : 2;
    if (columns.length < minColumnCount || !columns.every((name) => COLUMN_NAME.test(name))) continue;

    const sample: JsonObject[] = [];
    let errorCount = 0;
    const reader = new CsvReader(delimiter, {
      addDocument: (document) => sample.push(document),
      reportError: () => errorCount++,
    });
    reader.write(head);
    if (sample.length === 0) reader.end();
    const header = Object.fromEntries(columns.map((name) => [name, ""]));
    const isKnown = isKnownFormat([header], "csv");
    // The lines of a log can have equally many delimiters, but its first line has a level, or a space after a comma.
    const isTable =
      sample.length > 10 * errorCount &&
      !firstLines.split("\n", 1)[0]!.includes(`${delimiter} `) &&
      !columns.some(
        (name) =>
          LEVEL_WORDS.includes(name.toLowerCase()) || sample.some((row) => name && row[name] === name),
      );
    if (!isKnown && !isTable) continue;
    return {
      syntax: "csv",
      startOffset: 0,
      createReader: (sink) => new CsvReader(delimiter, sink),
      sample: [header, ...sample.slice(0, MAX_SAMPLE_RECORDS)],
      kind: isKnown ? "export" : "unknown",
    };
  }
  return undefined;
}

/** Tolerates a minority of other records, because an index can hold several kinds. */
function isKnownFormat(sample: JsonObject[], syntax: ExportSyntax): boolean {
  mappers ??= { json: new RecordMapper("json"), csv: new RecordMapper("csv") };
  const mapper = mappers[syntax];
  const knownCount = sample.filter((document) => mapper.hasKnownFormat(document)).length;
  return knownCount > 0 && knownCount >= sample.length / 2;
}
