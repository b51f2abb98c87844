import * as z from "zod";
import { redact } from "../../secrets/redact";
import type { Manager } from "../cluster-state";
import { labels, ownerReferences, scalar } from "../lenient-schemas";

interface Marker extends Omit<Manager, "name"> {
  /** The key of a label or annotation. */
  key: string;
  /** Must match the value. Capture group 1, if any, is the manager's name. */
  value: RegExp;
}

const NAME = /^(.+)/;
const ANY = /^/;

/** The first match wins. Helm is last, because Argo CD, Flux and operators also render charts. */
const MARKERS: Marker[] = [
  { key: "olm.owner", value: NAME, type: "olm", kind: "ClusterServiceVersion" },
  { key: "operator.openshift.io/spec-hash", value: ANY, type: "operator" },
  { key: "include.release.openshift.io/self-managed-high-availability", value: ANY, type: "cvo" },
  { key: "include.release.openshift.io/single-node-developer", value: ANY, type: "cvo" },
  { key: "include.release.openshift.io/ibm-cloud-managed", value: ANY, type: "cvo" },
  { key: "argocd.argoproj.io/tracking-id", value: /^([^:]+):/, type: "argocd", kind: "Application" },
  { key: "argocd.argoproj.io/instance", value: NAME, type: "argocd", kind: "Application" },
  { key: "helm.toolkit.fluxcd.io/name", value: NAME, type: "flux", kind: "HelmRelease" },
  { key: "kustomize.toolkit.fluxcd.io/name", value: NAME, type: "flux", kind: "Kustomization" },
  // In the other mode, EnsureExists, the add-on manager keeps edits.
  { key: "addonmanager.kubernetes.io/mode", value: /^Reconcile$/, type: "addon-manager" },
  { key: "objectset.rio.cattle.io/owner-name", value: NAME, type: "rancher" },
  { key: "objectset.rio.cattle.io/id", value: NAME, type: "rancher" },
  { key: "meta.helm.sh/release-name", value: NAME, type: "helm" },
  { key: "app.kubernetes.io/managed-by", value: /^(.+-operator)$/, type: "operator" },
  { key: "app.kubernetes.io/managed-by", value: /^(?:Helm|Tiller)$/, type: "helm" },
];

export const ManagerFields = z.object({
  labels,
  annotations: z.object(Object.fromEntries(MARKERS.map(({ key }) => [key, scalar.optional()]))).nullish(),
  ownerReferences,
});

const OWNER_TYPES = new Map<string, Manager["type"]>([
  ["ClusterServiceVersion", "olm"],
  ["ClusterVersion", "cvo"],
]);

/** An owner reference takes precedence, because an operator may copy its own labels to what it creates. */
export function findManager({
  labels,
  annotations,
  ownerReferences,
}: z.output<typeof ManagerFields>): Manager | undefined {
  const owner = ownerReferences.find(({ controller }) => controller) ?? ownerReferences[0];
  if (owner) return { type: OWNER_TYPES.get(owner.kind) ?? "owner", name: owner.name, kind: owner.kind };
  for (const { key, value, ...manager } of MARKERS) {
    const markerValue = labels[key] ?? annotations?.[key];
    const match = markerValue === undefined ? null : value.exec(markerValue);
    if (match) return { ...manager, name: redact(match[1] ?? "") };
  }
  return undefined;
}
