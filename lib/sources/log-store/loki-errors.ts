import type { ErrorParser, ExceededLimit } from "./client";

/**
 * Loki's errors are plain text, which any server could have sent. Only these are recognised, and a description quotes
 * nothing but the captured groups.
 */
const KNOWN_ERRORS: [pattern: RegExp, description: string, limit?: ExceededLimit["limit"]][] = [
  [/^no org id/, "This Loki is multi-tenant, and requires a tenant."],
  [/multiple org IDs present/, "This Loki does not allow a query of several tenants."],
  [
    /^parse error at line (\d+), col (\d+): (?:syntax error: (unexpected [\w$ ,{}()|=~!]{1,80}))?/,
    "The LogQL query is invalid at line $1, column $2. $3",
  ],
  [
    /queries require at least one regexp or equality matcher/,
    "The stream selector needs a matcher that does not match an empty value.",
  ],
  [/^parse error\b|error parsing regexp/, "The LogQL query is invalid."],
  [
    /stream selector is missing required matchers \[([\w, ]{1,200})\]/,
    "The stream selector must have matchers for these labels: $1.",
  ],
  [/stream selector has less label matchers than required/, "The stream selector needs more matchers."],
  [/query blocked by policy|querying is disabled/, "A policy of the server blocks the query."],
  [/this data is no longer available/, "The time range is older than max_query_lookback."],
  [
    /max entries limit per query exceeded.*\(\d+ > (?<maximum>\d+)\)/,
    "The page size exceeds max_entries_limit_per_query, which is $1.",
    "page-size",
  ],
  [
    /message larger than max|response larger than the max/,
    "A page exceeds the gRPC message size.",
    "page-size",
  ],
  [/query time range exceeds the limit/, "The time range exceeds max_query_length.", "time-range"],
  [
    /query would read too many bytes|too large to execute on a single querier|hit the max number of chunks/,
    "The query exceeds a limit on the data that it may read. Narrow the stream selector.",
    "time-range",
  ],
  [/request timed out, decrease the duration/i, "The query exceeded query_timeout.", "time-range"],
];

export const parseLokiError: ErrorParser = (body) => {
  const head = body.slice(0, 1000);
  for (const [pattern, template, limit] of KNOWN_ERRORS) {
    const match = pattern.exec(head);
    if (!match) continue;
    const description = template
      .replace(/\$(\d)/g, (_, group: string) => match[Number(group)] ?? "")
      .trimEnd();
    const maximum = match.groups && Number(match.groups.maximum);
    return limit ? { description, limit, maximum } : { description };
  }
  return undefined;
};
