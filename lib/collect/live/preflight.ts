import { AuthenticationV1Api, AuthorizationV1Api, CoreV1Api } from "@kubernetes/client-node";
import * as z from "zod";
import { STATE_RESOURCES } from "../../parse/kubernetes/state/state-resources";
import type { ClusterClient } from "../../sources/cluster/client";
import { hasStatus } from "../../sources/cluster/cluster-error";
import { discoverClusterScoped, isOperatorResource } from "../../sources/cluster/configuration";
import { type Permission, renderRbac } from "./rbac";
import { findMissingNamespaces, listEmptyScopeWarnings } from "./preflight-scope";
import { type CollectionScope, listWatchNamespaces } from "./settings";

const BUILT_IN_GROUPS = ["", "apps", "discovery.k8s.io"];

const AccessReview = z.object({ status: z.object({ allowed: z.boolean() }) });
const SelfSubjectReview = z.object({ status: z.object({ userInfo: z.object({ username: z.string() }) }) });
const NamespaceList = z.object({ items: z.array(z.object({ metadata: z.object({ name: z.string() }) })) });

interface Requirement extends Permission {
  /** True if collection works without this permission, which only adds evidence for diagnosis. */
  optional: boolean;
}

export interface PreflightReport {
  server: string;
  user?: string;
  /** Undefined if the user may not list namespaces. */
  namespaces?: string[];
  missing: { description: string; optional: boolean }[];
  /** YAML of the minimal roles and bindings that grant `missing`. */
  rbac: string;
  /** The namespaces of the scope that do not exist. */
  missingNamespaces: string[];
  /** Reasons why the scope may select nothing. They do not affect `ready`, because pods may be deployed later. */
  warnings: string[];
  /** True if every namespace exists, and the user has every required permission. */
  ready: boolean;
}

/** Checks that the API server responds, that `scope` selects something, and that the user may read it. */
export async function runPreflight(client: ClusterClient, scope: CollectionScope): Promise<PreflightReport> {
  const operators = await discoverClusterScoped(client, isOperatorResource);
  const requirements = [
    ...listWatchNamespaces(scope).flatMap((namespace) => listRequirements(namespace, scope)),
    ...listStateRequirements(scope, operators.length > 0),
    ...operators.map(({ group, plural }) => ({
      verb: "list",
      group,
      resource: plural,
      namespace: "",
      optional: true,
    })),
  ];
  const [user, namespaces, ...allowed] = await Promise.all([
    fetchUsername(client),
    listNamespaces(client),
    ...requirements.map((requirement) => isAllowed(client, requirement)),
  ]);
  const missing = requirements.filter((_, index) => !allowed[index]);
  const { missingNamespaces, unverifiedNamespaces } = await findMissingNamespaces(client, scope, namespaces);
  const ready = missingNamespaces.length === 0 && missing.every(({ optional }) => optional);
  const warnings = ready
    ? await listEmptyScopeWarnings(client, scope, unverifiedNamespaces)
    : unverifiedNamespaces
        .filter((name) => missing.some(({ namespace }) => namespace === name))
        .map((name) => `Check the spelling of namespace ${name}: this user may not verify that it exists.`);
  return {
    server: client.server,
    user,
    namespaces,
    missing: missing.map((requirement) => ({
      description: describePermission(requirement),
      optional: requirement.optional,
    })),
    rbac: renderRbac(missing, user),
    missingNamespaces,
    warnings,
    ready,
  };
}

function listRequirements(namespace: string, { events, logs, selector }: CollectionScope): Requirement[] {
  const createRequirements = (resource: string, verbs: string[], optional = false): Requirement[] =>
    verbs.map((verb) => ({ verb, group: "", resource, namespace, optional }));
  return [
    ...(events ? createRequirements("events", ["list", "watch"]) : []),
    ...createRequirements("pods", ["list", "watch"], !logs && !selector),
    ...(logs ? createRequirements("pods/log", ["get"]) : []),
  ];
}

/** Omits cluster-scoped resources for a scope of namespaces, whose manifest should need no cluster administrator. */
function listStateRequirements(scope: CollectionScope, isOpenShift: boolean): Requirement[] {
  return STATE_RESOURCES.filter(
    ({ group, successor, isNamespaced }) =>
      !successor &&
      (isOpenShift || BUILT_IN_GROUPS.includes(group)) &&
      (isNamespaced || scope.namespaces.length === 0),
  ).flatMap(({ group, plural }) =>
    listWatchNamespaces(scope).map((namespace) => ({
      verb: "list",
      group,
      resource: plural,
      namespace,
      optional: true,
    })),
  );
}

function describePermission({ verb, group, resource, namespace }: Permission): string {
  return `${verb} ${resource}${group && `.${group}`} ${namespace ? `in ${namespace}` : "across the cluster"}`;
}

/** A SelfSubjectAccessReview is a POST, but the API server persists nothing. */
async function isAllowed(
  client: ClusterClient,
  { verb, group, resource, namespace }: Permission,
): Promise<boolean> {
  const [name, subresource] = resource.split("/");
  const body = { spec: { resourceAttributes: { verb, group, resource: name, subresource, namespace } } };
  return AccessReview.parse(
    await client.call(AuthorizationV1Api, (api) => api.createSelfSubjectAccessReview({ body })),
  ).status.allowed;
}

async function fetchUsername(client: ClusterClient): Promise<string | undefined> {
  try {
    return SelfSubjectReview.parse(
      await client.call(AuthenticationV1Api, (api) => api.createSelfSubjectReview({ body: {} })),
    ).status.userInfo.username;
  } catch (error) {
    // SelfSubjectReview is not served by default before Kubernetes 1.28.
    if (hasStatus(error, 403, 404)) return undefined;
    throw error;
  }
}

async function listNamespaces(client: ClusterClient): Promise<string[] | undefined> {
  try {
    return NamespaceList.parse(await client.call(CoreV1Api, (api) => api.listNamespace())).items.map(
      ({ metadata }) => metadata.name,
    );
  } catch (error) {
    if (hasStatus(error, 403)) return undefined;
    throw error;
  }
}
