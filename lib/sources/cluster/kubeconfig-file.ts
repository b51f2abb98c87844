import { readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { parse } from "yaml";
import * as z from "zod";
import { InputError, getErrorMessage } from "../../core/errors";
import { createListSchema } from "../../parse/kubernetes/lenient-schemas";

const Text = z.union([z.string(), z.number().transform(String)], "expected a string").nullish();

const Cluster = z.object({
  server: Text,
  "certificate-authority": Text,
  "certificate-authority-data": Text,
  "insecure-skip-tls-verify": z.boolean().nullish(),
  "tls-server-name": Text,
  "proxy-url": Text,
  extensions: z.array(z.object({ name: Text, extension: z.unknown().optional() })).nullish(),
});

const ExecConfig = z.object({
  command: z.string().min(1),
  args: createListSchema(z.coerce.string()),
  env: createListSchema(z.object({ name: z.string(), value: Text })),
  apiVersion: Text,
  installHint: Text,
  interactiveMode: z.enum(["Never", "IfAvailable", "Always", ""]).nullish(),
  provideClusterInfo: z.boolean().nullish(),
});

const User = z.object({
  token: Text,
  tokenFile: Text,
  username: Text,
  password: Text,
  "client-certificate": Text,
  "client-certificate-data": Text,
  "client-key": Text,
  "client-key-data": Text,
  exec: ExecConfig.nullish(),
  "auth-provider": z.looseObject({ name: z.string() }).nullish(),
  as: Text,
  "as-uid": Text,
  "as-groups": z.array(z.string()).nullish(),
  "as-user-extra": z.record(z.string(), z.array(z.string())).nullish(),
});

const Context = z.object({ cluster: Text, user: Text, namespace: Text });

const Kubeconfig = z.object({
  "current-context": Text,
  contexts: createListSchema(z.object({ name: Text, context: Context.nullish() })),
  clusters: createListSchema(z.object({ name: Text, cluster: Cluster.nullish() })),
  users: createListSchema(z.object({ name: Text, user: User.nullish() })),
});

export type Cluster = z.output<typeof Cluster>;
export type ExecConfig = z.output<typeof ExecConfig>;
export type User = z.output<typeof User>;
export type Kubeconfig = z.output<typeof Kubeconfig>;

/** Reads one kubeconfig, and resolves its paths against its directory. The library's parser drops `tokenFile` and `as-*`. */
export function readKubeconfigFile(file: string): Kubeconfig {
  const config = parseKubeconfigFile(file);
  const resolvePath = (path?: string | null): string | undefined =>
    path ? resolve(dirname(file), path) : undefined;
  for (const { cluster } of config.clusters)
    if (cluster) cluster["certificate-authority"] = resolvePath(cluster["certificate-authority"]);
  for (const { user } of config.users) {
    if (!user) continue;
    for (const key of ["tokenFile", "client-certificate", "client-key"] as const)
      user[key] = resolvePath(user[key]);
    // A command without a path separator is looked up on PATH.
    if (user.exec && basename(user.exec.command) !== user.exec.command)
      user.exec.command = resolve(dirname(file), user.exec.command);
  }
  return config;
}

function parseKubeconfigFile(file: string): Kubeconfig {
  try {
    const options = { merge: true, uniqueKeys: false, logLevel: "error" } as const;
    return Kubeconfig.parse(parse(readFileSync(file, "utf8"), options) ?? {});
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    // Only the first line: the rest of a YAML error quotes the file, including tokens.
    const reason = issue
      ? `${z.core.toDotPath(issue.path) || "top level"}: ${issue.message}`
      : getErrorMessage(error).split("\n")[0];
    throw new InputError("invalid-kubeconfig", `Cannot read the kubeconfig ${file}: ${reason}`, {
      path: file,
    });
  }
}
