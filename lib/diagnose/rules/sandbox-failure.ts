import { extractInnermostError, listNodes, listWorkloads } from "../model/extract-facts";
import { formatCode, formatCodeList, formatList } from "../text/phrases";
import { createFaultRule } from "./fault-rule";

const NO_PLUGIN =
  /NetworkPluginNotReady|no CNI configuration|cni (?:config|plugin) (?:uninitialized|not initialized)/i;
const NO_ADDRESSES =
  /no (?:IP )?addresses available|failed to (?:assign|allocate) (?:an IP|for range)|range is full/i;

export const sandboxFailure = createFaultRule({
  id: "sandbox-failure",
  documentation: {
    summary: "Pods cannot get a sandbox or a network.",
    evidence:
      "`FailedCreatePodSandBox`, `NetworkNotReady` and the kubelet's matching lines. All pods that lack the network plugin, or addresses, make one finding.",
    lookAlikes: "A new node, until its network plugin has started.",
  },
  severity: 5,
  remedy: "cluster",
  transient: true,
  minCount: 5,
  getSharedKey: ({ text }) =>
    NO_PLUGIN.test(text) ? "plugin" : NO_ADDRESSES.test(text) ? "addresses" : undefined,
  describeFault(annotatedPatterns) {
    const { text } = annotatedPatterns[0];
    const nodes = formatCodeList(listNodes(annotatedPatterns), 3);
    const workloads = formatList(listWorkloads(annotatedPatterns), 2);
    return {
      title: NO_PLUGIN.test(text)
        ? "The network plugin is not ready, so pods cannot start"
        : `Pods of ${workloads} cannot get a sandbox`,
      cause: `The runtime cannot set up pods of ${workloads}${nodes && ` on ${nodes}`}: ${formatCode(extractInnermostError(text))}.`,
      fix: NO_ADDRESSES.test(text)
        ? "The node's address range is exhausted. Release addresses that dead pods still hold, or enlarge the range."
        : "Check the network plugin's pod on those nodes and read its log: the fault is there or in the runtime, not in the pending pods.",
    };
  },
});
