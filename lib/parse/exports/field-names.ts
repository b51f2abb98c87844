import { redact } from "../secrets/redact";
import { MAX_FIELD_NAME_LENGTH } from "./field-mapping";
import { type JsonObject, isJsonObject } from "./json-value";
import { getHitSource } from "./record-mapper";

const MAX_FIELD_COUNT = 200;
const MAX_PRINTED_COUNT = 40;
const MAX_DEPTH = 5;

/** Returns the dotted names of the fields in `documents`, in order of first occurrence. */
export function listFieldNames(documents: JsonObject[]): string[] {
  const names = new Set<string>();
  const addNames = (object: JsonObject, prefix: string, depth: number): void => {
    for (const [key, value] of Object.entries(object)) {
      if (isJsonObject(value) && depth < MAX_DEPTH) addNames(value, `${prefix}${key}.`, depth + 1);
      else names.add(prefix + key);
    }
  };
  for (const document of documents) addNames(getHitSource(document) ?? document, "", 1);
  return [...names]
    .filter((name) => name !== "" && name.length <= MAX_FIELD_NAME_LENGTH)
    .slice(0, MAX_FIELD_COUNT)
    .map((name) => redact(name));
}

export function formatFieldNames(names: string[]): string {
  const omittedCount = names.length - MAX_PRINTED_COUNT;
  const list = names.slice(0, MAX_PRINTED_COUNT).join(", ");
  return omittedCount > 0 ? `${list} and ${omittedCount} more` : list;
}
