import type {
  ClusterNode,
  ClusterOperator,
  Condition,
  OperatorInstall,
} from "../../parse/kubernetes/cluster-state";
import type { RuleContext } from "../model/rule-context";
import { outlastsRollout } from "./rollout-grace";

/** A node, cluster operator or OLM install whose own status reports a failure. */
export interface ComponentFailure extends Pick<Condition, "reason" | "message" | "lastTransitionTime"> {
  kind: "node" | "clusteroperator" | "clusterserviceversion" | "subscription.operators.coreos.com";
  name: string;
  /** Empty for a cluster-scoped resource. */
  namespace: string;
  summary: string;
  /** The namespaces whose workloads belong to the component. */
  namespaces: string[];
}

/** Many operators list these as related, but run nothing there. */
const SHARED_NAMESPACE = /^(?:openshift-config(?:-managed)?|openshift|kube-system|default)$/;

export function listComponentFailures(context: RuleContext): ComponentFailure[] {
  const { nodes, clusterOperators, operatorInstalls } = context.clusterData.clusterState;
  return [
    ...nodes.flatMap(findNodeFailure),
    ...clusterOperators.flatMap(findOperatorFailure),
    ...operatorInstalls.flatMap(findInstallFailure),
  ].filter(
    ({ lastTransitionTime }) =>
      lastTransitionTime === undefined || outlastsRollout(lastTransitionTime, context),
  );
}

function findNodeFailure({ name, conditions }: ClusterNode): ComponentFailure | [] {
  const condition = conditions.find(({ type, status }) => type === "Ready" && status !== "True");
  if (!condition) return [];
  return {
    ...condition,
    kind: "node",
    name,
    namespace: "",
    summary: `Node ${name} is not ready`,
    namespaces: [],
  };
}

function findOperatorFailure({
  name,
  conditions,
  relatedNamespaces,
}: ClusterOperator): ComponentFailure | [] {
  const findCondition = (type: string, status: string): Condition | undefined =>
    conditions.find((condition) => condition.type === type && condition.status === status);
  const condition = findCondition("Available", "False") ?? findCondition("Degraded", "True");
  if (!condition) return [];
  return {
    ...condition,
    kind: "clusteroperator",
    name,
    namespace: "",
    summary: `Cluster operator ${name} is ${condition.type === "Available" ? "unavailable" : "degraded"}`,
    namespaces: relatedNamespaces.filter((namespace) => !SHARED_NAMESPACE.test(namespace)),
  };
}

function findInstallFailure(install: OperatorInstall): ComponentFailure | [] {
  const { kind, name, phase, namespace } = install;
  if (kind === "ClusterServiceVersion" && !/^(?:Failed|Pending|Installing|InstallReady)$/.test(phase))
    return [];
  return {
    ...install,
    kind: kind === "Subscription" ? "subscription.operators.coreos.com" : "clusterserviceversion",
    summary: `OLM ${kind} ${name} is in state ${phase}`,
    namespaces: [namespace],
  };
}
