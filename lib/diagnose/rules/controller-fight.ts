import { groupBy, listUnique } from "../../core/arrays";
import { formatCount, formatPlural } from "../../core/format";
import { type WriteContention, findWriteContentions } from "../behaviour/competing-writers";
import {
  formatTarget,
  isRewritten,
  listChangedFields,
  mergeWritesByTarget,
  parseWrites,
} from "../behaviour/writes";
import { hasDebugLevel } from "../evidence/routine-evidence";
import type { AnnotatedPattern, PatternGroup } from "../model/annotated-pattern";
import { extractCapture } from "../model/extract-facts";
import type { Diagnosis, KeyedDiagnosis, Rule } from "../model/rule";
import type { RuleContext } from "../model/rule-context";
import { describeApiWrites, describeRivalWriters } from "../text/api-phrases";
import { buildManagedFieldsCommand } from "../text/commands";
import { describeFrequency, formatCode, formatCodeList, formatList } from "../text/phrases";

/** Fields that a second controller commonly owns. */
const COMMON_FIELD_OWNERS: [field: RegExp, owner: string][] = [
  [/caBundle/i, "a CA injector, such as cert-manager's cainjector or the service CA"],
  [/\breplicas$/i, "a HorizontalPodAutoscaler"],
  [/namespaceSelector/i, "an admission enforcer, as on AKS"],
];
const VALUE = String.raw`(\[.*?\](?= |$)|"[^"]*"|[^\s,]+)`;
const OLD_VALUE = new RegExp(
  String.raw`\b(?:current|old|previous|actual|existing)(?:_?[A-Za-z]+)?"?[=:] ?${VALUE}`,
);
const NEW_VALUE = new RegExp(String.raw`\b(?:new|desired|expected|wanted)(?:_?[A-Za-z]+)?"?[=:] ?${VALUE}`);
const FROM_TO = /\bfrom ("[^"]+"|\d+|\[.*?\]) to ("[^"]+"|\d+|\[.*?\])/;
const CHANGE = /\b(?:updat|chang|scal|sett|revert|restor|overwrit)(?:ed|ing)\b/i;
const REVERT_KEYWORD =
  /\b(?:revert(?:ed|ing)|restoring|overwriting|resetting|self-?heal\w*|(?:modified|changed) (?:externally|outside|by (?:another|someone))|drift (?:detected|corrected)|correct(?:ed|ing) (?:\w+ )?drift)\b/i;
const SCALED = /Scaled (up|down) replica set ([\w.-]+)/;
const MIN_REVERT_COUNT = 10;
/** Real autoscaling waits five minutes before it scales down. */
const MAX_SECONDS_BETWEEN_SCALINGS = 240;

export const controllerFight: Rule = {
  id: "controller-fight",
  documentation: {
    summary: "Two controllers each keep undoing the other's write to one field.",
    evidence:
      "Two workloads that keep writing one object during the same time; one ReplicaSet scaled up and down in turn; an autoscaler that sets the same size repeatedly; a line that changes the same old value to the same new one, or keeps reverting something; two alternating patches; or rewrites of a field that another controller commonly owns.",
    lookAlikes:
      "Autoscaling (minutes apart), a rolling update (different ReplicaSets), and an old value that is empty or only in another order, which is a no-op loop.",
    verdict: "`fix`; `review` when only the message text suggests it",
  },
  severity: 4,
  remedy: "manifest",
  getGroupKey(annotated, context) {
    if (isScalingFight(annotated, context)) return `${annotated.subjectKey} replicas`;
    if (!annotated.isSustained) return undefined;
    if (isRewritten(annotated) && listContestedFields(annotated).length > 0)
      return `${annotated.subjectKey} fields`;
    const isFrequent = annotated.count * annotated.getTopMessageShare(1) >= 2 * MIN_REVERT_COUNT;
    return isFrequent && (parseRepeatedChange(annotated) ?? reportsRevert(annotated))
      ? `${annotated.emitterKey} values`
      : undefined;
  },
  explainGroup(annotatedPatterns, context) {
    if (isScalingFight(annotatedPatterns[0], context)) return explainScaling(annotatedPatterns, context);
    return listContestedFields(annotatedPatterns[0]).length > 0
      ? explainFields(annotatedPatterns, context)
      : explainRevert(annotatedPatterns[0]);
  },
  inspectCluster: (context) =>
    findWriteContentions(context.annotatedPatterns).map((contention) =>
      explainContention(contention, context),
    ),
};

function isScalingFight(annotated: AnnotatedPattern, context: RuleContext): boolean {
  if (annotated.reason !== "SuccessfulRescale" && annotated.reason !== "ScalingReplicaSet") return false;
  if (!annotated.isSustained || annotated.secondsPerSubject > MAX_SECONDS_BETWEEN_SCALINGS) return false;
  if (annotated.reason === "SuccessfulRescale") {
    const rescalePatterns = context
      .getPatterns(annotated.subject)
      .filter(({ reason }) => reason === annotated.reason);
    const isOneSize =
      rescalePatterns.length === 1 && annotated.pattern.slots.every(({ values }) => values.length === 1);
    return isOneSize || /Spec\.M(?:in|ax)Replicas/.test(annotated.maskedText);
  }
  const [, direction, replicaSet] = SCALED.exec(annotated.text) ?? [];
  return context.getPatterns(annotated.subject).some(({ messages }) =>
    messages.some(({ text, count }) => {
      const [, otherDirection, otherReplicaSet] = SCALED.exec(text) ?? [];
      return (
        otherReplicaSet !== undefined &&
        otherReplicaSet === replicaSet &&
        otherDirection !== direction &&
        count >= MIN_REVERT_COUNT
      );
    }),
  );
}

/** Fields that are in `COMMON_FIELD_OWNERS`, or that patches to one object alternate between two values. */
function listContestedFields(annotated: AnnotatedPattern): string[] {
  const writes = parseWrites(annotated).filter(({ count }) => count >= MIN_REVERT_COUNT);
  const alternating = groupBy(
    writes,
    (write) => `${formatTarget(write)} ${listChangedFields(write.diff).join()}`,
  )
    .filter((group) => listUnique(group.map(({ diff }) => diff)).length === 2)
    .flatMap(([{ diff }]) => listChangedFields(diff));
  return listUnique([
    ...writes.flatMap(({ diff }) => listChangedFields(diff)).filter(findCommonOwner),
    ...alternating,
  ]);
}

function findCommonOwner(field: string): string | undefined {
  return COMMON_FIELD_OWNERS.find(([regex]) => regex.test(field))?.[1];
}

function parseRepeatedChange(annotated: AnnotatedPattern): { from: string; to: string } | undefined {
  if (annotated.isFailure || !CHANGE.test(annotated.maskedTemplate) || annotated.getTopMessageShare(2) < 0.9)
    return undefined;
  // A counter goes "from 4 to 5" only once. A conflict repeats the same values.
  if (annotated.pattern.slots.some(({ kind, values }) => kind === "number" && values.length > 2))
    return undefined;
  const [, from = extractCapture(annotated.text, OLD_VALUE), to = extractCapture(annotated.text, NEW_VALUE)] =
    FROM_TO.exec(annotated.text) ?? [];
  const normalizeItems = (value: string): string => (value.match(/[\w.-]+/g) ?? []).sort().join();
  if (
    !from ||
    !to ||
    /^(?:|null|nil)$/.test(normalizeItems(from)) ||
    normalizeItems(from) === normalizeItems(to)
  )
    return undefined;
  return { from, to };
}

/** True if the template reports a revert, for few objects and at a regular interval. */
function reportsRevert(annotated: AnnotatedPattern): boolean {
  const { template, level, regularity } = annotated.pattern;
  return (
    // At debug level, such verbs describe a program's own variables.
    level !== "error" &&
    !hasDebugLevel(annotated) &&
    REVERT_KEYWORD.test(template) &&
    !/cache|timer|counter|back.?off|connection/i.test(template) &&
    regularity >= 0.75 &&
    annotated.getTopMessageShare(4) >= 0.9
  );
}

function explainScaling([primary]: PatternGroup, context: RuleContext): Diagnosis {
  const { namespace, workload } = primary.subject;
  const target = { kind: "Deployment", group: "apps", namespace, name: workload };
  return {
    verdict: "fix",
    confidence: "high",
    title: `Two controllers fight over the replica count of ${workload}`,
    cause: `${formatCode("spec.replicas")} of ${workload} is set, reverted and set again, ${describeFrequency(primary)}. Usually an autoscaler sets one size while an operator or a GitOps tool applies another. Pods are started and killed on each change.${describeRivalWriters(target, context)}`,
    fix: `Give ${formatCode("spec.replicas")} one owner: remove it from the applied manifest, or tell the operator or GitOps tool to ignore it.`,
    evidence: describeApiWrites([target], primary.subject, context),
    commands: [buildManagedFieldsCommand(target, context)],
    relatedPatterns: context
      .getPatterns(primary.subject)
      .filter(({ reason }) => /^(?:Successful(?:Create|Delete|Rescale)|ScalingReplicaSet)$/.test(reason)),
  };
}

function explainFields(annotatedPatterns: PatternGroup, context: RuleContext): Diagnosis {
  const { subject } = annotatedPatterns[0];
  const targets = mergeWritesByTarget(annotatedPatterns).filter(({ count }) => count >= MIN_REVERT_COUNT);
  const names = targets.map(formatTarget);
  const fields = listUnique(annotatedPatterns.flatMap(listContestedFields));
  const otherOwner = fields.map(findCommonOwner).find(Boolean);
  return {
    verdict: "fix",
    confidence: "medium",
    title: `${subject.workload} fights over ${fields[0]} of ${names[0]}`,
    cause: `${subject.workload} set ${formatCodeList(fields)} of ${formatCodeList(names)} ${formatCount(targets[0]!.count)} times, and each time found it reverted. ${otherOwner ? `That field usually belongs to ${otherOwner}.` : "The patches set two values in turn."}${describeRivalWriters(targets[0]!, context)}`,
    fix: `Give ${formatCodeList(fields)} one owner: leave it out of the object that ${subject.workload} applies, or stop the other writer, which ${formatCode("managedFields")} names.`,
    evidence: describeApiWrites(targets, subject, context),
    commands: [buildManagedFieldsCommand(targets[0]!, context)],
    relatedPatterns: context
      .getPatterns(subject)
      .filter((annotated) => parseWrites(annotated).some((write) => names.includes(formatTarget(write)))),
  };
}

function explainContention({ key, target, writers }: WriteContention, context: RuleContext): KeyedDiagnosis {
  const names = writers.map(({ annotatedPatterns }) => annotatedPatterns[0].subject.workload);
  const writeCounts = writers.map(({ count }, index) => `${names[index]} ${formatPlural(count, "time")}`);
  return {
    groupKey: key,
    verdict: "fix",
    confidence: "high",
    workloadRef: writers[0]!.annotatedPatterns[0].subject,
    title: `${formatList(names)} fight over ${formatTarget(target)}`,
    cause: `${formatCode(formatTarget(target))} is written in turn by ${formatList(writeCounts)}. Each finds the other's change, and reverts it.`,
    fix: `Give the object one owner, or make both apply the same value. ${formatCode("managedFields")} shows which fields each one sets.`,
    evidence: describeApiWrites([target], writers[0]!.annotatedPatterns[0].subject, context),
    commands: [buildManagedFieldsCommand(target, context)],
    relatedPatterns: writers.flatMap(({ annotatedPatterns }) => annotatedPatterns),
  };
}

function explainRevert(primary: AnnotatedPattern): Diagnosis {
  const change = parseRepeatedChange(primary);
  const action = change
    ? `changes ${formatCode(change.from)} to ${formatCode(change.to)}`
    : `reverts a change, ${formatCode(primary.pattern.template)},`;
  const { workload } = primary.subject;
  return {
    verdict: change ? "fix" : "review",
    confidence: change ? "medium" : "low",
    title: `${workload} keeps changing a value that another writer reverts`,
    cause: `${workload} ${action} ${describeFrequency(primary)}. Its last write never persists, which means that a second controller keeps restoring the old value.`,
    fix: `Let one controller own the field. ${formatCode("managedFields")} of the object names the other writer, which is often a second copy of the same controller.`,
    evidence: [`The message: ${formatCode(primary.text)}`],
  };
}
