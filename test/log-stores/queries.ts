import { expect } from "vitest";
import { analyzeQuery } from "../../lib/analysis/analyze-query";
import { QueryReader } from "../../lib/collect/log-store/query-reader";
import { buildPatternQuery } from "../../lib/pattern-query/pattern-query";
import { LogStoreRequest } from "../../lib/sources/log-store/request";
import { GATEWAY_CA } from "./gateway";
import { RANGE } from "./records";

export function createReader(fields: object, signal = new AbortController().signal) {
  return new QueryReader(LogStoreRequest.parse({ ...RANGE, ca: GATEWAY_CA, ...fields }), signal);
}

/** Returns the text of each record, in the order in which it was read. */
export async function readLines(fields: object) {
  const reader = createReader(fields);
  const lines: string[] = [];
  for await (const chunk of reader.readChunks())
    for (const json of String(chunk).trimEnd().split("\n")) {
      const { line, _source } = JSON.parse(json);
      lines.push(line ?? _source.log);
    }
  return { lines, problems: reader.listProblems().map(({ reason }) => reason) };
}

export async function analyzeStore(fields: object) {
  return (await analyzeQuery(createReader(fields))).report;
}

/** Runs the query of each pattern, and expects exactly the pattern's line count. Returns the queries. */
export async function expectExactPatternQueries(fields: object) {
  const { patterns, querySource } = await analyzeStore(fields);
  const queries = patterns.map((pattern) => buildPatternQuery(pattern, patterns, querySource!));
  for (const [index, { text, overlapCount }] of queries.entries()) {
    const { volume } = await createReader({ ...fields, query: text }).preview();
    expect({ text, overlapCount, count: volume?.lineCount }).toEqual({
      text,
      overlapCount: 0,
      count: patterns[index]!.count,
    });
  }
  return queries.map(({ text }) => text);
}
