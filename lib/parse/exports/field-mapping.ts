/** The parts of a log record that a user can map to the fields of an export. */
export const RECORD_FIELDS = ["text", "time", "namespace", "pod", "container", "node", "level"] as const;
export type RecordField = (typeof RECORD_FIELDS)[number];

/** Field names that take precedence over those in `EXPORT_FORMATS`. A dot separates the keys of nested objects. */
export type FieldMapping = Partial<Record<RecordField, string>>;

export const MAX_FIELD_NAME_LENGTH = 200;

/** Parses `text=body,time=meta.at`. Throws an `Error` that states the expected syntax. */
export function parseFieldMapping(text: string): FieldMapping {
  const mapping: FieldMapping = {};
  for (const pair of text.split(/,(?=\w+=)/)) {
    const field = RECORD_FIELDS.find((candidate) => pair.startsWith(`${candidate}=`));
    const name = field && pair.slice(field.length + 1);
    if (!name || name.length > MAX_FIELD_NAME_LENGTH)
      throw new Error(
        `Expected FIELD=NAME, where FIELD is one of ${RECORD_FIELDS.join(", ")}, and NAME has 1 to ${MAX_FIELD_NAME_LENGTH} characters.`,
      );
    mapping[field] = name;
  }
  return mapping;
}

/** The inverse of `parseFieldMapping`. */
export function formatFieldMapping(mapping: FieldMapping): string {
  return RECORD_FIELDS.flatMap((field) => (mapping[field] ? `${field}=${mapping[field]}` : [])).join(",");
}
