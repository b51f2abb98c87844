import { parseNodeUser, parseServiceAccount } from "../../parse/kubernetes/api-request";
import type { Identifier, IdentifierKind } from "../../parse/kubernetes/identifiers";
import type { ApiUsage } from "./api-usage";

/** The resources whose object names are identifiers. */
const IDENTIFIER_RESOURCES: [resource: RegExp, kind: IdentifierKind][] = [
  [/^namespaces(?:\/|$)/, "namespace"],
  [/^(?:nodes|csinodes\.storage\.k8s\.io)(?:\/|$)/, "node"],
  [/\.user\.openshift\.io$/, "user"],
];
/** The users of Kubernetes and OpenShift that are the same in every cluster. */
const BUILT_IN_USER = /^(?:system:[a-z-]+|kube:admin|\(.*\))$/;

/** Returns the names in `usage` that `--anonymise` replaces. */
export function listApiIdentifiers({ clients, operations, streams }: ApiUsage): Identifier[] {
  const usernames = new Set([...clients, ...operations, ...streams].map(({ username }) => username));
  return [
    ...[...usernames].flatMap((username) => parseUsername(username) ?? []),
    ...streams.flatMap(({ resource, namespace, name }): Identifier[] => {
      const kind = IDENTIFIER_RESOURCES.find(([regex]) => regex.test(resource))?.[1];
      return [{ kind: "namespace", name: namespace }, ...(kind ? [{ kind, name }] : [])];
    }),
  ];
}

function parseUsername(username: string): Identifier | undefined {
  const [account, node] = [parseServiceAccount(username), parseNodeUser(username)];
  if (account) return { kind: "namespace", name: account.namespace };
  if (node) return { kind: "node", name: node };
  return BUILT_IN_USER.test(username) ? undefined : { kind: "user", name: username };
}
