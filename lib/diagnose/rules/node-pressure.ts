import { extractCaptures, listNodes } from "../model/extract-facts";
import { buildDescribeNodeCommands } from "../text/commands";
import { formatCodeList, formatList } from "../text/phrases";
import { createFaultRule } from "./fault-rule";

const PRESSURE_REASON = /^NodeHas(?:DiskPressure|Insufficient)/;
const STATE_CHANGE_REASON = /^(?:NodeHas|Evicted$)/;
const RESOURCE = /(?:low on resource: |reclaim"? (?:resourceName=")?)([a-z-]+)|(Disk|Memory|PID)Pressure/;
const DISK_MESSAGE = /garbage collect|no space left/;

export const nodePressure = createFaultRule({
  id: "node-pressure",
  documentation: {
    summary: "A node runs low on memory, disk or process ids, and evicts pods.",
    evidence:
      "Pressure conditions, `Evicted`, failed image clean-up, the eviction manager's lines, and a full disk.",
    lookAlikes: "`NodeHasNoDiskPressure` and `NodeHasSufficientMemory`, which report health.",
  },
  severity: 5,
  remedy: "cluster",
  minCount: 1,
  // A kubelet's journal repeats its node events. A full disk is the node's only if no container reports it.
  matchesPattern: ({ reason, text, pattern }) =>
    PRESSURE_REASON.test(reason) || (!pattern.container && text.includes("no space left on device")),
  getSharedKey: () => "nodes",
  describeFault(annotatedPatterns, context) {
    const resources =
      formatList(extractCaptures(annotatedPatterns, RESOURCE).map((name) => name.toLowerCase())) ||
      (DISK_MESSAGE.test(annotatedPatterns[0].text) ? "disk" : "disk or memory");
    const hasPressure = context.clusterData.clusterState.nodes.some(({ conditions }) =>
      conditions.some(({ type, status }) => type.endsWith("Pressure") && status === "True"),
    );
    return {
      // An event of a condition or an eviction records a change of state.
      isCorroborated:
        hasPressure ||
        annotatedPatterns.some(({ reason, pattern }) => pattern.active && STATE_CHANGE_REASON.test(reason)),
      title: `A node is low on ${resources}`,
      cause: `${formatCodeList(listNodes(annotatedPatterns)) || "A node"} ran low on ${resources}. Past its eviction threshold, the kubelet evicts pods and admits no new ones until it recovers.`,
      fix: "Find the pods that use far more than they request, and give them limits. For disk, look at logs, `emptyDir` volumes and old images. Add capacity if the use is legitimate.",
      commands: buildDescribeNodeCommands(annotatedPatterns, context),
    };
  },
});
