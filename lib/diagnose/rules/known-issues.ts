import * as z from "zod";
import { Expression, Link } from "../../core/config/expression";
import { parseYamlConfig } from "../../core/config/yaml-config";
import type { AnnotatedPattern } from "../model/annotated-pattern";
import { VERDICTS } from "../model/finding";
import type { Rule } from "../model/rule";
import { describeFrequency } from "../text/phrases";
import { reportsMissingClusterDns } from "./static-config-warning";

const KnownIssue = z.strictObject({
  title: z.string().min(1).optional(),
  match: z
    .strictObject({
      message: Expression.optional(),
      namespace: Expression.optional(),
      workload: Expression.optional(),
      container: Expression.optional(),
      reason: Expression.optional(),
    })
    .refine(({ message, reason }) => message ?? reason, "expected at least one of message and reason"),
  verdict: z.enum(VERDICTS),
  text: z.string().min(1),
  fix: z.string().min(1).optional(),
  link: Link.optional(),
});
type KnownIssue = z.output<typeof KnownIssue>;

export interface KnownIssues {
  faults: Rule[];
  harmless: Rule[];
}

/** Parses a known-issues file into rules. Each error names `file` and the line. */
export function parseKnownIssues(source: string, file: string): KnownIssues {
  const issues = parseYamlConfig(
    source,
    file,
    z.array(KnownIssue, "expected a list of known issues").default([]),
  );
  const createRules = (predicate: (issue: KnownIssue) => boolean): Rule[] =>
    issues.filter(predicate).map(createRule);
  return {
    faults: createRules(({ verdict }) => verdict !== "quiet"),
    harmless: createRules(({ verdict }) => verdict === "quiet"),
  };
}

function createRule(issue: KnownIssue): Rule {
  const { title, verdict, text, fix, link } = issue;
  const groupKey = JSON.stringify([
    verdict,
    Object.entries(issue.match).map(([field, expression]) => [field, expression.pattern()]),
  ]);
  return {
    id: "known-issue",
    documentation: { summary: text, evidence: "", lookAlikes: "", verdict },
    severity: verdict === "quiet" ? 2 : 4,
    remedy: "cluster",
    minCount: 1,
    getGroupKey: (annotated) => (matchesIssue(issue, annotated) ? groupKey : undefined),
    explainGroup: ([primary]) => ({
      verdict,
      isCorroborated: true,
      confidence: "high",
      title: title ?? `${primary.subject.workload} shows a known issue ${describeFrequency(primary)}`,
      cause: text,
      fix: fix ?? (link ? "Follow the link." : "See your list of known issues."),
      link,
    }),
  };
}

function matchesIssue({ match, verdict }: KnownIssue, annotated: AnnotatedPattern): boolean {
  if (verdict === "quiet" && reportsMissingClusterDns(annotated)) return false;
  const matchesFields = (["namespace", "workload", "container", "reason"] as const).every(
    (field) => match[field]?.matches(annotated.pattern[field] ?? "") ?? true,
  );
  const { message } = match;
  if (!matchesFields || !message) return matchesFields;
  const matchesMessage = ({ text }: { text: string }): boolean => message.matcher(text).find();
  // A `quiet` entry must match every stored message of the pattern.
  return verdict === "quiet"
    ? annotated.messages.every(matchesMessage)
    : annotated.messages.some(matchesMessage);
}
