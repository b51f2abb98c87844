import * as z from "zod";
import { formatCount } from "../../core/format";
import { type JsonObject, isJsonObject, parseJson } from "../../parse/exports/json-value";
import type { ErrorParser } from "./client";

const BATCH_LIMIT = /size must be less than or equal to: \[(\d+)\]/;

export const ServerInfo = z.object({
  version: z.object({ number: z.string().regex(/^[\w.+-]{1,40}$/), distribution: z.string().optional() }),
});

/** The mapping types of each field, across indices. */
export const FieldCapabilities = z.object({
  fields: z.record(z.string(), z.record(z.string(), z.object({ searchable: z.boolean() }))),
});

/** A hit is checked only as far as paging needs, since a schema would copy every `_source`. */
export interface Hit extends JsonObject {
  _index: string;
  _id: string;
  sort: [time: number];
}

const Hit = z.custom<Hit>(
  (hit) =>
    isJsonObject(hit) &&
    typeof hit._index === "string" &&
    typeof hit._id === "string" &&
    Array.isArray(hit.sort) &&
    typeof hit.sort[0] === "number",
);

export const SearchResponse = z.object({
  _scroll_id: z.string().optional(),
  timed_out: z.boolean(),
  _shards: z.object({
    total: z.number(),
    successful: z.number(),
    failures: z.array(z.object({ reason: z.object({ type: z.string() }) })).optional(),
  }),
  /** Present in a cross-cluster search. */
  _clusters: z.object({ total: z.number(), successful: z.number() }).optional(),
  hits: z.object({
    // Elasticsearch 6 returns a number.
    total: z.union([z.number(), z.object({ value: z.number() }).transform(({ value }) => value)]),
    hits: z.array(Hit),
  }),
});
export type SearchResponse = z.output<typeof SearchResponse>;

/** Returns why `response` lacks matching documents. An unassigned shard is neither successful nor failed. */
export function describePartialResponse({
  timed_out,
  _shards,
  _clusters,
}: SearchResponse): string | undefined {
  if (timed_out) return "the search timed out on the server, so documents are missing";
  if (_shards.successful < _shards.total) {
    const type = _shards.failures?.[0]?.reason.type ?? "unavailable";
    return `${formatCount(_shards.total - _shards.successful)} of ${formatCount(_shards.total)} shards failed (${type}), so their documents are missing`;
  }
  return _clusters && _clusters.successful < _clusters.total
    ? `${_clusters.total - _clusters.successful} of ${_clusters.total} clusters were skipped or failed, so their documents are missing`
    : undefined;
}

const Cause = z.object({ type: z.string().regex(/^\w+$/), reason: z.string().nullish() });
const ErrorResponse = z.object({ status: z.number(), error: Cause.extend({ root_cause: z.array(Cause) }) });

export const parseOpenSearchError: ErrorParser = (body) => {
  const { status, error } = ErrorResponse.safeParse(parseJson(body)).data ?? {};
  // The reason of a 401 can quote part of the credentials.
  if (!error || status === 401) return undefined;
  const { type, reason } = error.root_cause[0] ?? error;
  const description = reason ? `${type}: ${reason}` : type;
  const maximum = BATCH_LIMIT.exec(description)?.[1];
  return maximum ? { description, limit: "page-size", maximum: Number(maximum) } : { description };
};
