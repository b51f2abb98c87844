import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import type * as z from "zod";
import { type ErrorCode, InputError } from "../../core/errors";
import { formatBytes, sanitizeText } from "../../core/format";
import { parseJson } from "../../parse/exports/json-value";
import { REDACTED, redact } from "../../parse/secrets/redact";
import { toClusterError } from "../cluster/cluster-error";
import { createAgent } from "../http/agent";
import { Backoff, parseRetryAfterMs, sleepUnlessAborted } from "../http/backoff";
import { getEnvironmentProxy } from "../http/proxy";
import { PRODUCT_TITLES } from "./products";
import type { Credentials, LogStoreRequest } from "./request";

/** Longer than the query timeouts of Loki (1 min) and LokiStack (3 min), whose errors are more specific. */
const REQUEST_TIMEOUT_MS = 200_000;
/** For the first request, so that a connection test of an unreachable host fails quickly. */
const FIRST_REQUEST_TIMEOUT_MS = 30_000;
const MAX_RETRY_COUNT = 8;
const MAX_FIRST_REQUEST_RETRY_COUNT = 2;
const MAX_REDIRECT_COUNT = 5;
const MAX_RESPONSE_BYTES = 64 << 20;
const MAX_SERVER_TEXT_LENGTH = 300;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const STATUS_ERRORS: Partial<Record<number, [code: ErrorCode, hint: string]>> = {
  401: ["unauthorized", "The credentials are missing, invalid or expired."],
  403: ["permission-denied", "This user may not read these logs."],
  404: ["not-found", "Check the URL and the product."],
};

/** A server limit that a smaller request would satisfy. */
export type ExceededLimit = { limit: "page-size"; maximum?: number } | { limit: "time-range" };

/** Returns a description only if `body` is an error of the expected product. Any other body is never shown. */
export type ErrorParser = (body: string) => ({ description: string } & Partial<ExceededLimit>) | undefined;

export class LogStoreError extends InputError {
  declare readonly values: Readonly<{
    status?: number;
    retryAfterMs?: number;
    limit?: ExceededLimit["limit"];
    maximum?: number;
  }>;

  constructor(
    code: ErrorCode,
    message: string,
    values: LogStoreError["values"] = {},
    /** True if the same request may succeed later. */
    readonly isTransient = false,
  ) {
    super(code, message, values);
  }
}

export function exceedsLimit(error: unknown, limit: ExceededLimit["limit"]): error is LogStoreError {
  return error instanceof LogStoreError && error.values.limit === limit;
}

export interface ApiCall<Response> {
  method?: "POST" | "DELETE";
  path: string;
  params?: Record<string, string>;
  body?: object;
  schema: z.ZodType<Response>;
  /** Replaces the signal of the client. */
  signal?: AbortSignal;
}

/** A JSON client for one origin. Credentials are sent to no other origin, and appear in no error. */
export class LogStoreClient {
  private readonly origin: string;
  private readonly agent: http.Agent;
  private hasConnected = false;

  constructor(
    private readonly request: LogStoreRequest,
    private readonly signal: AbortSignal,
    private readonly parseError: ErrorParser,
    private readonly headers: Record<string, string> = {},
  ) {
    const url = new URL(request.url);
    this.origin = url.origin;
    this.agent = createAgent(url, getEnvironmentProxy(url));
  }

  /** Sends an idempotent `call`, with retries. */
  fetchJson<Response>(call: ApiCall<Response>): Promise<Response> {
    return this.retry(() => this.fetchJsonOnce(call));
  }

  /** For a call that an analysis does not need. Returns undefined if it fails, and does not retry. */
  async fetchOptionalJson<Response>(call: ApiCall<Response>): Promise<Response | undefined> {
    try {
      return await this.fetchJsonOnce(call);
    } catch (error) {
      if (error instanceof LogStoreError) return undefined;
      throw error;
    }
  }

  /** Repeats `operation` with backoff while it throws a transient error. */
  async retry<Result>(operation: () => Promise<Result>): Promise<Result> {
    const backoff = new Backoff();
    for (let retryCount = 0; ; retryCount++) {
      try {
        return await operation();
      } catch (error) {
        const maxRetryCount = this.hasConnected ? MAX_RETRY_COUNT : MAX_FIRST_REQUEST_RETRY_COUNT;
        if (!(error instanceof LogStoreError && error.isTransient) || retryCount >= maxRetryCount)
          throw error;
        await sleepUnlessAborted(error.values.retryAfterMs ?? backoff.getNextDelayMs(), this.signal);
      }
    }
  }

  async fetchJsonOnce<Response>(call: ApiCall<Response>): Promise<Response> {
    const { response, body } = await this.fetchBody(call);
    if (response.statusCode! >= 300) throw this.createStatusError(response, body);
    const parsed = call.schema.safeParse(parseJson(body));
    if (!parsed.success)
      throw new LogStoreError(
        "request-failed",
        `The response from ${this.origin} is not a response of the ${PRODUCT_TITLES[this.request.product]} API. Check the URL and the product.`,
      );
    this.hasConnected = true;
    return parsed.data;
  }

  /** Makes text from the server safe to show and store. A server can quote the credentials that it received. */
  sanitizeServerText(text: string): string {
    const { credentials } = this.request;
    const secrets = credentials ? [encodeCredentials(credentials), getSecret(credentials)] : [];
    const withoutSecrets = secrets.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
    return sanitizeText(redact(withoutSecrets)).slice(0, MAX_SERVER_TEXT_LENGTH);
  }

  private async fetchBody(call: ApiCall<unknown>): Promise<{ response: IncomingMessage; body: string }> {
    const { path, params, signal = this.signal } = call;
    let url = new URL(this.request.url.replace(/\/+$/, "") + path);
    url.search = new URLSearchParams(params).toString();
    try {
      for (let redirectCount = 0; ; redirectCount++) {
        signal.throwIfAborted();
        const result = await this.sendRequest(url, call, signal);
        const { statusCode, headers } = result.response;
        if (!REDIRECT_STATUSES.includes(statusCode!) || redirectCount === MAX_REDIRECT_COUNT) return result;
        url = this.resolveRedirect(headers.location ?? "", url);
      }
    } catch (cause) {
      signal.throwIfAborted();
      if (cause instanceof LogStoreError) throw cause;
      const { code, message } = toClusterError(cause, this.origin);
      throw new LogStoreError(code, message, {}, this.hasConnected && code !== "tls-failed");
    }
  }

  private async sendRequest(
    url: URL,
    { method, body }: ApiCall<unknown>,
    signal: AbortSignal,
  ): Promise<{ response: IncomingMessage; body: string }> {
    const { credentials, ca, insecure } = this.request;
    const payload = body && Buffer.from(JSON.stringify(body));
    const timeoutMs = this.hasConnected ? REQUEST_TIMEOUT_MS : FIRST_REQUEST_TIMEOUT_MS;
    const outgoing = (url.protocol === "https:" ? https : http).request(url, {
      method,
      signal,
      agent: this.agent,
      ca: ca || undefined,
      rejectUnauthorized: !insecure,
      headers: {
        "User-Agent": "kubehush",
        Accept: "application/json",
        "Accept-Encoding": "gzip",
        ...(payload && { "Content-Type": "application/json", "Content-Length": payload.length }),
        ...(credentials && {
          Authorization: `${SCHEMES[credentials.type]} ${encodeCredentials(credentials)}`,
        }),
        ...this.headers,
      },
    });
    let response: IncomingMessage | undefined;
    const timer = setTimeout(() => {
      const message = `Request to ${this.origin} timed out after ${timeoutMs} ms.`;
      (response ?? outgoing).destroy(new LogStoreError("timeout", message, {}, this.hasConnected));
    }, timeoutMs);
    try {
      // After the response starts, it emits the same errors.
      outgoing.on("error", () => {}).end(payload);
      [response] = (await once(outgoing, "response")) as [IncomingMessage];
      return { response, body: await this.readBody(response) };
    } finally {
      clearTimeout(timer);
    }
  }

  private async readBody(response: IncomingMessage): Promise<string> {
    const isCompressed = response.headers["content-encoding"] === "gzip";
    const stream = isCompressed
      ? pipeline(response, createGunzip({ chunkSize: 1 << 18 }), () => {})
      : response;
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      if ((size += chunk.length) > MAX_RESPONSE_BYTES)
        throw new LogStoreError(
          "limit-exceeded",
          `A response from ${this.origin} exceeds ${formatBytes(MAX_RESPONSE_BYTES)}.`,
          { limit: "page-size" },
        );
    }
    return Buffer.concat(chunks).toString();
  }

  private resolveRedirect(location: string, base: URL): URL {
    const target = URL.canParse(location, base) ? new URL(location, base) : undefined;
    if (target?.origin === this.origin) return target;
    throw new LogStoreError(
      "request-failed",
      `${this.origin} redirects to another host, port or scheme, such as a login page. kubehush follows no such redirect: give the URL of the API itself, with credentials.`,
    );
  }

  private createStatusError({ statusCode, headers }: IncomingMessage, body: string): LogStoreError {
    const status = statusCode!;
    const [code, hint] = STATUS_ERRORS[status] ?? ["request-failed", ""];
    const { description, ...limit } = this.parseError(body) ?? {};
    const details = description ? this.sanitizeServerText(description) : hint;
    return new LogStoreError(
      code,
      `${this.origin} responded with status ${status}. ${details}`.trimEnd(),
      { status, retryAfterMs: parseRetryAfterMs(headers["retry-after"]), ...limit },
      !("limit" in limit) && (status === 429 || (status >= 500 && status !== 501)),
    );
  }
}

const SCHEMES: Record<Credentials["type"], string> = {
  bearer: "Bearer",
  basic: "Basic",
  "api-key": "ApiKey",
};

function getSecret(credentials: Credentials): string {
  if (credentials.type === "basic") return credentials.password;
  return credentials.type === "bearer" ? credentials.token : credentials.apiKey;
}

/** Elasticsearch shows an API key either encoded, or as `id:key`. */
function encodeCredentials(credentials: Credentials): string {
  const secret = getSecret(credentials);
  if (credentials.type === "basic")
    return Buffer.from(`${credentials.username}:${secret}`).toString("base64");
  return credentials.type === "api-key" && secret.includes(":")
    ? Buffer.from(secret).toString("base64")
    : secret;
}
