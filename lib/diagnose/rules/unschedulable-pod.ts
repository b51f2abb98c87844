import { listUnique } from "../../core/arrays";
import type { Rule } from "../model/rule";
import { buildDescribePodCommands } from "../text/commands";
import { formatCode, formatList } from "../text/phrases";

const NO_NODE = /\d+\/\d+ nodes are available|no nodes available to schedule/i;
/** Nearly every message lists these taints, and they are rarely the reason that the pod is pending. */
const CONTROL_PLANE_TAINT = /node-role\.kubernetes\.io\/(?:master|control-plane)/;
const ADVICE: [regex: RegExp, fix: string][] = [
  [/Insufficient|Too many pods/i, "Lower the pod's requests, or add capacity."],
  [
    /anti-affinity|topology spread/,
    "Make the anti-affinity or spread rule a preference, add nodes, or let a rollout stop the old pod first.",
  ],
  [
    /volume|PersistentVolumeClaim/i,
    "Check that the claim exists, that its storage class can provision it, and in which zone.",
  ],
  [/affinity|selector/i, "Correct the node selector or affinity, or label a node to match."],
  [/ports/, "Another pod holds the host port: drop `hostPort`, or add nodes."],
  [/taint/i, "Clear the taint, or add a toleration if the pod belongs there."],
  [/unschedulable/, "Uncordon the nodes."],
  [/no nodes/i, "Add a node."],
];

export const unschedulablePod: Rule = {
  id: "unschedulable-pod",
  documentation: {
    summary: "The scheduler finds no node for a pod.",
    evidence:
      "`FailedScheduling`, read reason by reason, without the preemption suffix and the control plane's taint.",
    lookAlikes: "A short wait for an autoscaler or a volume.",
    verdict: "`fix`",
  },
  severity: 4,
  remedy: "manifest",
  transient: true,
  minCount: 5,
  getGroupKey: (annotated) =>
    annotated.reason === "FailedScheduling" || NO_NODE.test(annotated.maskedText)
      ? annotated.subjectKey
      : undefined,
  explainGroup(annotatedPatterns, context) {
    const latest = annotatedPatterns.reduce((a, b) =>
      (b.pattern.lastSeen ?? 0) > (a.pattern.lastSeen ?? 0) ? b : a,
    );
    const { workload } = latest.subject;
    const allReasons = parseSchedulingReasons(latest.text);
    const significantReasons = allReasons.filter((reason) => !CONTROL_PLANE_TAINT.test(reason));
    const reasons = significantReasons.length > 0 ? significantReasons : allReasons;
    const advice = reasons.flatMap((reason) => ADVICE.find(([regex]) => regex.test(reason))?.[1] ?? []);
    return {
      verdict: "fix",
      confidence: "high",
      title: `${workload} cannot be scheduled`,
      cause: `No node fits a pod of ${workload}: ${formatList(reasons.map(formatCode))}.`,
      fix: listUnique(advice).join(" ") || "Resolve the reason that the scheduler gives.",
      commands: buildDescribePodCommands(latest, context, "Read the pod's requests and constraints"),
    };
  },
};

function parseSchedulingReasons(message: string): string[] {
  const reasons = message.replace(/\.? preemption:.*/s, "").replace(/^.*nodes are available: /s, "");
  return reasons.replace(/\.$/, "").split(/, (?=\d+ )/);
}
