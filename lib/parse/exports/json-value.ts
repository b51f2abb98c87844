export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Returns undefined if `text` is not valid JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Returns the value at the nested `keys`, or undefined. */
export function getNestedValue(value: unknown, ...keys: string[]): unknown {
  for (const key of keys) value = isJsonObject(value) ? value[key] : undefined;
  return value;
}
