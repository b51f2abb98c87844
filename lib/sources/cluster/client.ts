import { once } from "node:events";
import http, { type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import https from "node:https";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import {
  type Configuration,
  type RequestContext,
  ResponseContext,
  ServerConfiguration,
  createConfiguration,
  wrapHttpLibrary,
} from "@kubernetes/client-node";
import PQueue from "p-queue";
import { InputError, getErrorMessage } from "../../core/errors";
import { createAgent } from "../http/agent";
import { ClusterError, createResponseError, hasStatus, toClusterError } from "./cluster-error";
import type { Connection } from "./connection";
import { CredentialProvider } from "./credentials";
import { loadClientConfig } from "./kubeconfig";

const REQUEST_TIMEOUT_MS = 30_000;
/** The limit of client-go. */
const MAX_RETRY_COUNT = 10;
const DEFAULT_THROTTLE_MS = 1000;
/** Well below the default rate limit of a client-go controller. */
const REQUESTS_PER_SECOND = 25;
const RATE_INTERVALS_PER_SECOND = 5;

interface ApiRequest {
  url: string;
  method: string;
  headers?: OutgoingHttpHeaders;
  body?: string;
  signal: AbortSignal | undefined;
  /** Requests with a higher priority pass the rate limiter first. */
  priority: number;
}

/** The only client of the Kubernetes API. It is read-only, and applies one rate limit to all requests. */
export class ClusterClient {
  readonly server: string;
  readonly defaultNamespace: string;
  private readonly agent: http.Agent;
  private credentials: CredentialProvider;
  private throttledUntil = 0;
  private readonly rateLimiter: PQueue;

  constructor(
    private readonly connection: Connection,
    private readonly token?: string,
    requestsPerSecond = REQUESTS_PER_SECOND,
  ) {
    const config = loadClientConfig(connection, token);
    this.server = config.server;
    this.defaultNamespace = config.namespace || "default";
    this.agent = createAgent(new URL(config.server), config.proxyUrl);
    this.credentials = new CredentialProvider(config);
    this.rateLimiter = new PQueue({
      interval: 1000 / RATE_INTERVALS_PER_SECOND,
      intervalCap: requestsPerSecond / RATE_INTERVALS_PER_SECOND,
    });
  }

  /** Calls the client library, and returns the response as plain JSON, the form that a watch delivers. */
  async call<Api>(
    Api: new (configuration: Configuration) => Api,
    callApi: (api: Api) => Promise<unknown>,
    signal?: AbortSignal,
  ): Promise<unknown> {
    const configuration = createConfiguration({
      baseServer: new ServerConfiguration(this.server, {}),
      httpApi: wrapHttpLibrary({ send: (request) => this.sendLibraryRequest(request, signal) }),
    });
    try {
      return JSON.parse(JSON.stringify(await callApi(new Api(configuration))));
    } catch (error) {
      throw toClusterError(error, this.server);
    }
  }

  /**
   * Streams a response body. Throws if the connection breaks, which the library's `Log` and `Watch` do not report,
   * or if no data arrives for `stallTimeoutMs`.
   */
  async *stream(
    path: string,
    query: Record<string, string>,
    control: { signal: AbortSignal; stallTimeoutMs: number; priority: number },
  ): AsyncGenerator<Buffer> {
    const { signal, stallTimeoutMs, priority } = control;
    const url = `${this.server}${path}?${new URLSearchParams(query).toString()}`;
    const response = await this.sendWithRetry({ url, method: "GET", signal, priority });
    response.setTimeout(stallTimeoutMs, () =>
      response.destroy(new StalledError(this.server, stallTimeoutMs)),
    );
    try {
      // An empty chunk signals that the stream is open, even if no data follows.
      yield Buffer.alloc(0);
      yield* response as AsyncIterable<Buffer>;
    } catch (error) {
      throw toClusterError(error, this.server);
    } finally {
      response.destroy();
    }
  }

  /** Replaces the library's transport, which cannot repeat a header. */
  private async sendLibraryRequest(request: RequestContext, signal?: AbortSignal): Promise<ResponseContext> {
    const response = await this.sendWithRetry({
      url: request.getUrl(),
      method: request.getHttpMethod(),
      headers: { ...request.getHeaders(), "Accept-Encoding": "gzip" },
      body: request.getBody() as string | undefined,
      signal,
      priority: 1,
    });
    const body = await this.readBody(response);
    return new ResponseContext(response.statusCode!, response.headers as Record<string, string>, {
      text: () => Promise.resolve(body.toString()),
      binary: () => Promise.resolve(body),
    });
  }

  /** Returns a response with a 2xx status. Retries a 429, and a 5xx that has `Retry-After`. */
  private async sendWithRetry(request: ApiRequest): Promise<IncomingMessage> {
    const { signal } = request;
    for (let retryCount = 0; ; retryCount++) {
      await this.waitForRateLimit(request);
      const { credentials } = this;
      try {
        return await this.sendRequest(request, await this.authenticate(credentials));
      } catch (cause) {
        const error = toClusterError(cause, this.server);
        // Concurrent requests fail together, and only the first reloads.
        if (hasStatus(error, 401) && credentials === this.credentials) this.reloadCredentials();
        const { status = 0, retryAfterMs } = error instanceof ClusterError ? error.values : {};
        // A 429 throttles all requests of this client.
        if (status === 429)
          this.throttledUntil = Math.max(
            this.throttledUntil,
            Date.now() + (retryAfterMs ?? DEFAULT_THROTTLE_MS),
          );
        const isRetryable = status === 429 || (status >= 500 && retryAfterMs !== undefined);
        if (!isRetryable || retryCount === MAX_RETRY_COUNT) throw error;
        await sleep(retryAfterMs, undefined, { signal });
      }
    }
  }

  private async waitForRateLimit({ signal, priority }: ApiRequest): Promise<void> {
    do {
      if (Date.now() < this.throttledUntil)
        await sleep(this.throttledUntil - Date.now(), undefined, { signal });
      await this.rateLimiter.add(() => {}, { priority });
      signal?.throwIfAborted();
    } while (Date.now() < this.throttledUntil);
  }

  private async sendRequest(request: ApiRequest, options: https.RequestOptions): Promise<IncomingMessage> {
    const { url, method, body, signal } = request;
    const headers = { "User-Agent": "kubehush", ...request.headers, ...options.headers };
    const outgoing = (url.startsWith("https:") ? https : http).request(url, {
      ...options,
      method,
      headers,
      agent: this.agent,
      signal,
    });
    // After the response starts, it emits the same errors.
    outgoing.on("error", () => {});
    // A request that waits for a proxy's tunnel has no socket, and emits nothing when it is destroyed.
    const timeout = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    let response: IncomingMessage;
    try {
      [response] = (await once(outgoing.end(body), "response", { signal: timeout })) as [IncomingMessage];
    } catch (error) {
      outgoing.destroy();
      // The server closed an idle connection as it was reused. This request discarded it, so the recursion ends.
      if (outgoing.reusedSocket && (error as NodeJS.ErrnoException).code === "ECONNRESET")
        return this.sendRequest(request, options);
      throw timeout.aborted ? this.createTimeoutError() : error;
    }
    if (response.statusCode! < 300) return response;
    const errorBody = (await this.readBody(response)).toString();
    throw createResponseError(response.statusCode!, errorBody, response.headers["retry-after"]);
  }

  private async readBody(response: IncomingMessage): Promise<Buffer> {
    const timer = setTimeout(() => response.destroy(this.createTimeoutError()), REQUEST_TIMEOUT_MS);
    const body = await buffer(response).finally(() => clearTimeout(timer));
    return response.headers["content-encoding"] === "gzip" ? await promisify(gunzip)(body) : body;
  }

  private createTimeoutError(): ClusterError {
    const { server } = this;
    const message = `Request to ${server} timed out after ${REQUEST_TIMEOUT_MS} ms.`;
    return new ClusterError("timeout", message, { server, timeoutMs: REQUEST_TIMEOUT_MS });
  }

  private async authenticate(credentials: CredentialProvider): Promise<https.RequestOptions> {
    try {
      return await credentials.getRequestOptions();
    } catch (error) {
      const { server } = this;
      const message = `Cannot get credentials for ${server}: ${getErrorMessage(error)}`;
      throw new ClusterError("unauthorized", message, { server });
    }
  }

  /** Reloads the kubeconfig: the user may have logged in again, or a plugin's cached token may be revoked. */
  private reloadCredentials(): void {
    try {
      const config = loadClientConfig(this.connection, this.token);
      if (config.server === this.server) this.credentials = new CredentialProvider(config);
    } catch (error) {
      // The file may be partially written. The next 401 reloads it.
      if (!(error instanceof InputError)) throw error;
    }
  }
}

/** No data arrived for `stallTimeoutMs`. An idle stream is indistinguishable from a dead one, so callers reconnect. */
export class StalledError extends ClusterError {
  constructor(server: string, timeoutMs: number) {
    super("timeout", `No data received from ${server} for ${timeoutMs} ms.`, { server, timeoutMs });
  }
}
