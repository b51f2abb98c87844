import { reportsFailure } from "../../catalog/entry";
import { describeMeaning } from "../../catalog/explanation";
import { deduplicateBy } from "../../core/arrays";
import { formatPlural, joinSentences } from "../../core/format";
import type { AnnotatedPattern } from "../model/annotated-pattern";
import type { Diagnosis, Rule } from "../model/rule";
import type { RuleContext } from "../model/rule-context";
import type { Subject } from "../model/subject";
import {
  type ContainerInstance,
  FATAL_MESSAGE,
  findCrashingContainer,
  findExitCause,
  isCrashLooping,
  listContainerInstances,
  reportsRestartBackOff,
} from "../state/crashes";
import { formatPodArgument } from "../text/commands";
import { formatCode } from "../text/phrases";

/** Messages logged once at startup or shutdown. A single match can also be routine work. */
const STARTUP_MESSAGES = [
  /\b(?:starting|booting|launching)\b.*\b(?:server|manager|controller|operator|agent|daemon|service|\w*app\w*|worker|v?\d+\.\d)/i,
  /\bversion\b\W{1,3}v?\d+\.\d|\bv\d+\.\d+\.\d/i,
  /\b(?:listening|serving) (?:on|at)\b|\bwith port \d/i,
  /\b(?:load|read|us)(?:ing|ed)\b.{0,20}\bconfig/i,
  /\blog(?:ging)? level\b/i,
  /\binitiali[sz](?:ing|ed|ation)\b/i,
  /\bwith pid\b|\bgo1\.\d|JAVA_TOOL_OPTIONS|GOMAXPROCS/i,
  /\bsignal handlers?\b|\bwaiting .{0,30}\bto sync\b|attempting to acquire leader/i,
  /\b(?:shutting down|exiting|stopping \w+)\b/i,
];
const MIN_STARTUP_MATCHES = { withError: 2, alone: 3 };
const LIFECYCLE_REASON = /^(?:Pulling|Pulled|Created|Started)$/;
const MIN_CRASHES = 3;
/** The kubelet's initial restart back-off. A shorter interval cannot be a restart. */
const MIN_RESTART_SECONDS = 9;

export const crashLoop: Rule = {
  id: "crash-loop",
  documentation: {
    summary: "A container keeps exiting and being restarted.",
    evidence:
      "A container or init container in `CrashLoopBackOff`; `BackOff` about restarting; a fatal line or panic that recurs in one pod; or startup lines that recur together. The cause is taken from the end of the previous log.",
    lookAlikes:
      "`BackOff` about pulling an image. A liveness kill, where the probe is the cause. An OOM kill. A pod whose status shows few restarts.",
    verdict: "`fix`",
  },
  severity: 5,
  remedy: "cluster",
  transient: true,
  minCount: MIN_CRASHES,
  getGroupKey: (annotated, context) =>
    reportsRestartBackOff(annotated) || showsRestarts(annotated, context) ? annotated.subjectKey : undefined,
  explainGroup: (annotatedPatterns, context) =>
    explainCrashes(annotatedPatterns[0].subject, annotatedPatterns, context),
  inspectCluster(context) {
    const instances = listContainerInstances(context.pods).filter(
      (instance) => isCrashLooping(instance) && instance.container.lastExit?.reason !== "OOMKilled",
    );
    const getKey = ({ pod }: ContainerInstance): string => `${pod.namespace}/${pod.workload}`;
    return deduplicateBy(instances, getKey).map((instance) => ({
      ...explainCrashes(instance.pod, [], context),
      groupKey: getKey(instance),
    }));
  },
};

/** `annotatedPatterns` is empty if only the pod's status shows the crashes. */
function explainCrashes(
  subject: Subject,
  annotatedPatterns: AnnotatedPattern[],
  context: RuleContext,
): Diagnosis {
  const workloadPatterns = context.getPatterns(subject);
  const loggedFatal =
    workloadPatterns.find(isFatal) ??
    annotatedPatterns.find((annotated) => !reportsRestartBackOff(annotated) && isError(annotated));
  const logged = loggedFatal ?? annotatedPatterns[0];
  const instance = findCrashingContainer(subject, logged?.pattern.container, context);
  const containerName = instance?.container.name ?? logged?.pattern.container;
  const tailCause = instance && findExitCause(instance, context);
  // A fatal line of another container, or of an earlier run, is not the cause of this exit.
  const fatal = tailCause
    ? workloadPatterns.find(({ messages }) => messages.some(({ text }) => tailCause.endsWith(text)))
    : [loggedFatal].find((annotated) => annotated?.pattern.container === containerName);
  const exitCause = fatal?.text ?? tailCause;
  const entry = fatal?.catalogEntries.find(reportsFailure);
  const isInit = instance?.container.role === "init";
  const podArgument = instance ? `pod/${instance.pod.name}` : logged && formatPodArgument(logged);
  const logArguments = ["-n", subject.namespace, "-c", containerName ?? "", "--previous"];
  return {
    verdict: "fix",
    confidence:
      tailCause || workloadPatterns.some((item) => reportsRestartBackOff(item) || isFatal(item))
        ? "high"
        : "medium",
    active: (instance && isCrashLooping(instance)) || undefined,
    workloadRef: subject,
    title: `${subject.workload} is crash-looping${isInit ? ` in init container ${containerName}` : ""}`,
    cause: joinSentences(
      `${containerName ? `Container ${formatCode(containerName)}` : "A container"} keeps exiting and being restarted.`,
      isInit && "The pod's other containers cannot start until it succeeds.",
      exitCause && `Before it exits, it logs ${formatCode(exitCause)}.`,
      entry && describeMeaning(entry),
      !exitCause &&
        instance?.container.lastExit?.code === 0 &&
        "It exits with status 0, so its command ends when it should keep running.",
    ),
    fix: joinSentences(
      exitCause
        ? (entry?.fix ?? "Fix the error in that line.")
        : "Read the end of the previous container's log, and the reason for its last exit: an OOM kill leaves no log line.",
      "The repeated startup lines stop when the restarts do.",
    ),
    evidence: describeRestarts(instance),
    commands: podArgument
      ? [
          {
            purpose: "Read the log of the run that crashed",
            command: context.formatCommand("logs", podArgument, ...logArguments),
          },
        ]
      : [],
    verify: instance && context.formatCommand("get", `pod/${instance.pod.name}`, "-n", subject.namespace),
    relatedPatterns: workloadPatterns.filter(
      (annotated) =>
        annotated === fatal ||
        reportsRestartBackOff(annotated) ||
        (LIFECYCLE_REASON.test(annotated.reason) && annotated.pattern.noise.repetition > 0.5),
    ),
  };
}

function describeRestarts(instance: ContainerInstance | undefined): string[] {
  const { restarts, lastExit } = instance?.container ?? {};
  if (!restarts) return [];
  const exitNote = lastExit
    ? `; the last exit was ${formatCode(lastExit.reason)}, status ${lastExit.code}`
    : "";
  return [`${formatPlural(restarts, "restart")}${exitNote}.`];
}

function isFatal({ pattern, text }: AnnotatedPattern): boolean {
  return pattern.level === "fatal" || FATAL_MESSAGE.test(text);
}

function isError(annotated: AnnotatedPattern): boolean {
  return annotated.pattern.level === "error" || (annotated.pattern.level === "none" && annotated.isFailure);
}

function showsRestarts(annotated: AnnotatedPattern, context: RuleContext): boolean {
  const { instances, container } = annotated.pattern;
  if (!container || instances[0]!.count < MIN_CRASHES) return false;
  const fatal = isFatal(annotated);
  if (!fatal && !mayRepeatStartup(annotated)) return false;
  const containers = context.getContainers(annotated.subject, container);
  const hasRestarted =
    containers.length === 0 || containers.some(({ restarts = MIN_CRASHES }) => restarts >= MIN_CRASHES - 1);
  return hasRestarted && (fatal || isStartupMessage(annotated));
}

function mayRepeatStartup({ peers, pattern }: AnnotatedPattern): boolean {
  return peers.length > 0 && (pattern.typicalGapSeconds ?? 0) >= MIN_RESTART_SECONDS;
}

function isStartupMessage(annotated: AnnotatedPattern): boolean {
  const cycle = [annotated, ...annotated.peers];
  const nonFailures = cycle.filter(({ isFailure }) => !isFailure);
  const matchCount = STARTUP_MESSAGES.filter((regex) =>
    nonFailures.some(({ text }) => regex.test(text)),
  ).length;
  return matchCount >= (cycle.some(isError) ? MIN_STARTUP_MATCHES.withError : MIN_STARTUP_MATCHES.alone);
}
