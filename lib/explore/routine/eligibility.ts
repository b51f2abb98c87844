import type { Finding } from "../../diagnose/model/finding";
import type { Rule } from "../../diagnose/model/rule";
import { listRules } from "../../diagnose/rules/registry";
import { isOverflowPattern } from "../../mine/model/raw-template";
import type { PatternListItem } from "../pattern-list-item";
import type { TriageByPatternId } from "../triage";

/** The rule of a pattern that is part of no finding until it is marked. */
export const MARKED_ROUTINE: Rule = {
  id: "marked-routine",
  documentation: {
    summary: "The user marked it as routine.",
    evidence: "",
    lookAlikes: "",
    verdict: "`quiet`",
  },
  severity: 1,
  remedy: "cluster",
};

/** A mark has the precedence of a `quiet` known issue: it overrides the rules that the registry lists after those. */
const ORDERED_RULES = listRules({ faults: [], harmless: [MARKED_ROUTINE] });
const OVERRIDABLE_RULE_IDS = new Set(
  ORDERED_RULES.slice(ORDERED_RULES.indexOf(MARKED_ROUTINE)).map(({ id }) => id),
);

/** True unless `finding` is a fault. A fault keeps its verdict even where a rollout lowered that to `review`. */
export function isOverridable({ verdict, rule }: Finding): boolean {
  return verdict === "quiet" || (verdict === "review" && OVERRIDABLE_RULE_IDS.has(rule));
}

/** Returns why a mark cannot make `pattern` quiet, or undefined if it can. `finding` is the pattern's finding. */
export function getMarkRejectionReason(
  pattern: Pick<PatternListItem, "id" | "template">,
  finding: Finding | undefined,
): string | undefined {
  if (finding && !isOverridable(finding))
    return `Pattern ${pattern.id} is part of a fault that rule ${finding.rule} recognises: ${finding.title}.`;
  if (isOverflowPattern(pattern))
    return `Pattern ${pattern.id} counts unrelated messages that were too varied to group.`;
  return undefined;
}

/** Which action the dashboard offers: adding marks, or removing them. */
export type RoutineState = "markable" | "marked";

/** The state of `patternIds`, which are all or some of the patterns of `finding`. Undefined if a mark has no effect. */
export function getRoutineState(
  marks: TriageByPatternId["routineMarks"],
  patternIds: string[],
  finding: Finding | undefined,
): RoutineState | undefined {
  if (patternIds.length === 0 || (finding && !isOverridable(finding))) return undefined;
  if (patternIds.every((id) => marks.has(id))) return "marked";
  return finding?.verdict === "quiet" ? undefined : "markable";
}
