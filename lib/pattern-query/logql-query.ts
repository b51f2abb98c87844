import type { QuerySource } from "../collect/log-store/query-source";
import { escapeLiteral } from "../drop/regex";
import type { Pattern } from "../mine/patterns/pattern";
import { quoteLogql, splitLogQuery } from "../sources/log-store/logql";
import { type FieldCondition, listEmitterConditions } from "./emitter-filter";
import { type QueryText, buildLineFilter } from "./line-filter";

export function buildLogqlQuery(pattern: Pattern, neighbours: Pattern[], source: QuerySource): QueryText {
  const { selector, pipeline } = splitLogQuery(source.query);
  const conditions = listEmitterConditions(pattern, source);
  // A selector reads fewer chunks than a filter, but a pipeline can change the labels, and a comment can hide a matcher.
  const isIndexed = ({ fields }: FieldCondition): boolean =>
    !pipeline && !selector.includes("#") && fields.length === 1 && fields[0]!.kind === "label";
  const matchers = conditions.filter(isIndexed).map(formatCondition);
  const { phrases, excludedPhrases, overlapCount } = buildLineFilter(pattern, neighbours, (line, phrase) =>
    line.includes(phrase),
  );
  const stages = [
    matchers.length > 0 ? `${selector.slice(0, -1).trimEnd()}, ${matchers.join(", ")}}` : selector,
    ...(pipeline ? [pipeline] : []),
    ...phrases.map((phrase) => `|= ${quoteLogql(phrase)}`),
    ...excludedPhrases.map((phrase) => `!= ${quoteLogql(phrase)}`),
    ...conditions
      .filter((condition) => !isIndexed(condition))
      .map((condition) => `| ${formatCondition(condition)}`),
  ];
  return { text: stages.join("\n  "), overlapCount };
}

function formatCondition({ fields, values, isPrefix }: FieldCondition): string {
  const regex = values.map(escapeLiteral).join("|") + (isPrefix ? ".*" : "");
  const comparison =
    values.length === 1 && !isPrefix ? `=${quoteLogql(values[0]!)}` : `=~${quoteLogql(regex)}`;
  return fields.map(({ name }) => name + comparison).join(" or ");
}
