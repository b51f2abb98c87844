import { groupBy } from "../../core/arrays";
import type { ClusterEvent } from "../../parse/kubernetes/event";
import type { Pod } from "../../parse/kubernetes/pod";
import { POD_SUFFIX, TEMPLATE_HASH } from "../../parse/log/pod-names";

export interface Workload {
  workload: string;
  workloadKind: string;
}

/** A CronJob names each Job after its scheduled time. */
const SCHEDULE_SUFFIX = /-\d{8,10}$/;
const MAX_NAME_LENGTH = 253;
const REVISION_SUFFIX = /-\d+(?:-retry-\d+)?$/;

/** Resolves pods and their intermediate owners, such as ReplicaSets and Jobs, to workloads. */
export class WorkloadResolver {
  private readonly pods: Map<string, Pod>;
  private readonly nodes: Set<string>;
  private podsByName?: Map<string, Pod[]>;

  constructor(pods: Pod[], nodes: string[]) {
    this.pods = new Map(pods.map((pod) => [`${pod.namespace}/${pod.name}`, pod]));
    this.nodes = new Set([...nodes, ...pods.map(({ node }) => node)]);
  }

  addNode(name: string): void {
    this.nodes.add(name);
  }

  /** For logs without a namespace. Returns undefined unless exactly one pod has this `name`. */
  findPodByName(name: string): Pod | undefined {
    this.podsByName ??= new Map(
      groupBy(this.pods.values(), (pod) => pod.name).map((matches) => [matches[0].name, matches]),
    );
    const matches = this.podsByName.get(name);
    return matches?.length === 1 ? matches[0] : undefined;
  }

  getPodNode(namespace: string, pod: string): string {
    return this.pods.get(`${namespace}/${pod}`)?.node ?? "";
  }

  resolveWorkload(kind: string, namespace: string, name: string): Workload {
    if (kind === "Pod") return this.resolvePod(namespace, name);
    if (kind === "Node") return { workload: "nodes", workloadKind: kind };
    if (kind === "ReplicaSet" && TEMPLATE_HASH.test(name)) {
      return { workload: name.replace(TEMPLATE_HASH, ""), workloadKind: "Deployment" };
    }
    if (kind === "Job" && SCHEDULE_SUFFIX.test(name)) {
      return { workload: name.replace(SCHEDULE_SUFFIX, ""), workloadKind: "CronJob" };
    }
    if (kind === "ReplicationController" && REVISION_SUFFIX.test(name)) {
      return { workload: name.replace(REVISION_SUFFIX, ""), workloadKind: "DeploymentConfig" };
    }
    const isGenerated = !/^(?:Deployment|DaemonSet|StatefulSet|CronJob)$/.test(kind);
    return {
      workload: (isGenerated ? name.replace(POD_SUFFIX, "") : name) || kind || "cluster",
      workloadKind: kind,
    };
  }

  private resolvePod(namespace: string, name: string): Workload {
    const pod = this.pods.get(`${namespace}/${name}`);
    const owner = pod?.owner;
    if (owner && owner.kind !== "Node" && owner.kind !== "Pod")
      return this.resolveWorkload(owner.kind, namespace, owner.name);

    const node = this.findNodeSuffix(name);
    if (node) {
      const workload = name.slice(0, -node.length - 1).replace(REVISION_SUFFIX, "");
      return { workload, workloadKind: owner?.kind === "Node" ? "StaticPod" : pod ? "Pod" : "" };
    }
    return { workload: stripPodSuffixes(name, pod !== undefined), workloadKind: pod ? "Pod" : "" };
  }

  /** Returns the longest node name that is a suffix of the pod's `name`. */
  private findNodeSuffix(name: string): string | undefined {
    for (
      let dashOffset = name.indexOf("-");
      dashOffset >= 0 && dashOffset < MAX_NAME_LENGTH;
      dashOffset = name.indexOf("-", dashOffset + 1)
    ) {
      if (this.nodes.has(name.slice(dashOffset + 1))) return name.slice(dashOffset + 1);
    }
    return undefined;
  }
}

/** Derives the workload from the pod's name alone, because events can outlive the Pod object. */
function stripPodSuffixes(name: string, isOwnerless: boolean): string {
  if (POD_SUFFIX.test(name)) {
    return name.replace(POD_SUFFIX, "").replace(SCHEDULE_SUFFIX, "").replace(TEMPLATE_HASH, "");
  }
  return isOwnerless ? name : name.replace(/-\d+$/, "");
}

/** Also registers the nodes that occur only in `events`. */
export function createWorkloadResolver(pods: Pod[], events: ClusterEvent[]): WorkloadResolver {
  return new WorkloadResolver(
    pods,
    events.map(({ object, node }) => (object.kind === "Node" ? object.name : node)),
  );
}

export interface WorkloadRef {
  namespace: string;
  workload: string;
}
