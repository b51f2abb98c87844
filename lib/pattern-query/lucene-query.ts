import type { QuerySource } from "../collect/log-store/query-source";
import type { Pattern } from "../mine/patterns/pattern";
import { isJsonObject, parseJson } from "../parse/exports/json-value";
import type { QueryField } from "../sources/log-store/log-store";
import { type FieldCondition, listEmitterConditions } from "./emitter-filter";
import { type PhraseMatcher, type QueryText, buildLineFilter, listFirstLines } from "./line-filter";

/** Builds a query string, the syntax of `--query` and of the search bar of OpenSearch Dashboards and Kibana. */
export function buildLuceneQuery(pattern: Pattern, neighbours: Pattern[], source: QuerySource): QueryText {
  const isParsed = source.hasParsedLines && listFirstLines(pattern).some((line) => line.startsWith("{"));
  // A dynamic mapping indexes the words of every string. Otherwise, a field may match only its whole value.
  const isDynamic = source.fields.namespace.some(({ name }) => name.endsWith(".keyword"));
  const containsValue: PhraseMatcher = (line, phrase) =>
    listStrings(parseJson(line)).some((value) =>
      isDynamic ? containsWords(value, phrase) : value === phrase,
    );
  const containsText: PhraseMatcher = (line, phrase) =>
    source.fields.text.some(({ kind }) => kind === "keyword")
      ? line.includes(phrase)
      : containsWords(line, phrase);
  const { phrases, excludedPhrases, overlapCount } = buildLineFilter(
    pattern,
    neighbours,
    isParsed ? containsValue : containsText,
  );
  const formatPhrase = (phrase: string): string =>
    isParsed || source.fields.text.length === 0
      ? quotePhrase(phrase)
      : joinAlternatives(source.fields.text.map((field) => formatTextClause(field, phrase)));
  const clauses = [
    ...(source.query ? [`(${source.query})`] : []),
    ...listEmitterConditions(pattern, source).map(formatCondition),
    ...phrases.map(formatPhrase),
    ...excludedPhrases.map((phrase) => `NOT ${formatPhrase(phrase)}`),
  ];
  return { text: clauses.join("\n  AND ") || "*", overlapCount };
}

/** Approximates the standard analyser, which ignores case, and punctuation except inside a word or number. */
function containsWords(text: string, phrase: string): boolean {
  const normalize = (value: string): string =>
    ` ${
      value
        .toLowerCase()
        .match(/(?:[\p{L}\p{N}\p{M}_]|(?<=\p{L})[.:'](?=\p{L})|(?<=\d)[.,;'](?=\d))+/gu)
        ?.join(" ") ?? ""
    } `;
  return normalize(text).includes(normalize(phrase));
}

function listStrings(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return Array.isArray(value) || isJsonObject(value) ? Object.values(value).flatMap(listStrings) : [];
}

function formatTextClause({ name, kind }: QueryField, phrase: string): string {
  return `${escapeTerm(name)}:${kind === "text" ? quotePhrase(phrase) : `*${escapeTerm(phrase)}*`}`;
}

function formatCondition({ fields, values, isPrefix }: FieldCondition): string {
  const formatValues = (kind: QueryField["kind"]): string =>
    isPrefix && kind !== "text" ? `${escapeTerm(values[0]!)}*` : joinAlternatives(values.map(quotePhrase));
  return joinAlternatives(fields.map(({ name, kind }) => `${escapeTerm(name)}:${formatValues(kind)}`));
}

function joinAlternatives(clauses: string[]): string {
  return clauses.length === 1 ? clauses[0]! : `(${clauses.join(" OR ")})`;
}

function quotePhrase(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}

function escapeTerm(text: string): string {
  return text.replace(/[-+=&|!(){}[\]^"~*?:\\/<>\s]/g, "\\$&");
}
