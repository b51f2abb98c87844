import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { isatty } from "node:tty";
import * as z from "zod";
import { MINUTE_MS } from "../../core/format";
import { redact } from "../../parse/secrets/redact";
import type { ClientConfig } from "./kubeconfig";
import type { ExecConfig } from "./kubeconfig-file";

const DEFAULT_API_VERSION = "client.authentication.k8s.io/v1beta1";
const CLUSTER_EXTENSION = "client.authentication.k8s.io/exec";
/** Long enough for a login in a browser. */
const PLUGIN_TIMEOUT_MS = 5 * MINUTE_MS;
const MAX_STDERR_LENGTH = 240;

const ExecCredential = z.object({
  status: z
    .object({
      token: z.string().nullish(),
      clientCertificateData: z.string().nullish(),
      clientKeyData: z.string().nullish(),
      expirationTimestamp: z.iso.datetime({ offset: true }).nullish(),
    })
    .refine((status) => status.token || (status.clientCertificateData && status.clientKeyData)),
});

export type ExecCredentialStatus = z.output<typeof ExecCredential>["status"];

/** Runs a credential plugin by client-go's protocol. `ca` is the cluster's CA bundle. */
export async function runExecPlugin(
  exec: ExecConfig,
  config: ClientConfig,
  ca: Buffer | undefined,
): Promise<ExecCredentialStatus> {
  const interactive = exec.interactiveMode !== "Never" && isatty(0);
  if (exec.interactiveMode === "Always" && !interactive)
    throw new Error(`${exec.command} has interactiveMode Always, but standard input is not a terminal.`);
  const execInfo = {
    kind: "ExecCredential",
    apiVersion: exec.apiVersion || DEFAULT_API_VERSION,
    spec: { interactive, cluster: exec.provideClusterInfo ? createClusterInfo(config, ca) : undefined },
  };
  const output = await runCommand(exec, JSON.stringify(execInfo), interactive);
  try {
    return ExecCredential.parse(JSON.parse(output)).status;
  } catch {
    // The parser's error would quote the output, which can contain a token.
    throw new Error(`${exec.command} did not print an ExecCredential with a token or a certificate and key.`);
  }
}

function createClusterInfo({ server, proxyUrl, cluster }: ClientConfig, ca: Buffer | undefined): object {
  return {
    server,
    "tls-server-name": cluster["tls-server-name"] || undefined,
    "insecure-skip-tls-verify": cluster["insecure-skip-tls-verify"] || undefined,
    "certificate-authority-data": ca?.toString("base64"),
    "proxy-url": proxyUrl,
    config: cluster.extensions?.find(({ name }) => name === CLUSTER_EXTENSION)?.extension,
  };
}

/** Returns the plugin's stdout. Its stderr, which carries login prompts, always reaches the stderr of this process. */
async function runCommand(exec: ExecConfig, execInfo: string, interactive: boolean): Promise<string> {
  const { command, args, env, installHint } = exec;
  const variables = Object.fromEntries(env.map(({ name, value }) => [name, value ?? ""]));
  const child = spawn(command, args, {
    env: { ...process.env, ...variables, KUBERNETES_EXEC_INFO: execInfo },
    stdio: interactive ? ["inherit", "pipe", "inherit"] : ["ignore", "pipe", "pipe"],
  });
  // Without a terminal, the error message must carry the cause: the dashboard shows nothing else.
  let stderr = "";
  child.stderr?.setEncoding("utf8").on("data", (chunk: string) => {
    process.stderr.write(chunk);
    stderr += chunk;
  });
  const signal = AbortSignal.timeout(PLUGIN_TIMEOUT_MS);
  const [output] = await Promise.all([text(child.stdout!), once(child, "close", { signal })]).catch(
    (error: NodeJS.ErrnoException) => {
      child.kill();
      if (signal.aborted) throw new Error(`${command} timed out after ${PLUGIN_TIMEOUT_MS} ms.`);
      throw error.code === "ENOENT"
        ? new Error(`${command} was not found. ${installHint ?? ""}`.trim())
        : error;
    },
  );
  if (child.exitCode === 0) return output;
  const cause = redact(stderr).trim().slice(-MAX_STDERR_LENGTH);
  throw new Error(`${command} exited with status ${child.exitCode ?? child.signalCode}. ${cause}`.trim());
}
