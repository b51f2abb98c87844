import { compareText, deduplicateBy, groupBy, listUnique } from "../../core/arrays";
import type { ApiClient } from "./api-request";

/**
 * The objects other than pods and events that diagnosis reads. Every list is optional input: an object that is absent
 * is unknown, not missing from the cluster. Times are milliseconds since the epoch, and absent text is "".
 */
export interface ClusterState {
  nodes: ClusterNode[];
  services: Service[];
  clusterOperators: ClusterOperator[];
  rollouts: Rollout[];
  controllers: Controller[];
  /** Firing alerts only. */
  alerts: Alert[];
  operatorInstalls: OperatorInstall[];
  namespaces: Namespace[];
  apiRequestCounts: ApiRequestCount[];
}

export interface Condition {
  type: string;
  status: string;
  reason: string;
  message: string;
  lastTransitionTime?: number;
}

export interface ClusterNode {
  name: string;
  ips: string[];
  roles: string[];
  createdAt?: number;
  unschedulable: boolean;
  conditions: Condition[];
}

export interface Service {
  namespace: string;
  name: string;
  /** Empty for a headless or ExternalName Service. */
  clusterIps: string[];
  ports: { name: string; port: number; targetPort: string; protocol: string }[];
  /** Undefined if neither the Service's Endpoints nor its EndpointSlices were read. */
  readyEndpointCount?: number;
  /** Includes endpoints that are not ready. Undefined if `readyEndpointCount` is. */
  endpointIps?: string[];
}

/** The content of one Endpoints or EndpointSlice object. */
export interface EndpointSet {
  kind: "Endpoints" | "EndpointSlice";
  namespace: string;
  service: string;
  /** `target` is the pod's name, or else the IP. A dual-stack pod has one endpoint per address family. */
  endpoints: { ip: string; target: string; ready: boolean }[];
}

export interface ClusterOperator {
  name: string;
  conditions: Condition[];
  relatedNamespaces: string[];
}

export type ControllerKind = "Deployment" | "DaemonSet" | "StatefulSet";

/** One revision of a workload's pod template, from a ReplicaSet or ControllerRevision. */
export interface Rollout {
  namespace: string;
  workload: string;
  kind: ControllerKind;
  /** Creation time of the revision's object. A rollback reuses that object, so it has a new `revision` and an old time. */
  startedAt: number;
  revision?: number;
  images: string[];
}

export interface Controller {
  namespace: string;
  name: string;
  kind: ControllerKind;
  desiredReplicas?: number;
  /** Undefined if the object has no status, as in a manifest. */
  readyReplicas?: number;
  manager?: Manager;
}

/** What writes a workload's spec, and so reverts a manual edit. */
export interface Manager {
  type: "olm" | "owner" | "cvo" | "operator" | "argocd" | "flux" | "addon-manager" | "rancher" | "helm";
  /** The CSV, owner, operator, application or release. Empty if the object does not name it. */
  name: string;
  /** The kind of the object that `name` refers to, if known. */
  kind?: string;
}

export interface Alert {
  name: string;
  severity: string;
  namespace: string;
  pod: string;
  node: string;
  activeAt?: number;
  summary: string;
}

/** An OLM ClusterServiceVersion that is not a copy, or one failure condition of a Subscription. */
export interface OperatorInstall {
  kind: "ClusterServiceVersion" | "Subscription";
  namespace: string;
  name: string;
  /** For a Subscription, the type of the condition, such as ResolutionFailed. */
  phase: string;
  reason: string;
  message: string;
  lastTransitionTime?: number;
}

export interface Namespace {
  name: string;
  labels: Record<string, string>;
  phase: string;
}

/** OpenShift's count of the requests for one API in the last 24 hours. */
export interface ApiRequestCount {
  /** `plural.version.group` */
  api: string;
  createdAt?: number;
  /** The Kubernetes release that removes the API. */
  removedIn: string;
  /** Indexed by hour of day. */
  hourlyCounts: number[];
  /** Only the busiest clients of each API server and hour are reported. */
  clients: (ApiClient & { verb: string; countsByHour: Record<number, number> })[];
}

/** The contribution of one object to the `ClusterState`. */
export type StateFragment = Partial<ClusterState & { endpointSets: EndpointSet[] }>;

/** Merges `fragments`, keeps the first copy of each object, and sorts each list by name. */
export function buildClusterState(fragments: StateFragment[] = []): ClusterState {
  const mergeLists = <Item>(
    getList: (fragment: StateFragment) => Item[] | undefined,
    getKeyParts: (item: Item) => unknown[],
  ): Item[] => {
    const getKey = (item: Item): string => getKeyParts(item).join(" ");
    const items = fragments.flatMap((fragment) => getList(fragment) ?? []);
    return deduplicateBy(items, getKey).sort((a, b) => compareText(getKey(a), getKey(b)));
  };
  return {
    nodes: mergeLists(
      ({ nodes }) => nodes,
      ({ name }) => [name],
    ),
    services: addEndpoints(
      mergeLists(
        ({ services }) => services,
        ({ namespace, name }) => [namespace, name],
      ),
      fragments.flatMap(({ endpointSets = [] }) => endpointSets),
    ),
    clusterOperators: mergeLists(
      ({ clusterOperators }) => clusterOperators,
      ({ name }) => [name],
    ),
    rollouts: mergeLists(
      ({ rollouts }) => rollouts,
      ({ namespace, workload, kind, startedAt, revision }) => [
        namespace,
        workload,
        kind,
        startedAt,
        revision,
      ],
    ),
    controllers: mergeLists(
      ({ controllers }) => controllers,
      ({ namespace, name, kind }) => [namespace, name, kind],
    ),
    alerts: mergeLists(
      ({ alerts }) => alerts,
      (alert) => Object.values(alert),
    ),
    operatorInstalls: mergeLists(
      ({ operatorInstalls }) => operatorInstalls,
      ({ namespace, name, kind, phase }) => [namespace, name, kind, phase],
    ),
    namespaces: mergeLists(
      ({ namespaces }) => namespaces,
      ({ name }) => [name],
    ),
    apiRequestCounts: mergeLists(
      ({ apiRequestCounts }) => apiRequestCounts,
      ({ api }) => [api],
    ),
  };
}

function addEndpoints(services: Service[], endpointSets: EndpointSet[]): Service[] {
  const getKey = ({ namespace, service }: EndpointSet): string => `${namespace}/${service}`;
  const setsByService = new Map(groupBy(endpointSets, getKey).map((sets) => [getKey(sets[0]), sets]));
  return services.map((service) => {
    const sets = setsByService.get(`${service.namespace}/${service.name}`);
    if (!sets) return service;
    // kube-proxy routes by EndpointSlices. An Endpoints object is truncated at 1,000 addresses.
    const slices = sets.filter(({ kind }) => kind === "EndpointSlice");
    const endpoints = (slices.length > 0 ? slices : sets).flatMap((set) => set.endpoints);
    return {
      ...service,
      readyEndpointCount: new Set(endpoints.flatMap(({ ready, target }) => (ready ? target : []))).size,
      endpointIps: listUnique(endpoints.map(({ ip }) => ip)).sort(compareText),
    };
  });
}
