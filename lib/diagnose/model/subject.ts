import type { Pattern } from "../../mine/patterns/pattern";
import type { Workload, WorkloadResolver } from "../../mine/patterns/workload-resolver";

/** The workload that a record is about. */
export interface Subject extends Workload {
  namespace: string;
  /** Set if the record is a kubelet's or scheduler's line about this pod. */
  podName?: string;
}

const NAMED_POD = [
  /\bpod=\\?"(?<namespace>[a-z\d-]+)\/(?<pod>[a-z\d.-]+)\\?"/,
  /\bpod\/(?<pod>[a-z\d.-]+) \S+ namespace\/(?<namespace>[a-z\d-]+)/,
];

/** Attributes a kubelet or scheduler line to the workload of the pod that it names, and other patterns to their emitter. */
export function resolveSubject(pattern: Pattern, workloads: WorkloadResolver): Subject {
  const { namespace, workload, workloadKind, variants } = pattern;
  const text = variants[0]?.text ?? "";
  const reportsOnPods = workloadKind === "Unit" || text.includes("Unable to schedule pod");
  const namedPod = reportsOnPods
    ? NAMED_POD.map((regex) => regex.exec(text)?.groups).find(Boolean)
    : undefined;
  if (!namedPod) return { namespace, workload, workloadKind };
  return {
    namespace: namedPod.namespace!,
    podName: namedPod.pod!,
    ...workloads.resolveWorkload("Pod", namedPod.namespace!, namedPod.pod!),
  };
}
