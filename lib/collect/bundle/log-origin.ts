import { PASTED_INPUT_NAME } from "../../core/pasted-input";
import type { Emitter } from "../../mine/patterns/pattern";
import type { WorkloadResolver } from "../../mine/patterns/workload-resolver";
import type { StreamLabels } from "../../parse/log/framings/framing";
import { isGeneratedPodName } from "../../parse/log/pod-names";
import { stripCompressionSuffix } from "../../sources/bundle-layout";

export interface LogOrigin {
  emitter: Emitter;
  /** The pod name, or the node name for a systemd unit. */
  instance: string;
  node: string;
  /** True if `emitter` is derived from a file name that is not a recognised pod name. */
  isInferred: boolean;
}

const LOG_SUFFIX =
  /(?:[._-]previous)?(?:\.(?:logs?|txt|out|jsonl?|ndjson))?(?:\.\d[\d.-]*|(?<=\.log)-\d[\d.-]*)?(?:[._-]previous)?$/;

/** Resolves the emitter from `labels`, or else from `path`. `workloads` supplies a missing namespace or container. */
export function resolveLogOrigin(
  labels: StreamLabels | undefined,
  path: string,
  workloads: WorkloadResolver,
): LogOrigin {
  if (labels && "unit" in labels) {
    const emitter: Emitter = { kind: "log", namespace: "", workload: labels.unit, workloadKind: "Unit" };
    return { emitter, instance: labels.node, node: labels.node, isInferred: false };
  }
  const [file = "", directory = ""] = stripCompressionSuffix(path).split("/").reverse();
  const stem =
    path === PASTED_INPUT_NAME ? "unknown workload" : file.slice(0, 253).replace(LOG_SUFFIX, "") || file;
  const podLabels = labels ?? inferPodFromPath(directory, stem, workloads);
  if (!podLabels) {
    const emitter: Emitter = { kind: "log", namespace: "", workload: stem, workloadKind: "", container: "" };
    return { emitter, instance: stem, node: "", isInferred: true };
  }
  const knownPod = podLabels.namespace ? undefined : workloads.findPodByName(podLabels.pod);
  const namespace = knownPod?.namespace ?? podLabels.namespace;
  const regularContainers = knownPod?.containers.filter(({ role }) => !role) ?? [];
  const container = podLabels.container || (regularContainers.length === 1 ? regularContainers[0]!.name : "");
  return {
    emitter: {
      kind: "log",
      namespace,
      ...workloads.resolveWorkload("Pod", namespace, podLabels.pod),
      container,
    },
    instance: podLabels.pod,
    node: workloads.getPodNode(namespace, podLabels.pod),
    isInferred: false,
  };
}

/** Recognises `POD/CONTAINER.log`, `POD.log` and `…_POD_CONTAINER.log`. */
function inferPodFromPath(
  directory: string,
  stem: string,
  workloads: WorkloadResolver,
): Extract<StreamLabels, { pod: string }> | undefined {
  const isPod = (name: string): boolean =>
    workloads.findPodByName(name) !== undefined || isGeneratedPodName(name);
  const segments = stem.split("_");
  const podIndex = segments.findIndex(isPod);
  if (isPod(directory) && (podIndex < 0 || segments[podIndex] !== directory))
    return { namespace: "", pod: directory, container: stem };
  return podIndex < 0
    ? undefined
    : { namespace: "", pod: segments[podIndex]!, container: segments[podIndex + 1] ?? "" };
}
