import { readFile } from "node:fs/promises";
import type { RequestOptions } from "node:https";
import { KubeConfig } from "@kubernetes/client-node";
import { MINUTE_MS } from "../../core/format";
import { type ExecCredentialStatus, runExecPlugin } from "./exec-plugin";
import { createImpersonationHeaders } from "./impersonation";
import type { ClientConfig } from "./kubeconfig";
import type { User } from "./kubeconfig-file";

/** client-go rereads a token file at this interval. */
const RELOAD_INTERVAL_MS = MINUTE_MS;
/** Prevents a failing plugin from running for every request. */
const FAILURE_TTL_MS = 10_000;

interface Identity {
  authorization?: string;
  cert?: string | Buffer;
  key?: string | Buffer;
}

/** Provides the TLS options and headers of one kubeconfig user. Concurrent requests share one load. */
export class CredentialProvider {
  private cachedOptions?: Promise<RequestOptions>;
  private expiresAt = 0;
  private execCredential?: ExecCredentialStatus;
  private fileToken?: string;

  constructor(private readonly config: ClientConfig) {}

  getRequestOptions(): Promise<RequestOptions> {
    if (this.cachedOptions && Date.now() < this.expiresAt) return this.cachedOptions;
    this.expiresAt = Infinity;
    this.cachedOptions = this.loadRequestOptions();
    this.cachedOptions.then(
      () => (this.expiresAt = Math.min(Date.now() + RELOAD_INTERVAL_MS, this.getExecExpiry())),
      () => (this.expiresAt = Date.now() + FAILURE_TTL_MS),
    );
    return this.cachedOptions;
  }

  private async loadRequestOptions(): Promise<RequestOptions> {
    const { server, cluster, user } = this.config;
    const ca = await readPem(cluster["certificate-authority-data"], cluster["certificate-authority"]);
    const isInsecure = !!cluster["insecure-skip-tls-verify"];
    // Credentials are sent in plain text only if the kubeconfig disables verification.
    const { authorization, cert, key } =
      server.startsWith("https:") || isInsecure ? await this.loadIdentity(ca) : ({} as Identity);
    return {
      ca,
      cert,
      key,
      ...(isInsecure && { rejectUnauthorized: false }),
      ...(cluster["tls-server-name"] && { servername: cluster["tls-server-name"] }),
      headers: { ...createImpersonationHeaders(user), ...(authorization && { authorization }) },
    };
  }

  /** As in client-go, a plugin runs only for a user without other credentials. */
  private async loadIdentity(ca: Buffer | undefined): Promise<Identity> {
    const { user } = this.config;
    const cert = await readPem(user["client-certificate-data"], user["client-certificate"]);
    const key = await readPem(user["client-key-data"], user["client-key"]);
    const authorization = await this.loadAuthorization();
    if (!user.exec || authorization || cert) return { authorization, cert, key };
    if (!this.execCredential || this.getExecExpiry() <= Date.now())
      this.execCredential = await runExecPlugin(user.exec, this.config, ca);
    const { token, clientCertificateData, clientKeyData } = this.execCredential;
    return {
      authorization: token ? `Bearer ${token}` : undefined,
      cert: clientCertificateData || undefined,
      key: clientKeyData || undefined,
    };
  }

  private async loadAuthorization(): Promise<string | undefined> {
    const { user } = this.config;
    const token = user.tokenFile ? await this.readTokenFile(user.tokenFile) : user.token?.trim();
    if (token) return `Bearer ${token}`;
    if (user.username)
      return `Basic ${Buffer.from(`${user.username}:${user.password ?? ""}`).toString("base64")}`;
    return user["auth-provider"] ? await loadAuthProviderHeader(this.config.server, user) : undefined;
  }

  /** A file that is being replaced can be missing or empty, so the previous token remains in use. */
  private async readTokenFile(path: string): Promise<string> {
    const fallback = this.fileToken ?? this.config.user.token?.trim();
    try {
      const token = (await readFile(path, "utf8")).trim();
      if (!token) throw new Error(`The token file ${path} is empty.`);
      return (this.fileToken = token);
    } catch (error) {
      if (fallback) return fallback;
      throw error;
    }
  }

  /** A credential without an expiry is valid until the server rejects it. */
  private getExecExpiry(): number {
    const timestamp = this.execCredential?.expirationTimestamp;
    return timestamp ? Date.parse(timestamp) : Infinity;
  }
}

async function readPem(base64Data?: string | null, file?: string | null): Promise<Buffer | undefined> {
  if (base64Data) return Buffer.from(base64Data, "base64");
  return file ? await readFile(file) : undefined;
}

/** The client library implements `auth-provider`, such as `oidc`. It keeps refreshed tokens in `user`. */
async function loadAuthProviderHeader(server: string, user: User): Promise<string | undefined> {
  const library = new KubeConfig();
  library.loadFromClusterAndUser(
    { name: "cluster", server, skipTLSVerify: server.startsWith("http:") },
    { name: "user", authProvider: user["auth-provider"] },
  );
  const headers: Record<string, string> = {};
  await library.applyToHTTPSOptions({ headers });
  return headers.Authorization;
}
