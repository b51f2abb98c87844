import { readFile } from "node:fs/promises";
import http from "node:http";
import https from "node:https";
import { InputError } from "../../core/errors";
import { createAgent } from "../../sources/http/agent";
import { parseRetryAfterMs } from "../../sources/http/backoff";
import { getEnvironmentProxy } from "../../sources/http/proxy";
import { alertmanager } from "./alertmanager";
import type { Notification } from "./notification";
import type { Protocol } from "./protocol";
import { slack } from "./slack";
import { webhook } from "./webhook";

export const RECEIVER_TYPES = ["alertmanager", "slack", "webhook"] as const;
export type ReceiverType = (typeof RECEIVER_TYPES)[number];

const PROTOCOLS: Record<ReceiverType, Protocol> = { alertmanager, slack, webhook };
const REQUEST_TIMEOUT_MS = 10_000;

interface ReceiverOptions {
  url: string;
  /** A bearer token. It is read for each request, because a service account's token rotates. */
  tokenFile?: string;
  /** PEM certificates that replace the default CAs. */
  ca?: string;
  timeoutMs?: number;
}

export interface SendFailure {
  /** Contains no part of the URL or of the response body, which can quote the URL. */
  message: string;
  isPermanent: boolean;
  retryAfterMs?: number;
}

/** A destination of alerts. The URL is in `#` fields, which neither JSON nor `console.log` can show. */
export class Receiver {
  readonly protocol: Protocol;
  readonly #endpoint: URL;
  readonly #agent: http.Agent;
  readonly #options: ReceiverOptions;

  constructor(
    readonly name: string,
    readonly type: ReceiverType,
    options: ReceiverOptions,
  ) {
    const createConfigError = (subject: string, schemes: string): InputError =>
      new InputError("invalid-config", `The ${subject} of alert receiver ${name} is not an ${schemes} URL.`, {
        receiver: name,
      });
    const url = URL.canParse(options.url) ? new URL(options.url) : undefined;
    if (!url || !/^https?:$/.test(url.protocol)) throw createConfigError("address", "http or https");
    this.protocol = PROTOCOLS[type];
    this.#options = options;
    this.#endpoint = this.protocol.resolveEndpoint?.(url) ?? url;
    try {
      this.#agent = createAgent(url, getEnvironmentProxy(url));
    } catch {
      // The original error names the receiver's host.
      throw createConfigError("proxy", "http, https or socks5");
    }
  }

  /** Sends `notifications` in one request, without following redirects. Resolves to undefined on success. */
  async send(notifications: Notification[]): Promise<SendFailure | undefined> {
    const { tokenFile, timeoutMs = REQUEST_TIMEOUT_MS } = this.#options;
    const signal = AbortSignal.timeout(timeoutMs);
    let token: string | undefined;
    try {
      token = tokenFile && (await readFile(tokenFile, "utf8")).trim();
    } catch (error) {
      return { message: `Cannot read tokenFile: ${getErrorCode(error)}`, isPermanent: false };
    }
    try {
      const body = JSON.stringify(this.protocol.buildPayload(notifications, Date.now()));
      const { statusCode = 0, headers } = await this.postJson(body, token, signal);
      if (statusCode >= 200 && statusCode < 300) return undefined;
      return {
        message: `HTTP status ${statusCode}`,
        isPermanent: this.protocol.permanentStatuses.includes(statusCode),
        retryAfterMs: parseRetryAfterMs(headers["retry-after"]),
      };
    } catch (error) {
      const message = signal.aborted
        ? `Request timed out after ${timeoutMs} ms`
        : `Request failed: ${getErrorCode(error)}`;
      return { message, isPermanent: false };
    }
  }

  private postJson(
    body: string,
    token: string | undefined,
    signal: AbortSignal,
  ): Promise<http.IncomingMessage> {
    const headers = {
      "Content-Type": "application/json",
      "User-Agent": "kubehush",
      ...(token && { Authorization: `Bearer ${token}` }),
    };
    const options = { method: "POST", agent: this.#agent, ca: this.#options.ca, headers, signal };
    return new Promise((resolve, reject) => {
      // A request that waits for a proxy's tunnel emits no error on abort.
      signal.addEventListener("abort", () => reject(signal.reason as Error));
      (this.#endpoint.protocol === "https:" ? https : http)
        .request(this.#endpoint, options, (response) => resolve(response.resume()))
        .on("error", reject)
        .end(body);
    });
  }
}

/** Node's messages name the host, so only the code is reported. */
function getErrorCode(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? "connection error";
}
