import { type RequestStream, getObjectKey } from "../../mine/api-load/api-usage";
import {
  type StreamGroup,
  findCompetingWriters,
  isResourceOfKind,
  isStatusWrite,
} from "../behaviour/api-writes";
import type { AnnotatedPattern } from "../model/annotated-pattern";
import type { Rule } from "../model/rule";
import type { RuleContext } from "../model/rule-context";
import {
  type StreamExplanation,
  buildStreamDiagnosis,
  buildWrittenObjectCommand,
  createWriteMessageFinder,
  isPlatformClient,
  listStreams,
} from "../text/api-diagnosis";
import { describeStreamRate, formatCaller, formatStreamTarget } from "../text/api-phrases";
import { formatCode, formatList } from "../text/phrases";

/** At this rate each write answers the other, since resync timers are slower. */
const MIN_FIGHT_WRITES_PER_MINUTE = 6;

export const apiCompetingWriters: Rule = {
  id: "api-competing-writers",
  documentation: {
    summary: "Two clients keep writing one object in turn.",
    evidence:
      "An audit log in which each client repeats its write to one object, and follows the other's at least 10 times. The `scale` subresource counts as the object.",
    lookAlikes:
      "One client writes the spec and another the status. A successor takes over an object. A fight that is also logged is a `controller-fight`.",
    verdict:
      "`fix` while both write 6 times a minute or more; `review` if slower, for a status, or within the platform",
  },
  severity: 4,
  remedy: "cluster",
  inspectCluster(context) {
    const listWriteMessages = createWriteMessageFinder(context);
    return findCompetingWriters(listStreams(context)).map((writers) => ({
      ...buildStreamDiagnosis(writers, explainWriters(writers, context), context),
      groupKey: getObjectKey(writers[0]),
      relatedPatterns: [...listWriteMessages(writers[0]), ...listScalingEvents(writers[0], context)],
    }));
  },
};

function listScalingEvents(
  { resource, namespace, name }: RequestStream,
  context: RuleContext,
): AnnotatedPattern[] {
  if (!isResourceOfKind(resource, "Deployment")) return [];
  return context
    .getPatterns({ namespace, workload: name })
    .filter(({ reason }) => reason === "ScalingReplicaSet");
}

function explainWriters(writers: StreamGroup, context: RuleContext): StreamExplanation {
  const names = writers.map((writer) => formatCaller(writer, context));
  const target = formatStreamTarget(writers[0]);
  const isFight =
    writers.every((writer) => writer.active && writer.perMinute >= MIN_FIGHT_WRITES_PER_MINUTE) &&
    !isStatusWrite(writers[0]) &&
    !writers.every((writer) => isPlatformClient(writer, context));
  return {
    verdict: isFight ? "fix" : "review",
    confidence: "medium",
    title: `${formatList(names)} write ${target} in turn`,
    cause: `${formatCode(target)} is written in turn by ${formatList(writers.map((writer, index) => `${names[index]} ${describeStreamRate(writer)}`))}. Usually each finds the other's change, and reverts it.`,
    fix: `Give each field one owner, or make both apply the same value. ${formatCode("managedFields")} shows which fields each one sets.`,
    commands: [buildWrittenObjectCommand(writers[0], context)],
  };
}
