import type { Report } from "../../analysis/report";
import { RuleContext } from "../../diagnose/model/rule-context";
import { WorkloadResolver } from "../../mine/patterns/workload-resolver";
import { buildClusterState } from "../../parse/kubernetes/cluster-state";

/**
 * A `RuleContext` of stored patterns. A report stores no pods or operator resources, so it cannot be diagnosed
 * again.
 */
export function createStoredRuleContext({
  patterns,
  cluster,
  window,
}: Pick<Report, "patterns" | "cluster" | "window">): RuleContext {
  return new RuleContext({
    patterns,
    window: window && { ...window, liveUntil: window.end },
    version: { isOpenShift: cluster.platform === "OpenShift", version: cluster.version ?? "" },
    events: [],
    pods: [],
    workloads: new WorkloadResolver([], []),
    operators: [],
    clusterScoped: new Set(),
    clusterState: buildClusterState(),
    previousLogTails: [],
  });
}
