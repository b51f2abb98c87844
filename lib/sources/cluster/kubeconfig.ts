import { existsSync, readFileSync } from "node:fs";
import { isIPv6 } from "node:net";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { deduplicateBy } from "../../core/arrays";
import { InputError } from "../../core/errors";
import { getEnvironmentProxy } from "../http/proxy";
import type { Connection } from "./connection";
import { type Cluster, type Kubeconfig, type User, readKubeconfigFile } from "./kubeconfig-file";

const SERVICE_ACCOUNT_DIRECTORY = "/var/run/secrets/kubernetes.io/serviceaccount";

/** Everything that is needed to reach one API server as one user. */
export interface ClientConfig {
  /** An http or https URL, without a trailing slash. */
  server: string;
  proxyUrl?: string;
  namespace?: string;
  cluster: Cluster;
  user: User;
}

export function isInCluster(): boolean {
  return !!process.env.KUBERNETES_SERVICE_HOST;
}

function listKubeconfigFiles(explicitFile?: string): string[] {
  if (explicitFile) return [explicitFile];
  const listed = process.env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  return (listed.length > 0 ? listed : [join(homedir(), ".kube", "config")]).filter((file) =>
    existsSync(file),
  );
}

/** The kubeconfig files, and the certificate, key and token files that they refer to. */
export function listCredentialFiles(explicitFile?: string): string[] {
  return listKubeconfigFiles(explicitFile).flatMap((file) => {
    const { clusters, users } = readKubeconfigFile(file);
    const referenced = [
      ...clusters.map(({ cluster }) => cluster?.["certificate-authority"]),
      ...users.flatMap(({ user }) => [user?.["client-certificate"], user?.["client-key"], user?.tokenFile]),
    ];
    return [file, ...referenced.filter((path): path is string => !!path)];
  });
}

/** Merges kubeconfig files as kubectl does: the first entry with each name wins. */
function loadKubeconfig(explicitFile?: string): Kubeconfig {
  const parts = listKubeconfigFiles(explicitFile).map(readKubeconfigFile);
  return {
    "current-context": parts.map((part) => part["current-context"]).find(Boolean),
    contexts: deduplicateBy(
      parts.flatMap(({ contexts }) => contexts),
      ({ name }) => name ?? "",
    ),
    clusters: parts.flatMap(({ clusters }) => clusters),
    users: parts.flatMap(({ users }) => users),
  };
}

export function listContexts(explicitFile?: string): {
  contexts: { name: string; namespace?: string }[];
  currentContext: string;
} {
  const config = loadKubeconfig(explicitFile);
  return {
    contexts: config.contexts.flatMap(({ name, context }) =>
      name && context?.cluster ? [{ name, namespace: context.namespace || undefined }] : [],
    ),
    currentContext: config["current-context"] ?? "",
  };
}

export function loadClientConfig(connection: Connection, token?: string): ClientConfig {
  if (connection.type === "in-cluster") return loadInClusterConfig();
  return connection.type === "token" ? createTokenConfig(connection, token) : loadContextConfig(connection);
}

function loadInClusterConfig(): ClientConfig {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = "443" } = process.env;
  if (!host)
    throw new InputError("invalid-config", "kubehush is not running in a pod, so it has no service account.");
  const namespaceFile = `${SERVICE_ACCOUNT_DIRECTORY}/namespace`;
  return {
    server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
    namespace: existsSync(namespaceFile) ? readFileSync(namespaceFile, "utf8").trim() : undefined,
    cluster: { "certificate-authority": `${SERVICE_ACCOUNT_DIRECTORY}/ca.crt` },
    user: { tokenFile: `${SERVICE_ACCOUNT_DIRECTORY}/token` },
  };
}

function loadContextConfig({ context: name, kubeconfig }: Connection & { type: "context" }): ClientConfig {
  const { contexts, clusters, users } = loadKubeconfig(kubeconfig);
  const context = contexts.find((entry) => entry.name === name)?.context;
  const cluster = context && clusters.find((entry) => entry.name === context.cluster)?.cluster;
  if (!cluster?.server) {
    const contextNames = contexts.map((entry) => entry.name).join(", ");
    throw new InputError(
      "invalid-kubeconfig",
      `The kubeconfig has no usable context "${name}". ${contextNames ? `Available contexts: ${contextNames}.` : "It defines no contexts."}`,
      { context: name, availableContexts: contextNames },
    );
  }
  const user = users.find((entry) => entry.name === context?.user)?.user ?? {};
  if (
    !user.as &&
    (user["as-uid"] || user["as-groups"]?.length || Object.keys(user["as-user-extra"] ?? {})[0])
  )
    throw new InputError(
      "invalid-kubeconfig",
      `The user of context "${name}" sets as-uid, as-groups or as-user-extra, which require "as".`,
      { context: name },
    );
  return { ...createClientConfig(cluster.server, cluster, user), namespace: context?.namespace ?? undefined };
}

function createTokenConfig(
  { server, ca, insecure }: Connection & { type: "token" },
  token?: string,
): ClientConfig {
  if (!token)
    throw new InputError(
      "token-required",
      "Tokens are kept only in memory. Give the token again to continue.",
    );
  const caData = Buffer.from(ca).toString("base64");
  const cluster = { "certificate-authority-data": caData, "insecure-skip-tls-verify": insecure };
  return createClientConfig(server, cluster, { token });
}

function createClientConfig(address: string, cluster: Cluster, user: User): ClientConfig {
  const server = (address.includes("://") ? address : `https://${address}`).replace(/\/+$/, "");
  if (!/^https?:/.test(server) || !URL.canParse(server))
    throw new InputError("invalid-kubeconfig", `The server ${address} is not an http or https URL.`, {
      server: address,
    });
  return { server, proxyUrl: cluster["proxy-url"] || getEnvironmentProxy(new URL(server)), cluster, user };
}

/** Returns the connection that kubectl would use with the same flags. */
export function resolveConnection({
  kubeconfig,
  context,
}: {
  kubeconfig?: string;
  context?: string;
}): Connection {
  const contextName = context ?? loadKubeconfig(kubeconfig)["current-context"];
  if (contextName)
    return { type: "context", context: contextName, kubeconfig: kubeconfig && resolve(kubeconfig) };
  if (isInCluster()) return { type: "in-cluster" };
  throw new InputError(
    "invalid-kubeconfig",
    "The kubeconfig has no current context. Log in to a cluster, or pass --kubeconfig or --context.",
  );
}
