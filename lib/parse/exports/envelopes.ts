import { type JsonObject, getNestedValue, isJsonObject } from "./json-value";
import { convertOtlpRecord } from "./otlp";

/** In a path, matches each item of an array. */
export const EACH_ITEM = "*";

/** The structure that a store puts around the records of a JSON export. */
export interface Envelope {
  /** The keys from a top-level object to each record. */
  path: string[];
  /** The key of the labels that records share, in the item of the first array in `path`. */
  labelsKey?: string;
  /** Converts an item to a document that `EXPORT_FORMATS` describes. Returns undefined for an invalid item. */
  convertItem(item: unknown, labels: unknown): JsonObject | undefined;
}

export function createPlainEnvelope(path: string[]): Envelope {
  return { path, convertItem: (item) => (isJsonObject(item) ? item : undefined) };
}

function createOtlpEnvelope(scopeKey: string): Envelope {
  return {
    path: ["resourceLogs", EACH_ITEM, scopeKey, EACH_ITEM, "logRecords", EACH_ITEM],
    labelsKey: "resource",
    convertItem: (item, resource) => (isJsonObject(item) ? convertOtlpRecord(item, resource) : undefined),
  };
}

function createLokiEnvelope(...streamsPath: string[]): Envelope {
  return {
    path: [...streamsPath, EACH_ITEM, "values", EACH_ITEM],
    labelsKey: "stream",
    convertItem(item, stream) {
      // The result of a metric query has `metric` in place of `stream`.
      if (!Array.isArray(item) || !isJsonObject(stream)) return undefined;
      const [timestamp, line, metadata] = item as unknown[];
      // A response nests structured metadata in this key, and a push request does not.
      const extraLabels = getNestedValue(metadata, "structuredMetadata") ?? metadata;
      return { labels: isJsonObject(extraLabels) ? { ...extraLabels, ...stream } : stream, line, timestamp };
    },
  };
}

export const KNOWN_ENVELOPES: Envelope[] = [
  createPlainEnvelope(["hits", "hits", EACH_ITEM]),
  createLokiEnvelope("data", "result"),
  createLokiEnvelope("streams"),
  createOtlpEnvelope("scopeLogs"),
  // The name before OTLP 0.15
  createOtlpEnvelope("instrumentationLibraryLogs"),
];

/**
 * Calls `onItem` with each record in `value`, which is at index `depth` of the envelope's path. `labels` is the value
 * of `labelsKey`, if `value` is below it.
 */
export function visitEnvelope(
  envelope: Envelope,
  value: unknown,
  onItem: (document: JsonObject | undefined) => void,
  depth = 0,
  labels?: unknown,
): void {
  const { path, labelsKey } = envelope;
  if (depth === path.length) return onItem(envelope.convertItem(value, labels));
  if (path[depth] === EACH_ITEM) {
    if (Array.isArray(value))
      for (const item of value) visitEnvelope(envelope, item, onItem, depth + 1, labels);
  } else if (isJsonObject(value)) {
    const hasLabels = labelsKey !== undefined && depth === getLabelsDepth(envelope);
    visitEnvelope(envelope, value[path[depth]!], onItem, depth + 1, hasLabels ? value[labelsKey] : labels);
  }
}

/** True if `root` has the envelope's first array, and that is empty or an item has the next key. */
export function matchesEnvelope({ path }: Envelope, root: JsonObject): boolean {
  const arrayDepth = path.indexOf(EACH_ITEM);
  const items = getNestedValue(root, ...path.slice(0, arrayDepth));
  const nextKey = path[arrayDepth + 1];
  return (
    Array.isArray(items) &&
    (!nextKey || items.length === 0 || items.some((item) => getNestedValue(item, nextKey)))
  );
}

/** Returns the path index of the object that has `labelsKey`. */
export function getLabelsDepth({ path }: Envelope): number {
  return path.indexOf(EACH_ITEM) + 1;
}

/** Returns why a search `response` lacks matching records, or undefined if it reports no failure. */
export function describeSearchFailure(response: unknown): string | undefined {
  if (getNestedValue(response, "timed_out") === true) return "the search timed out, so hits are missing";
  const failedCount = getNestedValue(response, "_shards", "failed");
  return typeof failedCount === "number" && failedCount > 0
    ? `the search failed on ${failedCount} of its shards, so hits are missing`
    : undefined;
}
