import { groupBy } from "../../core/arrays";
import { formatPlural } from "../../core/format";
import { extractCaptures, listNodes } from "../model/extract-facts";
import type { KeyedDiagnosis, Rule } from "../model/rule";
import type { RuleContext } from "../model/rule-context";
import { type ContainerInstance, listContainerInstances, reportsRestartBackOff } from "../state/crashes";
import { buildDescribeNodeCommands } from "../text/commands";
import { formatCode, formatCodeList } from "../text/phrases";
import { createFaultRule } from "./fault-rule";

const RECENT_MS = 3_600_000;

const messageRule = createFaultRule({
  id: "oom-kill",
  documentation: {
    summary: "The kernel kills a process for lack of memory.",
    evidence:
      "`OOMKilled` as a container's last exit, which leaves no log line; or the node's own OOM events. Restart back-off joins the finding.",
    lookAlikes: "Exit status 137 after a failed liveness probe.",
  },
  severity: 5,
  remedy: "manifest",
  minCount: 1,
  describeFault: (annotatedPatterns, context) => ({
    // The kernel's record of a kill is a change of state, not only a message.
    isCorroborated: annotatedPatterns.some(({ pattern }) => pattern.active),
    title: "The kernel's OOM killer is terminating processes",
    cause: `The OOM killer terminated ${formatCodeList(extractCaptures(annotatedPatterns, /process \d+ \(([^)]+)\)|victim process: ([^,]+)/)) || "a process"} on ${formatCodeList(listNodes(annotatedPatterns)) || "a node"}.`,
    fix: "Raise the memory limit of the pod that it belongs to, or fix its leak. If the whole node ran out, set requests that match real use and reserve more for the system.",
    commands: buildDescribeNodeCommands(annotatedPatterns, context),
  }),
});

export const oomKill: Rule = { ...messageRule, inspectCluster: findKilledContainers };

function findKilledContainers(context: RuleContext): KeyedDiagnosis[] {
  const killed = listContainerInstances(context.pods).filter(
    ({ container }) => container.lastExit?.reason === "OOMKilled",
  );
  const getKey = ({ pod, container }: ContainerInstance): string =>
    `${pod.namespace}/${pod.workload}/${container.name}`;
  return groupBy(killed, getKey).map((group) => {
    const { pod, container } = group[0];
    const since = (context.clusterData.window?.end ?? 0) - RECENT_MS;
    return {
      groupKey: getKey(group[0]),
      verdict: "fix",
      confidence: "high",
      active: group.some(
        (kill) => kill.container.waiting !== "" || (kill.container.lastExit?.time ?? Infinity) >= since,
      ),
      workloadRef: { namespace: pod.namespace, workload: pod.workload },
      title: `Container ${container.name} of ${pod.workload} is OOM-killed`,
      cause: container.memoryLimit
        ? `${formatCode(container.name)} reached its memory limit of ${formatCode(container.memoryLimit)}, and the kernel killed it.`
        : `${formatCode(container.name)} has no memory limit, so the kernel killed it because node ${formatCode(pod.node)} ran out of memory.`,
      fix: `Raise the memory ${container.memoryLimit ? "limit" : "request"} of ${formatCode(container.name)}. If its usage grows without bound, find the leak.`,
      evidence: group
        .slice(0, 3)
        .map(
          (kill) =>
            `${formatCode(kill.pod.name)} last exited as ${formatCode("OOMKilled")}, after ${formatPlural(kill.container.restarts ?? 0, "restart")}.`,
        ),
      verify: context.formatCommand("describe", `pod/${pod.name}`, "-n", pod.namespace),
      relatedPatterns: context.getPatterns(pod).filter(reportsRestartBackOff),
    };
  });
}
