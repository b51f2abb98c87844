import { listNodes } from "../model/extract-facts";
import { buildDescribeNodeCommands } from "../text/commands";
import { formatCode, formatCodeList } from "../text/phrases";
import { createFaultRule } from "./fault-rule";

export const plegUnhealthy = createFaultRule({
  id: "pleg-unhealthy",
  documentation: {
    summary: "The kubelet cannot list containers in time, so the node goes NotReady.",
    evidence: "`PLEG is not healthy`, with the time that it was last active.",
    lookAlikes: "`pleg has yet to be successful`, which every kubelet logs as it starts.",
  },
  severity: 5,
  remedy: "cluster",
  minCount: 1,
  getSharedKey: () => "nodes",
  describeFault: (annotatedPatterns, context) => ({
    // The kubelet logs this only after three minutes of failure.
    isCorroborated: annotatedPatterns.some(({ pattern }) => pattern.active),
    title: "The container runtime stalls the kubelet (PLEG is not healthy)",
    cause: `The kubelet on ${formatCodeList(listNodes(annotatedPatterns)) || "a node"} went more than three minutes without a response from the runtime. The node turns NotReady and its pods are not synced.`,
    fix: `On the node, time ${formatCode("crictl ps -a")} and look for a hung container, a stuck mount, a saturated disk or too many pods. Drain the node and restart the runtime if it hangs.`,
    commands: buildDescribeNodeCommands(annotatedPatterns, context),
  }),
});
