import { type Level, parseLevel, parseNumericLevel } from "../log/level";
import {
  EXPORT_FORMATS,
  type ExportField,
  type ExportFormat,
  type ExportSyntax,
  FALLBACK_FORMAT,
  LABEL_PREFIXES,
  SHIPPER_FIELD,
  TEXT_ONLY_FIELD,
} from "./export-formats";
import { ExportTimeParser } from "./export-time";
import { FieldExtractor } from "./field-extractor";
import { type FieldMapping, RECORD_FIELDS, type RecordField } from "./field-mapping";
import { type JsonObject, isJsonObject, parseJson } from "./json-value";

/** The names that identify a record's emitter. An unknown name is empty. */
export type RecordSource = Record<"namespace" | "pod" | "container" | "node" | "unit" | "path", string>;

export interface ExportRecord extends RecordSource {
  /** What the program wrote: one or more lines. */
  text: string;
  /** Milliseconds since the epoch, with a fraction, or NaN. */
  time: number;
  /** True if `time` had no zone, and was read as UTC. */
  lacksZone: boolean;
  /** Orders records of equal `time`. 0 if unknown. */
  sequence: number;
  /** Applies if `text` has no level. */
  level: Level | undefined;
  /** True if the container runtime split the line, and the next record continues it. */
  isPartial: boolean;
  isStderr: boolean;
}

type FieldValues = readonly unknown[];

/** An `ExportFormat` whose names are indexes into `FieldValues`. */
interface CompiledFormat {
  format: ExportFormat;
  signature: number[][];
  fields: Record<ExportField, number[]>;
}

const EXPORT_FIELDS: ExportField[] = [...RECORD_FIELDS, "sequence", "unit", "path", "partial", "stream"];
const SOURCE_FIELDS = ["namespace", "pod", "container", "node", "unit", "path"] as const;
const CRI_PREFIX = /^(\d{4}-\d\d-\d\dT\S{8,30}) std(out|err) ([FP])(?: |$)/;
const DOCKER_ENTRY = /^\{"log": ?".*"stream": ?"std(?:out|err)"/;
/** Kibana writes a dash for a missing field, and Loki's default service is `unknown_service`. */
const MISSING_NAME = /^(?:-|\(empty\)|unknown_service(?::.*)?)$/;

/** Returns the stored document of an Elasticsearch or OpenSearch hit, or undefined if `document` is not a hit. */
export function getHitSource({ _source, _index, fields }: JsonObject): JsonObject | undefined {
  if (isJsonObject(_source)) return _source;
  return _index !== undefined && isJsonObject(fields) ? fields : undefined;
}

/** Converts the documents or rows of an export to records, by `EXPORT_FORMATS` and the user's mapping. */
export class RecordMapper {
  /** The first time that could not be parsed. */
  invalidTime?: string;
  private readonly extractor: FieldExtractor;
  private readonly textOnlyIndex: number;
  private readonly timeParser = new ExportTimeParser();
  private readonly formats: CompiledFormat[];
  private readonly fallback: CompiledFormat;
  /** The indexes of each field of the mapping that no document has had so far. */
  private readonly unmatchedFields = new Map<RecordField, number[]>();
  private nestedMapper?: RecordMapper;

  constructor(
    syntax: ExportSyntax,
    private readonly mapping: FieldMapping = {},
  ) {
    this.extractor = new FieldExtractor(syntax === "csv");
    this.textOnlyIndex = this.extractor.addName(TEXT_ONLY_FIELD);
    for (const field of RECORD_FIELDS)
      if (mapping[field]) this.unmatchedFields.set(field, this.addMappedName(mapping[field]));
    this.formats = EXPORT_FORMATS.filter((format) => (format.syntax ?? syntax) === syntax).map((format) =>
      this.compileFormat(format),
    );
    this.fallback = this.compileFormat(FALLBACK_FORMAT);
  }

  hasKnownFormat(document: JsonObject): boolean {
    return getHitSource(document) !== undefined || !!this.findFormat(document, this.extractValues(document));
  }

  /** The fields of the mapping that no document has had. */
  listUnmatchedFields(): RecordField[] {
    return [...this.unmatchedFields.keys()];
  }

  /** Returns undefined if `document` has no text field. */
  mapDocument(document: JsonObject): ExportRecord | undefined {
    const values = this.extractValues(document);
    if (this.unmatchedFields.size > 0)
      for (const [field, indexes] of this.unmatchedFields)
        if (findValue(values, indexes) !== undefined) this.unmatchedFields.delete(field);
    const record = this.createRecord(document, values, this.findFormat(document, values) ?? this.fallback);
    if (record) this.unwrapText(record);
    return record;
  }

  private extractValues(document: JsonObject): FieldValues {
    const values = this.extractor.extractValues(getHitSource(document) ?? document);
    if (typeof values[this.textOnlyIndex] === "object" && this.mapping.text !== TEXT_ONLY_FIELD)
      values[this.textOnlyIndex] = undefined;
    return values;
  }

  private addMappedName(name: string): number[] {
    const bareName = name.replace(/^_source\./, "");
    return ["", ...LABEL_PREFIXES].map((prefix) => this.extractor.addName(prefix + bareName));
  }

  private compileFormat(format: ExportFormat): CompiledFormat {
    const addNames = (names: string[] = []): number[] => names.map((name) => this.extractor.addName(name));
    const fields = EXPORT_FIELDS.map((field) => [
      field,
      [...(this.unmatchedFields.get(field as RecordField) ?? []), ...addNames(format.fields[field])],
    ]);
    return {
      format,
      signature: format.signature.map(addNames),
      fields: Object.fromEntries(fields) as CompiledFormat["fields"],
    };
  }

  private findFormat(document: JsonObject, values: FieldValues): CompiledFormat | undefined {
    for (const format of this.formats)
      if (matchesSignature(values, format.signature) && hasOnlyKeys(document, format.format.allowedKeys))
        return format;
    return undefined;
  }

  private createRecord(
    document: JsonObject,
    values: FieldValues,
    { format, fields }: CompiledFormat,
  ): ExportRecord | undefined {
    const content =
      findContent(values, fields.text) ?? (format.isMerged ? omitShipperFields(document) : undefined);
    if (content === undefined) return undefined;
    const stream = findName(values, fields.stream);
    const isStderr = stream.endsWith("stderr");
    const level = readLevel(findName(values, fields.level));
    // For plain text, Google Cloud reports the stream as the severity.
    const isStreamLevel =
      typeof content === "string" &&
      !this.mapping.level &&
      level === (isStderr ? "error" : "info") &&
      stream.includes("/logs/std");
    const time = this.readTime(values, fields.time);
    const sequence = findValue(values, fields.sequence);
    return {
      text: typeof content === "string" ? content : JSON.stringify(content),
      time,
      lacksZone: !Number.isNaN(time) && this.timeParser.lacksZone,
      sequence: sequence === undefined ? 0 : Number(sequence) || this.timeParser.parseTime(sequence) || 0,
      namespace: findName(values, fields.namespace),
      pod: findName(values, fields.pod),
      container: findName(values, fields.container),
      node: findName(values, fields.node),
      unit: findName(values, fields.unit),
      path: findName(values, fields.path),
      level: isStreamLevel ? undefined : level,
      isPartial: findValue(values, fields.partial) === "P",
      isStderr,
    };
  }

  private readTime(values: FieldValues, indexes: number[]): number {
    for (const index of indexes) {
      if (values[index] === undefined) continue;
      const time = this.timeParser.parseTime(values[index]);
      if (!Number.isNaN(time)) return time;
    }
    const text = findName(values, indexes);
    // OTLP writes 0 for an unknown time.
    if (text && text !== "0") this.invalidTime ??= text;
    return NaN;
  }

  /** Removes what a shipper or the container runtime wrapped around the line before the store received it. */
  private unwrapText(record: ExportRecord): void {
    if (record.text[0] === "{") this.unwrapJson(record);
    const criPrefix = record.text[10] === "T" ? CRI_PREFIX.exec(record.text) : null;
    if (!criPrefix) return;
    record.text = record.text.slice(criPrefix[0].length);
    const time = this.timeParser.parseTime(criPrefix[1]);
    if (!Number.isNaN(time)) Object.assign(record, { time, lacksZone: false });
    record.isStderr = criPrefix[2] === "err";
    record.isPartial = criPrefix[3] === "P";
  }

  private unwrapJson(record: ExportRecord): void {
    const { text } = record;
    const hasMetadata = text.includes('"kubernetes":') || text.includes('"log_type":');
    const document = hasMetadata || DOCKER_ENTRY.test(text) ? parseJson(text) : undefined;
    if (!isJsonObject(document)) return;
    const mapper = (this.nestedMapper ??= new RecordMapper("json"));
    const values = mapper.extractValues(document);
    const format = hasMetadata ? mapper.findFormat(document, values) : mapper.fallback;
    const nested = format && mapper.createRecord(document, values, format);
    if (!nested) return;
    // The user's mapping names the outer fields.
    for (const field of SOURCE_FIELDS)
      if (nested[field] && !(record[field] && field in this.mapping)) record[field] = nested[field];
    const { time, lacksZone, sequence, isPartial, isStderr } = nested;
    Object.assign(record, { text: nested.text, sequence, isPartial, isStderr });
    if (!Number.isNaN(time)) Object.assign(record, { time, lacksZone });
    record.level = this.mapping.level ? record.level : nested.level;
  }
}

function matchesSignature(values: FieldValues, signature: number[][]): boolean {
  for (const indexes of signature) if (findValue(values, indexes) === undefined) return false;
  return true;
}

function hasOnlyKeys(document: JsonObject, allowedKeys: string[] | undefined): boolean {
  if (allowedKeys) for (const key in document) if (!allowedKeys.includes(key)) return false;
  return true;
}

function findValue(values: FieldValues, indexes: number[]): unknown {
  for (const index of indexes) if (values[index] !== undefined) return values[index];
  return undefined;
}

/** Skips an empty value if a later field has one, because a CSV row has a cell for each candidate. */
function findContent(values: FieldValues, indexes: number[]): unknown {
  for (const index of indexes) {
    const value = values[index];
    if (value !== undefined && value !== "" && value !== "-") return value;
  }
  return findValue(values, indexes);
}

function findName(values: FieldValues, indexes: number[]): string {
  for (const index of indexes) {
    const value = values[index];
    if (typeof value === "number") return String(value);
    if (typeof value === "string" && value !== "" && !MISSING_NAME.test(value)) return value;
  }
  return "";
}

/** OpenTelemetry subdivides each level with a digit, as in `WARN2`. */
function readLevel(name: string): Level | undefined {
  return name ? (parseLevel(name.replace(/(?<=[a-z])[2-4]$/i, "")) ?? parseNumericLevel(name)) : undefined;
}

function omitShipperFields(document: JsonObject): JsonObject | undefined {
  const entries = Object.entries(getHitSource(document) ?? document).filter(
    ([key]) => !SHIPPER_FIELD.test(key),
  );
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
