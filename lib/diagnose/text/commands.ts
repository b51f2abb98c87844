import { join } from "shlex";
import { maxBy } from "../../core/arrays";
import type { Pattern } from "../../mine/patterns/pattern";
import type { Write } from "../behaviour/writes";
import type { AnnotatedPattern } from "../model/annotated-pattern";
import { listNodes } from "../model/extract-facts";
import type { Command } from "../model/finding";
import type { RuleContext } from "../model/rule-context";
import type { Subject } from "../model/subject";

const ADDRESSABLE_KIND = /^(?:Deployment|DaemonSet|StatefulSet|DeploymentConfig|Job)$/;
const VERIFY_DURATION = "10m";
const DISTINCTIVE_TEXT = /\S \S.* \S/;
const SEARCHABLE_TEXT = /\p{L}{2}/u;

/** `deployment/name`, if the workload kind is addressable. Unlike a pod name, it stays valid after a rollout. */
export function formatWorkloadArgument({ workload, workloadKind }: Subject): string | undefined {
  return ADDRESSABLE_KIND.test(workloadKind) ? `${workloadKind.toLowerCase()}/${workload}` : undefined;
}

/** `pod/name` of the pod that the records are about. Undefined for a node's own line. */
export function formatPodArgument(annotated: AnnotatedPattern): string | undefined {
  const { subject, pattern } = annotated;
  if (annotated.isStandaloneFile) return "pod/POD_NAME";
  if (subject.podName) return `pod/${subject.podName}`;
  const latestInstance = maxBy(pattern.instances, ({ lastSeen }) => lastSeen ?? 0);
  return latestInstance && !/^(?:Unit|Node)$/.test(pattern.workloadKind)
    ? `pod/${latestInstance.name}`
    : undefined;
}

export function buildDescribePodCommands(
  annotated: AnnotatedPattern,
  context: RuleContext,
  purpose: string,
): Command[] {
  const podArgument = formatPodArgument(annotated);
  if (!podArgument) return [];
  return [
    { purpose, command: context.formatCommand("describe", podArgument, "-n", annotated.subject.namespace) },
  ];
}

/** Builds a command that shows whether the pattern still occurs. */
export function buildVerifyCommand(annotated: AnnotatedPattern, context: RuleContext): string {
  const { pattern, isEvent } = annotated;
  const { namespace, reason = "" } = pattern;
  if (isEvent) {
    const scope = namespace ? ["-n", namespace] : ["-A"];
    return context.formatCommand(
      "get",
      "events",
      ...scope,
      `--field-selector=reason=${reason}`,
      "--sort-by=.lastTimestamp",
    );
  }
  const logsCommand =
    pattern.workloadKind === "Unit"
      ? buildJournalCommand(pattern, context)
      : buildPodLogsCommand(annotated, context);
  const searchText = selectSearchText(pattern.parts, pattern.samples[0]?.text ?? "");
  // A message that consists of values has nothing to search for.
  return SEARCHABLE_TEXT.test(searchText)
    ? `${logsCommand} | ${join(["grep", "-cF", "--", searchText])}`
    : `${logsCommand} | tail`;
}

function buildPodLogsCommand(annotated: AnnotatedPattern, context: RuleContext): string {
  const { pattern } = annotated;
  const podArgument = annotated.isStandaloneFile ? "pod/POD_NAME" : `pod/${pattern.instances[0]?.name}`;
  const target = formatWorkloadArgument(pattern) ?? podArgument;
  const scope = ["-n", pattern.namespace, "-c", pattern.container ?? ""];
  return context.formatCommand("logs", target, ...scope, `--since=${VERIFY_DURATION}`);
}

function buildJournalCommand({ workload, instances }: Pattern, context: RuleContext): string {
  const since = `--since=-${VERIFY_DURATION}`;
  // The kernel has no unit.
  const isKernel = workload === "kernel";
  if (!context.isOpenShift) return join(["journalctl", isKernel ? "--dmesg" : `--unit=${workload}`, since]);
  const unitFlags = isKernel ? [] : [`--unit=${workload}`];
  return context.formatCommand("adm", "node-logs", ...unitFlags, since, "--", instances[0]?.name ?? "");
}

/**
 * A literal of `parts` that occurs verbatim in `sample`, whose quoting may differ from the template's: the first that is
 * distinctive, because later ones are fields that other messages share, or else the longest.
 */
function selectSearchText(parts: (string | number)[], sample: string): string {
  const literals = parts
    .flatMap((part) => (typeof part === "string" ? part.split(/["\\]| [\w.-]+=/) : []))
    .map((literal) => literal.trim().slice(0, 80))
    .filter((literal) => sample.includes(literal));
  return (
    literals.find((literal) => DISTINCTIVE_TEXT.test(literal)) ??
    maxBy(literals, ({ length }) => length) ??
    ""
  );
}

export function buildDescribeNodeCommands(
  annotatedPatterns: AnnotatedPattern[],
  context: RuleContext,
): Command[] {
  return listNodes(annotatedPatterns)
    .slice(0, 1)
    .map((node) => ({
      purpose: "Read the node's conditions and load",
      command: context.formatCommand("describe", `node/${node}`),
    }));
}

export function buildManagedFieldsCommand(
  { kind, group, namespace, name }: Pick<Write, "kind" | "group" | "namespace" | "name">,
  context: RuleContext,
): Command {
  const resource = [kind.toLowerCase(), group].filter(Boolean).join(".");
  const scope = namespace ? ["-n", namespace] : [];
  return {
    purpose: "See what is stored, and who wrote each field",
    command: context.formatCommand(
      "get",
      `${resource}/${name}`,
      ...scope,
      "-o",
      "yaml",
      "--show-managed-fields",
    ),
  };
}
