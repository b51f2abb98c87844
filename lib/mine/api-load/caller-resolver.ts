import { deduplicateBy, groupBy } from "../../core/arrays";
import { formatEmitter } from "../../core/format";
import { type ApiClient, parseNodeUser, parseServiceAccount } from "../../parse/kubernetes/api-request";
import type { Pod } from "../../parse/kubernetes/pod";
import type { WorkloadRef } from "../patterns/workload-resolver";

type WorkloadPod = Pick<Pod, "serviceAccount" | "containers"> & WorkloadRef;

const KUBELET: WorkloadRef = { namespace: "", workload: "kubelet" };
/** These DaemonSets of OpenShift authenticate with a certificate for each node. */
const NODE_USERS = new Map([
  ["openshift-ovn-kubernetes/ovnkube-node", "system:ovn-node:*"],
  ["openshift-multus/multus", "system:multus:*"],
]);
/** These run as static pods, and authenticate with a certificate or as the service account of each controller. */
const CONTROL_PLANE_PROGRAM =
  /^(?:kube-(?:apiserver|controller-manager|scheduler)|cluster-policy-controller)$/;

/** Maps the clients of the API server to workloads. */
export class CallerResolver {
  private readonly podsByUsername: Map<string, WorkloadPod[]>;

  constructor(private readonly pods: WorkloadPod[]) {
    const getUsername = ({ namespace, workload, serviceAccount }: WorkloadPod): string =>
      NODE_USERS.get(`${namespace}/${workload}`) ?? `system:serviceaccount:${namespace}:${serviceAccount}`;
    const groups = groupBy(
      pods.filter(({ serviceAccount }) => serviceAccount),
      getUsername,
    );
    this.podsByUsername = new Map(groups.map((group) => [getUsername(group[0]), group]));
  }

  /** Returns the workloads that may be `client`. Among those that share a service account, its program decides. */
  listWorkloads(client: ApiClient): WorkloadRef[] {
    const { username, program } = client;
    if (username.startsWith("system:node:") && program === KUBELET.workload) return [KUBELET];
    // OpenShift's bootstrap node runs a temporary control plane as this user.
    if (username === "system:admin") return [];
    const isControlPlane = isControlPlaneClient(client);
    const candidates = isControlPlane
      ? this.pods
      : (this.podsByUsername.get(normalizeUsername(username)) ?? []);
    const named = candidates.filter(
      ({ workload, containers }) => workload === program || containers.some(({ name }) => name === program),
    );
    const pods = named.length > 0 || isControlPlane ? named : candidates;
    return deduplicateBy(pods, formatEmitter).map(({ namespace, workload }) => ({ namespace, workload }));
  }

  /** Returns the only workload of `client`, or else its service account, or else its program. */
  resolveSubject(client: ApiClient): WorkloadRef {
    const workloads = this.listWorkloads(client);
    if (workloads.length === 1) return workloads[0]!;
    const account = parseServiceAccount(client.username);
    return account
      ? { namespace: account.namespace, workload: account.name }
      : { namespace: "", workload: client.program || "unknown client" };
  }
}

export function isControlPlaneClient({ username, program }: ApiClient): boolean {
  return username.startsWith("system:") && CONTROL_PLANE_PROGRAM.test(program);
}

/** Replaces the node in `username` with `*`, because all nodes run the same client and are replaced over time. */
export function normalizeUsername(username: string): string {
  const node = parseNodeUser(username);
  return node ? `${username.slice(0, -node.length)}*` : username;
}
