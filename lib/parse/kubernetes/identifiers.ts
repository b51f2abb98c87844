import * as z from "zod";
import { createListSchema, text } from "./lenient-schemas";

export const IDENTIFIER_KINDS = [
  "namespace",
  "node",
  "cluster",
  "domain",
  "host",
  "user",
  "account",
  "project",
  "subscription",
  "tenant",
  "resource-group",
  "bucket",
  "resource",
] as const;
export type IdentifierKind = (typeof IDENTIFIER_KINDS)[number];

/** A name that identifies the owner of a cluster. `--anonymise` replaces it. */
export interface Identifier {
  kind: IdentifierKind;
  name: string;
}

const CloudStatus = z.object({ projectID: text, resourceGroupName: text, networkResourceGroupName: text });

/** The identifying fields of Namespace and Node, and of OpenShift's ClusterVersion, Infrastructure and DNS. */
export const IdentifyingFields = z.object({
  metadata: z.object({ name: text, namespace: text, uid: text }).nullish(),
  spec: z.object({ clusterID: text, baseDomain: text, finalizers: createListSchema(z.string()) }).nullish(),
  status: z
    .object({
      infrastructureName: text,
      platformStatus: z.object({ gcp: CloudStatus.nullish(), azure: CloudStatus.nullish() }).nullish(),
      nodeInfo: z.object({ machineID: text, systemUUID: text }).nullish(),
    })
    .nullish(),
});

/** The fields that identify a cluster, most authoritative first. A cloned cluster can keep the last. */
export const CLUSTER_KEY_FIELDS = ["clusterID", "infrastructureName", "kube-system uid"] as const;

export interface ClusterKey {
  field: (typeof CLUSTER_KEY_FIELDS)[number];
  value: string;
}

/** Other kinds have the same fields for a different cluster, as HostedCluster does. */
export function parseClusterKey(object: unknown, objectKind: string | undefined): ClusterKey | undefined {
  if (objectKind && !["ClusterVersion", "Infrastructure", "Namespace"].includes(objectKind)) return undefined;
  const { metadata, spec, status } = IdentifyingFields.safeParse(object).data ?? {};
  if (metadata?.namespace) return undefined;
  if (spec?.clusterID) return { field: "clusterID", value: spec.clusterID };
  if (status?.infrastructureName) return { field: "infrastructureName", value: status.infrastructureName };
  if (metadata?.name === "kube-system" && metadata.uid && isNamespaceObject(objectKind, spec))
    return { field: "kube-system uid", value: metadata.uid };
  return undefined;
}

function isNamespaceObject(objectKind: string | undefined, spec?: { finalizers: string[] } | null): boolean {
  return objectKind === "Namespace" || Boolean(spec?.finalizers.includes("kubernetes"));
}

/** `objectKind` is undefined for an item of a typed list, so Node and Namespace are also recognised by their fields. */
export function parseIdentifiers(object: unknown, objectKind: string | undefined): Identifier[] {
  const { metadata, spec, status } = IdentifyingFields.safeParse(object).data ?? {};
  const isNode = objectKind === "Node" || status?.nodeInfo;
  const isNamespace = isNamespaceObject(objectKind, spec);
  const { gcp, azure } = status?.platformStatus ?? {};
  const candidates: [IdentifierKind, string | undefined][] = [
    ["namespace", isNamespace ? metadata?.name : metadata?.namespace],
    ["node", isNode ? metadata?.name : undefined],
    ["resource", status?.nodeInfo?.machineID],
    ["resource", status?.nodeInfo?.systemUUID],
    ["cluster", spec?.clusterID],
    ["cluster", status?.infrastructureName],
    ["domain", spec?.baseDomain],
    ["project", gcp?.projectID],
    ["resource-group", azure?.resourceGroupName],
    ["resource-group", azure?.networkResourceGroupName],
  ];
  return candidates.flatMap(([kind, name]) => (name ? { kind, name } : []));
}
