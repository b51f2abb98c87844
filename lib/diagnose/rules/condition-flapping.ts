import { maxBy } from "../../core/arrays";
import { formatCount } from "../../core/format";
import { findAlternation } from "../behaviour/alternation";
import { countStateFlaps, findRecovery, getBadState, reportsTransition } from "../behaviour/state-flaps";
import type { AnnotatedPattern, PatternGroup } from "../model/annotated-pattern";
import { extractCapture } from "../model/extract-facts";
import type { Diagnosis, Rule } from "../model/rule";
import type { RuleContext } from "../model/rule-context";
import { formatCode, formatCodeList, formatList } from "../text/phrases";
import { describeMessage } from "../text/reports";

const MESSAGE_CHANGE = /(\w+) message changed from "(.*?)" to "(.*?)"(?:,\w+ |$)/s;
const NODE_STATE =
  /^Node(?:Not)?(Ready|Schedulable)$|^NodeHas(?:No|Sufficient|Insufficient)?(Disk|Memory|PID)(?:Pressure)?$/;
const BAD_NODE_STATE = /^Node(?:Not|HasInsufficient|Has(?:Disk|Memory|PID)Pressure)/;
const MIN_FLAP_COUNT = 5;
/** Higher than `MIN_FLAP_COUNT`, because every rollout toggles Progressing once in each direction. */
const MIN_PROGRESSING_FLAP_COUNT = 25;

export const conditionFlapping: Rule = {
  id: "condition-flapping",
  documentation: {
    summary: "One condition of one object keeps reversing.",
    evidence:
      "At least five changes of state in each direction, or a bad state and a recovery that are reported equally often; the same change of message repeatedly, as when its parts come in random order; two equally frequent messages that swap two values, in any language, or differ only in a state or leader; or a node that keeps entering a bad state.",
    lookAlikes:
      "An upgrade moves Progressing once each way. A kubelet restart emits one batch of node events.",
    verdict: "`fix`; `review` when no message names both states",
  },
  severity: 4,
  remedy: "cluster",
  transient: true,
  minCount: MIN_FLAP_COUNT,
  getGroupKey(annotated, context) {
    if (NODE_STATE.test(annotated.reason)) return `nodes ${annotated.subjectKey}`;
    if (reportsTransition(annotated) || repeatsMessageChange(annotated)) return annotated.subjectKey;
    if (annotated.count < MIN_FLAP_COUNT) return undefined;
    const candidates = context.getPatterns(annotated.subject);
    if (findRecovery(annotated, candidates)) return `${annotated.subjectKey} pair`;
    return findAlternation(annotated, candidates) && `${annotated.subjectKey} alternation`;
  },
  explainGroup(annotatedPatterns, context) {
    return NODE_STATE.test(annotatedPatterns[0].reason)
      ? explainNodes(annotatedPatterns, context)
      : (explainCondition(annotatedPatterns, context) ?? explainAlternation(annotatedPatterns, context));
  },
};

/** True if one message change repeats, which implies that it was reverted in between. */
function repeatsMessageChange(annotated: AnnotatedPattern): boolean {
  return (
    annotated.count * annotated.getTopMessageShare(1) >= 4 * MIN_FLAP_COUNT &&
    MESSAGE_CHANGE.test(annotated.maskedText) &&
    annotated.isSustained
  );
}

function explainCondition(annotatedPatterns: PatternGroup, context: RuleContext): Diagnosis | undefined {
  const operator = extractCapture(annotatedPatterns[0].text, /\b(clusteroperator\/[a-z][\w-]*)/);
  const subject = operator ?? annotatedPatterns[0].subject.workload;
  const recovery = findRecovery(annotatedPatterns[0], context.getPatterns(annotatedPatterns[0].subject));
  const flaps = [
    ...countStateFlaps(annotatedPatterns),
    ...(recovery
      ? [
          {
            label: getBadState(annotatedPatterns[0]),
            count: Math.min(recovery.count, annotatedPatterns[0].count),
          },
        ]
      : []),
  ];
  const mostFrequent = maxBy(
    flaps.filter(
      ({ label, count }) => count >= (label === "Progressing" ? MIN_PROGRESSING_FLAP_COUNT : MIN_FLAP_COUNT),
    ),
    ({ count }) => count,
  );
  const messageChange = annotatedPatterns.find(repeatsMessageChange);
  const type = mostFrequent?.label ?? (messageChange && extractCapture(messageChange.text, MESSAGE_CHANGE));
  if (!type) return undefined;
  return {
    verdict: "fix",
    confidence: "high",
    remedy: mostFrequent ? "cluster" : "code",
    title: `${subject} keeps flapping: ${type}`,
    cause: mostFrequent
      ? `${formatCode(type)} of ${formatCode(subject)} reversed ${formatCount(mostFrequent.count)} times. Either what it checks fails intermittently, or two code paths set it in turn.`
      : `The message of ${formatCode(type)} of ${formatCode(subject)} changes back and forth while its status stays the same, as when its parts are joined in map order.`,
    fix: mostFrequent
      ? "Read the messages of the bad state and repair what they name. Whatever reports it should compute the state once in each sync, and wait before reporting a brief failure."
      : "In the operator, sort the parts of the message and compute it once in each sync.",
    relatedPatterns: recovery
      ? context
          .getPatterns(recovery.subject)
          .filter(({ emitterKey, count }) => emitterKey === recovery.emitterKey && count === recovery.count)
      : [],
    commands: operator
      ? [{ purpose: "Read its conditions", command: context.formatCommand("describe", operator) }]
      : [],
  };
}

function explainAlternation([primary]: PatternGroup, context: RuleContext): Diagnosis | undefined {
  const alternation = findAlternation(primary, context.getPatterns(primary.subject));
  if (!alternation) return undefined;
  const { states, count, isTransition, counterpart } = alternation;
  return {
    verdict: isTransition ? "fix" : "review",
    confidence: isTransition ? "high" : "medium",
    title: `${primary.subject.workload} keeps flapping between ${formatList(states)}`,
    cause: `${describeMessage(primary)} It alternates between ${formatCodeList(states)}, ${formatCount(count)} times each, so the state never settles.`,
    fix: "Find what decides between the two, such as a health check or an election that fails intermittently, or a second instance that disagrees with the first.",
    relatedPatterns: [counterpart],
  };
}

/** A node records a bad state only on a transition, so each repetition implies the good state in between. */
function explainNodes(annotatedPatterns: PatternGroup, context: RuleContext): Diagnosis | undefined {
  const reports = annotatedPatterns
    .filter(({ reason }) => BAD_NODE_STATE.test(reason))
    .flatMap(({ pattern, reason }) =>
      pattern.instances.map(({ name, node, count }) => ({ name: node || name, count, reason })),
    );
  const mostFrequent = maxBy(reports, ({ count }) => count);
  if (!mostFrequent || mostFrequent.count < MIN_FLAP_COUNT) return undefined;
  const state = extractCapture(mostFrequent.reason, NODE_STATE)!;
  const isPressure = /Disk|Memory|PID/.test(state);
  return {
    verdict: "fix",
    confidence: "high",
    title: `Node ${mostFrequent.name} keeps changing its ${state} state`,
    cause: `${formatCode(mostFrequent.name)} reported ${formatCode(mostFrequent.reason)} ${formatCount(mostFrequent.count)} times, so it keeps leaving that state and entering it again. Pods on it lose traffic or are evicted each time.`,
    fix: isPressure
      ? `Free ${state.toLowerCase()} on the node, or move work off it: it oscillates around its eviction threshold.`
      : `Check the kubelet's and the runtime's logs, and the node's link to the API server. Keep ${formatCode("--node-monitor-grace-period")} at several times the 10 s at which nodes renew their lease.`,
    commands: [
      {
        purpose: "Read its conditions",
        command: context.formatCommand("describe", `node/${mostFrequent.name}`),
      },
    ],
  };
}
