import { EXPORT_FORMATS, FALLBACK_FORMAT, LABEL_PREFIXES } from "../../parse/exports/export-formats";
import { FieldExtractor } from "../../parse/exports/field-extractor";
import type { FieldMapping } from "../../parse/exports/field-mapping";
import type { JsonObject } from "../../parse/exports/json-value";
import { RecordMapper, getHitSource } from "../../parse/exports/record-mapper";
import type { LogStore, QueryField } from "../../sources/log-store/log-store";
import { EMITTER_FIELDS, type QuerySource } from "./query-source";

type Field = keyof QuerySource["fields"];

/** Bounds the memory for documents whose keys are arbitrary. */
const MAX_LAYOUT_COUNT = 10_000;

/** Records which fields of a store's documents hold the names and the text, so that a query can match them again. */
export class FieldUsage {
  private readonly mapper: RecordMapper;
  private readonly layouts = new Set<string>();
  /** Contains undefined if a value was in no field, as in an envelope inside a Loki line. */
  private readonly names: Record<Field, Set<string | undefined>> = {
    namespace: new Set(),
    pod: new Set(),
    container: new Set(),
    text: new Set(),
  };
  private hasParsedLines = false;

  constructor(private readonly mapping: FieldMapping) {
    this.mapper = new RecordMapper("json", mapping);
  }

  /** Inspects only the first document with each set of keys. */
  addDocument(document: JsonObject): void {
    const source = getHitSource(document);
    const layout = Object.keys(source ?? document.labels ?? {}).join();
    if (this.layouts.has(layout) || this.layouts.size >= MAX_LAYOUT_COUNT) return;
    const record = this.mapper.mapDocument(document);
    if (!record?.text) return;
    this.layouts.add(layout);
    // Without both labels, the names come from the path of the log file.
    const usesPath = record.path !== "" && !(record.pod && record.container);
    for (const field of EMITTER_FIELDS) {
      if (!record[field]) continue;
      const name = this.findName(document, field, (value) => value === record[field]);
      this.names[field].add(usesPath && field === "pod" ? undefined : name);
    }
    const textName = this.findName(
      document,
      "text",
      (value) => typeof value === "string" && value.includes(record.text),
    );
    if (textName) this.names.text.add(textName);
    else this.hasParsedLines = true;
  }

  describeFields(store: LogStore): Pick<QuerySource, "fields" | "hasParsedLines"> {
    const describeField = (field: Field): QueryField[] => {
      const fields = [...this.names[field]].map(
        (name) => name && store.describeField(name, field !== "text"),
      );
      return fields.every((entry) => typeof entry === "object") ? fields : [];
    };
    return {
      fields: {
        namespace: describeField("namespace"),
        pod: describeField("pod"),
        container: describeField("container"),
        text: describeField("text"),
      },
      hasParsedLines: this.hasParsedLines,
    };
  }

  private findName(
    document: JsonObject,
    field: Field,
    isMatch: (value: unknown) => boolean,
  ): string | undefined {
    const mappedName = this.mapping[field]?.replace(/^_source\./, "");
    const candidates = [
      ...(mappedName ? ["", ...LABEL_PREFIXES].map((prefix) => prefix + mappedName) : []),
      ...[...EXPORT_FORMATS, FALLBACK_FORMAT].flatMap(({ fields }) => fields[field] ?? []),
    ];
    const extractor = new FieldExtractor(false);
    const indexes = candidates.map((name) => extractor.addName(name));
    const values = extractor.extractValues(getHitSource(document) ?? document);
    return candidates.find((_, index) => isMatch(values[indexes[index]!]));
  }
}
