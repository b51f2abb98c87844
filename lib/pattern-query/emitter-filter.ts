import { EMITTER_FIELDS, type QuerySource } from "../collect/log-store/query-source";
import type { Pattern } from "../mine/patterns/pattern";
import { REDACTED } from "../parse/secrets/redact";
import type { QueryField } from "../sources/log-store/log-store";

/** Above this count, the pods are matched by their common prefix. */
const MAX_LISTED_PODS = 10;

/** Matches if any of `fields` has any of `values`. */
export interface FieldCondition {
  fields: QueryField[];
  values: string[];
  /** True if the only value is a prefix. */
  isPrefix: boolean;
}

/** Omits a name that the store has in no field, such as one that was inferred from a path. */
export function listEmitterConditions(pattern: Pattern, source: QuerySource): FieldCondition[] {
  if (pattern.workloadKind === "Unit") return [];
  const pods = pattern.instances.map(({ name }) => name).sort();
  const isPrefix = pods.length > MAX_LISTED_PODS;
  const valuesByField = {
    namespace: [pattern.namespace],
    pod: isPrefix ? [findCommonPrefix(pods[0]!, pods.at(-1)!)] : pods,
    container: [pattern.container ?? ""],
  };
  return EMITTER_FIELDS.map((field) => ({
    fields: source.fields[field],
    values: valuesByField[field],
    isPrefix: isPrefix && field === "pod",
  })).filter(
    ({ fields, values }) => fields.length > 0 && values.every((value) => value && !value.includes(REDACTED)),
  );
}

/** The prefix ends with a dash, so that it consists of whole words. */
function findCommonPrefix(first: string, last: string): string {
  let length = 0;
  while (length < first.length && first[length] === last[length]) length++;
  return first.slice(0, first.slice(0, length).lastIndexOf("-") + 1);
}
