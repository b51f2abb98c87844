import { hash, randomUUID } from "node:crypto";
import { dump } from "js-yaml";
import { groupBy, listUnique } from "../../core/arrays";
import { parseServiceAccount } from "../../parse/kubernetes/api-request";

const API_GROUP = "rbac.authorization.k8s.io";
const USER_PLACEHOLDER = "YOUR-USER-NAME";
const DIGEST_LENGTH = 16;

export interface Permission {
  verb: string;
  group: string;
  resource: string;
  /** Empty for cluster scope. */
  namespace: string;
}

/**
 * Renders, as YAML, one role and one binding per namespace that grant `permissions` to `user`.
 * Applying an object replaces the rules and subjects of an existing one with the same name. Each name therefore ends
 * in a digest of the grant, so that a manifest can replace only an identical grant.
 */
export function renderRbac(permissions: Permission[], user: string | undefined): string {
  const subject = createSubject(user ?? USER_PLACEHOLDER);
  // Different users fill in the same placeholder, so it cannot distinguish their grants.
  const identity = user ?? randomUUID();
  return groupBy(permissions, ({ namespace }) => namespace)
    .flatMap((group) => {
      const { namespace } = group[0];
      const kind = namespace ? "Role" : "ClusterRole";
      const rules = createRules(group);
      const digest = hash("sha256", JSON.stringify([identity, namespace, rules])).slice(0, DIGEST_LENGTH);
      const name = `kubehush-reader-${digest}`;
      const metadata = {
        name,
        ...(namespace && { namespace }),
        labels: { "app.kubernetes.io/name": "kubehush-reader" },
      };
      return [
        { apiVersion: `${API_GROUP}/v1`, kind, metadata, rules },
        {
          apiVersion: `${API_GROUP}/v1`,
          kind: `${kind}Binding`,
          metadata,
          subjects: [subject],
          roleRef: { apiGroup: API_GROUP, kind, name },
        },
      ];
    })
    .map((object) => dump(object, { seqNoIndent: true }))
    .join("---\n");
}

function createSubject(user: string): object {
  const account = parseServiceAccount(user);
  return account
    ? { kind: "ServiceAccount", name: account.name, namespace: account.namespace }
    : { kind: "User", name: user, apiGroup: API_GROUP };
}

/** Resources with the same API group and verbs share one rule. */
function createRules(permissions: Permission[]): object[] {
  const perResource = groupBy(permissions, ({ group, resource }) => `${group} ${resource}`).map(
    (sameResource) => ({
      ...sameResource[0],
      verbs: sameResource.map(({ verb }) => verb),
    }),
  );
  return groupBy(perResource, ({ group, verbs }) => `${group} ${verbs.join()}`).map((sameVerbs) => ({
    apiGroups: [sameVerbs[0].group],
    resources: listUnique(sameVerbs.map(({ resource }) => resource)),
    verbs: sameVerbs[0].verbs,
  }));
}
