import type { CollectedData } from "../collect/collected-data";
import { compareText, groupBy } from "../core/arrays";
import { formatEmitter } from "../core/format";
import type { WorkloadRef } from "../mine/patterns/workload-resolver";

/** The labels by which volume can be grouped. Each `labelSet` is a sorted list of `key=value`. */
export interface LabelIndex {
  namespaces: { namespace: string; labelSet: string[] }[];
  /** One entry for each distinct label set among a workload's pods. `pods` is present only if there are several. */
  workloads: (WorkloadRef & { labelSet: string[]; pods?: string[] })[];
}

/** Controllers set these to a name, index or revision. They identify no owner, and would make every pod's set differ. */
const GENERATED_KEY =
  /(?:^|[/-])(?:hash|generation|revision|controller-uid|job-name|job-completion-index|pod-name|pod-index|metadata\.name)$/;

/** Indexes the labels of the pods and namespaces of `emitters`. */
export function buildLabelIndex(
  { pods, clusterState, workloads }: Pick<CollectedData, "pods" | "clusterState" | "workloads">,
  emitters: WorkloadRef[],
): LabelIndex {
  const labelledPods = pods
    .map(({ namespace, name, labels }) => {
      const { workload } = workloads.resolveWorkload("Pod", namespace, name);
      return { namespace, workload, name, labelSet: toLabelSet(labels) };
    })
    .sort((a, b) => compareText(a.namespace, b.namespace) || compareText(a.name, b.name));
  const index = {
    namespaces: clusterState.namespaces
      .map(({ name, labels }) => ({ namespace: name, labelSet: toLabelSet(labels) }))
      .filter(({ labelSet }) => labelSet.length > 0),
    workloads: groupBy(labelledPods, formatEmitter).flatMap((workloadPods) => {
      const groups = groupBy(workloadPods, ({ labelSet }) => JSON.stringify(labelSet));
      return groups.flatMap((group) => {
        const { name: _name, ...entry } = group[0];
        if (groups.length > 1) return { ...entry, pods: group.map(({ name }) => name) };
        return entry.labelSet.length > 0 ? entry : [];
      });
    }),
  };
  return restrictLabelIndex(index, emitters);
}

/** Keeps the entries of the workloads and namespaces of `emitters`. */
export function restrictLabelIndex(index: LabelIndex, emitters: WorkloadRef[]): LabelIndex {
  const namespaces = new Set(emitters.map(({ namespace }) => namespace));
  const workloads = new Set(emitters.map(formatEmitter));
  return {
    namespaces: index.namespaces.filter(({ namespace }) => namespaces.has(namespace)),
    workloads: index.workloads.filter((entry) => workloads.has(formatEmitter(entry))),
  };
}

export function splitLabel(label: string): [key: string, value: string] {
  const [key = "", ...valueParts] = label.split("=");
  return [key, valueParts.join("=")];
}

/** Omits a label with an empty value, which names no owner. */
function toLabelSet(labels: Record<string, string>): string[] {
  return Object.entries(labels)
    .flatMap(([key, value]) => (value && !GENERATED_KEY.test(key) ? `${key}=${value}` : []))
    .sort(compareText);
}
