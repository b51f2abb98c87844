import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import { InputError, getErrorMessage } from "../../core/errors";
import { Backoff, sleepUnlessAborted } from "../../sources/http/backoff";
import { AGENT_PATHS, ResumeResponse } from "./batch";

const REQUEST_TIMEOUT_MS = 60_000;

interface TextResponse {
  status: number;
  text: string;
}

/** HTTP client for the server's agent API. Retries a request until it gets an expected status or `signal` aborts. */
export class ServerClient {
  private lastErrorMessage?: string;

  constructor(
    private readonly serverUrl: string,
    private readonly token: string,
    private readonly log: (message: string) => void,
  ) {}

  async fetchResumeState(
    node: string,
    since: number,
    signal: AbortSignal,
  ): Promise<ResumeResponse | undefined> {
    const response = await this.postWithRetry(
      AGENT_PATHS.greeting,
      JSON.stringify({ node, since }),
      [200],
      signal,
    );
    return response && ResumeResponse.parse(JSON.parse(response.text));
  }

  /**
   * Returns "refused" if `batch` does not follow the server's last batch for this node, and undefined if
   * `signal` aborts.
   */
  async sendBatch(batch: Buffer, signal: AbortSignal): Promise<"confirmed" | "refused" | undefined> {
    const response = await this.postWithRetry(AGENT_PATHS.batch, batch, [204, 409], signal);
    return response && (response.status === 409 ? "refused" : "confirmed");
  }

  private async postWithRetry(
    path: string,
    body: string | Buffer,
    expectedStatuses: number[],
    signal: AbortSignal,
  ): Promise<TextResponse | undefined> {
    for (
      const backoff = new Backoff();
      !signal.aborted;
      await sleepUnlessAborted(backoff.getNextDelayMs(), signal)
    ) {
      try {
        const response = await this.sendRequest(path, body, signal);
        if (response.status === 401)
          throw new InputError(
            "unauthorized",
            `${this.serverUrl} rejected the agent token: ${response.text.trim().slice(0, 200)}`,
            { server: this.serverUrl },
          );
        // Any other status, such as 200 from a proxy's login page, means that nothing was stored.
        if (!expectedStatuses.includes(response.status))
          throw new Error(`HTTP ${response.status}: ${response.text.trim().slice(0, 200)}`);
        this.logStatusChange(undefined);
        return response;
      } catch (error) {
        if (error instanceof InputError) throw error;
        if (!signal.aborted) this.logStatusChange(getErrorMessage(error));
      }
    }
    return undefined;
  }

  /**
   * Avoids `fetch`: in Node 20 it never settles if its first connection closes immediately, as a terminating
   * replica's does.
   */
  private async sendRequest(path: string, body: string | Buffer, signal: AbortSignal): Promise<TextResponse> {
    const url = this.serverUrl.replace(/\/+$/, "") + path;
    const headers = { Authorization: `Bearer ${this.token}` };
    const request = (url.startsWith("https:") ? https : http).request(url, {
      method: "POST",
      headers,
      signal,
      timeout: REQUEST_TIMEOUT_MS,
    });
    request.on("timeout", () => request.destroy(new Error(`timed out after ${REQUEST_TIMEOUT_MS} ms`)));
    // After the response event, the response stream emits the same errors.
    request.on("error", () => {});
    const [response] = (await once(request.end(body), "response")) as [IncomingMessage];
    return { status: response.statusCode!, text: await text(response) };
  }

  /** Logs only when `errorMessage` changes, so that retries do not flood the agent's own log. */
  private logStatusChange(errorMessage: string | undefined): void {
    if (errorMessage !== this.lastErrorMessage)
      this.log(
        errorMessage
          ? `Request to ${this.serverUrl} failed (${errorMessage}). Retrying.`
          : `Requests to ${this.serverUrl} succeed again.`,
      );
    this.lastErrorMessage = errorMessage;
  }
}
