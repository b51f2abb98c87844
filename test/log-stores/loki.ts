import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { RE2JS } from "re2js";
import { groupBy, sumBy } from "../../lib/core/arrays";

type Labels = Record<string, string>;

export interface LokiStream {
  stream: Labels;
  values: [timestamp: string, line: string, metadata?: Labels][];
}

interface Entry {
  stream: Labels;
  metadata: Labels;
  timestamp: bigint;
  line: string;
}

const MAX_ENTRIES = 5000;
const MAX_QUERY_LENGTH = 721n * 3_600_000_000_000n;
const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const MATCHER = String.raw`(\w+) ?(=~|!~|!=|=) ?(${STRING})`;
const STAGE = new RegExp(
  String.raw`\s*(?:#.*|(\|=|!=|\|~|!~) (${STRING})|\| (${MATCHER}(?: or ${MATCHER})*))`,
  "y",
);

/**
 * Starts a mock that responds as Loki 3.7.2 did with multi-tenancy and the default query limits. If
 * `KUBEHUSH_TEST_LOKI` has the URL of a real Loki, that is used instead, which verifies the mock.
 */
export async function startLoki() {
  if (process.env.KUBEHUSH_TEST_LOKI) return { ...createLokiApi(process.env.KUBEHUSH_TEST_LOKI), close() {} };
  const entriesByTenant = new Map<string, Entry[]>();
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, "http://loki");
    const tenant = request.headers["x-scope-orgid"] as string | undefined;
    if (!tenant) return response.writeHead(401).end("no org id\n");
    const entries = entriesByTenant.get(tenant) ?? [];
    if (pathname === "/loki/api/v1/push") {
      entriesByTenant.set(tenant, entries.concat(listEntries(JSON.parse(await text(request)).streams)));
      return response.writeHead(204).end();
    }
    try {
      const body = handleQuery(
        pathname.replace("/loki/api/v1/", ""),
        Object.fromEntries(searchParams),
        entries,
      );
      response.writeHead(body ? 200 : 404).end(body ? JSON.stringify(body) : "404 page not found\n");
    } catch (error) {
      response.writeHead(400).end((error as Error).message);
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    ...createLokiApi(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
    close: () => server.close().closeAllConnections(),
  };
}

export function createLokiApi(url: string) {
  return {
    url,
    async push(tenant: string, streams: LokiStream[]) {
      const response = await fetch(`${url}/loki/api/v1/push`, {
        method: "POST",
        headers: { "Content-Type": "application/json", "X-Scope-OrgID": tenant },
        body: JSON.stringify({ streams }),
      });
      if (!response.ok) throw new Error(await response.text());
    },
  };
}

function listEntries(streams: LokiStream[]): Entry[] {
  return streams.flatMap(({ stream, values }) =>
    values.map(([timestamp, line, metadata]) => ({
      stream: { service_name: stream.container ?? "unknown_service", ...stream },
      metadata: { detected_level: "unknown", ...metadata },
      timestamp: BigInt(timestamp),
      line,
    })),
  );
}

function handleQuery(endpoint: string, params: Labels, entries: Entry[]) {
  const selectRange = (start: bigint, end: bigint) => {
    if (end - start > MAX_QUERY_LENGTH)
      throw new Error("the query time range exceeds the limit (query length: 2000h0m0s, limit: 30d1h)");
    return entries.filter(({ timestamp }) => timestamp >= start && timestamp < end);
  };
  if (endpoint === "status/buildinfo") return { version: "3.7.2" };
  if (endpoint === "query") {
    const [, aggregation, query, rangeMs] = /^sum\((\w+)\((.*)\[(\d+)ms\]\)\)$/s.exec(params.query!)!;
    const end = BigInt(params.time!) + 1n;
    const matches = selectRange(end - BigInt(rangeMs!) * 1_000_000n, end).filter(parseQuery(query!));
    const sum = sumBy(matches, ({ line }) =>
      aggregation === "count_over_time" ? 1 : Buffer.byteLength(line),
    );
    const result = sum > 0 ? [{ metric: {}, value: [Number(end) / 1e9, String(sum)] }] : [];
    return { status: "success", data: { resultType: "vector", result } };
  }
  if (!["labels", "index/stats", "query_range"].includes(endpoint)) return undefined;
  const inRange = selectRange(BigInt(params.start!), BigInt(params.end!));
  // The index has no entry until an ingester flushes its chunks.
  if (endpoint === "index/stats") return { streams: 0, chunks: 0, bytes: 0, entries: 0 };
  if (endpoint === "labels") {
    const names = [...new Set(inRange.flatMap(({ stream }) => Object.keys(stream)))];
    return { status: "success", data: names.length > 0 ? names.sort() : undefined };
  }
  const limit = Number(params.limit);
  if (limit > MAX_ENTRIES)
    throw new Error(
      `max entries limit per query exceeded, limit > max_entries_limit_per_query (${limit} > ${MAX_ENTRIES})`,
    );
  const matches = inRange.filter(parseQuery(params.query!)).sort((a, b) => Number(a.timestamp - b.timestamp));
  const result = groupBy(matches.slice(0, limit), ({ stream }) => JSON.stringify(stream)).map((group) => ({
    stream: group[0].stream,
    values: group.map(({ timestamp, line, metadata }) => [
      String(timestamp),
      line,
      { structuredMetadata: metadata },
    ]),
  }));
  return { status: "success", data: { resultType: "streams", encodingFlags: ["categorize-labels"], result } };
}

/** Supports selectors, line filters and label filters. */
function parseQuery(query: string) {
  const selector = new RegExp(String.raw`^\{${MATCHER}(?:, ?${MATCHER})*\}`).exec(query)?.[0] ?? "";
  const predicates = parseMatchers(selector, ({ stream }) => stream);
  let offset = (STAGE.lastIndex = selector.length);
  for (let match; (match = STAGE.exec(query)); offset = STAGE.lastIndex) {
    const [, operator, operand, labelFilter] = match;
    if (labelFilter) {
      const alternatives = parseMatchers(labelFilter, ({ stream, metadata }) => ({ ...stream, ...metadata }));
      predicates.push((entry) => alternatives.some((matches) => matches(entry)));
    } else if (operator) {
      const value = JSON.parse(operand!);
      const regex = operator[1] === "~" && RE2JS.compile(value);
      predicates.push(
        ({ line }) => (regex ? regex.matcher(line).find() : line.includes(value)) === (operator[0] === "|"),
      );
    }
  }
  if (!selector || query.slice(offset).trim())
    throw new Error(`parse error at line 1, col ${offset + 1}: syntax error: unexpected IDENTIFIER`);
  return (entry: Entry) => predicates.every((matches) => matches(entry));
}

function parseMatchers(text: string, getLabels: (entry: Entry) => Labels) {
  return [...text.matchAll(new RegExp(MATCHER, "g"))].map(([, name, operator, operand]) => {
    const value = JSON.parse(operand!);
    const regex = operator![1] === "~" && RE2JS.compile(value);
    return (entry: Entry) => {
      const label = getLabels(entry)[name!] ?? "";
      return (regex ? regex.matches(label) : label === value) === (operator![0] === "=");
    };
  });
}
