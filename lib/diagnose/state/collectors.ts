import type { WorkloadRef } from "../../mine/patterns/workload-resolver";

const COLLECTOR_NAMESPACE = /^openshift-(?:must-gather|debug)-[a-z\d]{5,}$/;
/** The pods of `oc adm must-gather`, Rancher's and Longhorn's support-bundle-kit, and troubleshoot.sh's host collectors. */
const COLLECTOR_WORKLOAD =
  /^(?:must-gather|perf-node-gather-daemonset|(?:longhorn-)?support-?bundle-(?:manager|agent)|troubleshoot-(?:copyfromhost|host-collector))(?:-|$)/;

/** True for a workload that exists only to collect the bundle, and so says nothing about the cluster. */
export function isCollector({ namespace, workload }: WorkloadRef): boolean {
  return COLLECTOR_NAMESPACE.test(namespace) || COLLECTOR_WORKLOAD.test(workload);
}
