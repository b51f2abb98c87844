import type { QuerySource } from "../collect/log-store/query-source";
import type { Pattern } from "../mine/patterns/pattern";
import { usesLogql } from "../sources/log-store/products";
import type { QueryText } from "./line-filter";
import { buildLogqlQuery } from "./logql-query";
import { buildLuceneQuery } from "./lucene-query";

type ContainerRef = Pick<Pattern, "namespace" | "workload" | "container">;

export function isSameContainer(a: ContainerRef, b: ContainerRef): boolean {
  return a.namespace === b.namespace && a.workload === b.workload && a.container === b.container;
}

/** Builds the query that finds the lines of `pattern` in `source`. `patterns` must include those of its container. */
export function buildPatternQuery(pattern: Pattern, patterns: Pattern[], source: QuerySource): QueryText {
  const neighbours = patterns.filter((other) => other.id !== pattern.id && isSameContainer(other, pattern));
  return (usesLogql(source.product) ? buildLogqlQuery : buildLuceneQuery)(pattern, neighbours, source);
}
