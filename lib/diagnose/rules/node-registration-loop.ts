import { maxBy } from "../../core/arrays";
import { formatCount, joinSentences } from "../../core/format";
import type { Rule } from "../model/rule";
import { formatCode } from "../text/phrases";

/** A kubelet records these at each start, and before each attempt to register its node. */
const HEALTHY_STATE_REASON = /^NodeHas(?:SufficientMemory|NoDiskPressure|SufficientPID)$/;
const MIN_COUNT_PER_NODE = 20;

export const nodeRegistrationLoop: Rule = {
  id: "node-registration-loop",
  documentation: {
    summary: "A kubelet keeps restarting, or cannot register or update its node.",
    evidence: "One node keeps reporting the healthy states of a kubelet's start, and never their opposites.",
    lookAlikes: "A node that flaps reports both states. A new node repeats these for a few seconds.",
    verdict: "`review`, because the events do not show which of these it is",
  },
  severity: 3,
  remedy: "cluster",
  minCount: MIN_COUNT_PER_NODE,
  getGroupKey: ({ reason, isSustained }) =>
    HEALTHY_STATE_REASON.test(reason) && isSustained ? "nodes" : undefined,
  explainGroup([primary], context) {
    const { name, count } = maxBy(primary.pattern.instances, (instance) => instance.count)!;
    if (count < MIN_COUNT_PER_NODE) return undefined;
    const { nodes } = context.clusterData.clusterState;
    const isUnlisted = nodes.length > 0 && !nodes.some((node) => node.name === name);
    return {
      verdict: "review",
      confidence: "medium",
      title: `The kubelet of ${name} keeps repeating its start-up events`,
      cause: joinSentences(
        `${formatCode(name)} reported ${formatCode(primary.reason)} ${formatCount(count)} times, and never the opposite state. A kubelet records this when it starts, registers its node, or finds its status overwritten.`,
        isUnlisted &&
          "The cluster has no node of that name, so a removed or renamed machine still runs a kubelet, and its registration fails.",
      ),
      fix: "Read the kubelet's journal on that machine for restarts and registration errors, and check that no two kubelets use one node name. If the machine was removed from the cluster, stop its kubelet.",
      commands: [
        {
          purpose: "List the registered nodes",
          command: context.formatCommand("get", "nodes", "-o", "wide"),
        },
      ],
    };
  },
};
