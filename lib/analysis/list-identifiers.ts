import type { CollectedData } from "../collect/collected-data";
import { compareText } from "../core/arrays";
import { listApiIdentifiers } from "../mine/api-load/api-identifiers";
import type { IdentifierKind } from "../parse/kubernetes/identifiers";
import type { Report } from "./report";

/**
 * Returns the distinct, sorted identifiers of all collected objects by kind, including those that no pattern
 * references.
 */
export function listIdentifiers({
  identifiers = [],
  pods,
  events,
  version,
  clusterState,
  previousLogTails,
  apiUsage,
}: CollectedData): Report["identifiers"] {
  const namesByKind = new Map<IdentifierKind, Set<string>>();
  const addName = (kind: IdentifierKind, name: string | undefined): void => {
    if (name) namesByKind.set(kind, (namesByKind.get(kind) ?? new Set<string>()).add(name));
  };
  for (const { kind, name } of identifiers) addName(kind, name);
  for (const objects of [pods, events, clusterState.alerts]) {
    for (const { namespace, node } of objects) {
      addName("namespace", namespace);
      addName("node", node);
    }
  }
  for (const { object } of events) {
    addName("namespace", object.kind === "Namespace" ? object.name : object.namespace);
    if (object.kind === "Node") addName("node", object.name);
  }
  const { nodes, namespaces, clusterOperators, services, rollouts, controllers, operatorInstalls } =
    clusterState;
  for (const { name } of nodes) addName("node", name);
  for (const { name } of namespaces) addName("namespace", name);
  for (const name of clusterOperators.flatMap(({ relatedNamespaces }) => relatedNamespaces))
    addName("namespace", name);
  for (const { namespace } of [
    ...services,
    ...rollouts,
    ...controllers,
    ...operatorInstalls,
    ...previousLogTails,
  ])
    addName("namespace", namespace);
  for (const { kind, name } of apiUsage ? listApiIdentifiers(apiUsage) : []) addName(kind, name);
  addName("cluster", version?.clusterId);
  return Object.fromEntries(
    [...namesByKind]
      .sort(([a], [b]) => compareText(a, b))
      .map(([kind, names]) => [kind, [...names].sort(compareText)]),
  );
}
