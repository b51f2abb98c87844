import { type JsonObject, getNestedValue, isJsonObject } from "./json-value";

/** Each has four severity numbers, starting at 1. */
const SEVERITY_NAMES = ["trace", "debug", "info", "warn", "error", "fatal"];
const MAX_DEPTH = 32;

/** All records of a batch share its resource, so its attributes are converted once. */
const resources = new WeakMap<JsonObject, JsonObject>();

/** Converts an OTLP `LogRecord` and its `Resource` to a document with plain JSON values. */
export function convertOtlpRecord(record: JsonObject, resource: unknown): JsonObject {
  return {
    timeUnixNano: record.timeUnixNano ?? 0,
    observedTimeUnixNano: record.observedTimeUnixNano,
    severityText: getSeverityName(record.severityNumber) ?? record.severityText,
    body: convertAnyValue(record.body, 0) ?? "",
    attributes: convertKeyValues(record.attributes, 0),
    resource: isJsonObject(resource) ? convertResource(resource) : undefined,
  };
}

function convertResource(resource: JsonObject): JsonObject {
  let converted = resources.get(resource);
  if (!converted)
    resources.set(resource, (converted = { attributes: convertKeyValues(resource.attributes, 0) }));
  return converted;
}

/** Older encoders write the name of the enum value, such as `SEVERITY_NUMBER_WARN2`. */
function getSeverityName(severity: unknown): string | undefined {
  if (typeof severity === "number") return SEVERITY_NAMES[Math.ceil(severity / 4) - 1];
  const name = typeof severity === "string" ? severity.toLowerCase() : undefined;
  return SEVERITY_NAMES.find((candidate) => name?.startsWith(`severity_number_${candidate}`));
}

function convertKeyValues(list: unknown, depth: number): JsonObject | undefined {
  if (!Array.isArray(list)) return undefined;
  return Object.fromEntries(
    list.filter(isJsonObject).map(({ key, value }) => [String(key), convertAnyValue(value, depth + 1)]),
  );
}

function convertAnyValue(value: unknown, depth: number): unknown {
  if (!isJsonObject(value) || depth > MAX_DEPTH) return undefined;
  if (value.stringValue !== undefined) return value.stringValue;
  if (value.kvlistValue) return convertKeyValues(getNestedValue(value.kvlistValue, "values"), depth) ?? {};
  if (value.arrayValue) {
    const items = getNestedValue(value.arrayValue, "values");
    return Array.isArray(items) ? items.map((item) => convertAnyValue(item, depth + 1)) : [];
  }
  if (typeof value.bytesValue === "string") return Buffer.from(value.bytesValue, "base64").toString();
  // A 64-bit integer is encoded as a string.
  if (value.intValue !== undefined)
    return Number.isSafeInteger(Number(value.intValue)) ? Number(value.intValue) : value.intValue;
  return value.doubleValue ?? value.boolValue;
}
