import { buffer } from "node:stream/consumers";
import { getErrorMessage } from "../../core/errors";
import { sleepUnlessAborted } from "../http/backoff";
import type { ClusterClient } from "./client";
import { ClusterError } from "./cluster-error";

const PROBE_INTERVAL_MS = 5000;
const PROBE_TIMEOUT_MS = 30_000;

/** A stream whose packets are dropped looks like an idle one, so its silence counts only while the server responds. */
export class LivenessProbe {
  /** Why the latest request got no response. */
  error?: string;
  private respondedAt = Date.now();

  /** Returns the latest time, up to `now`, at which the API server is known to be reachable. */
  getReachableUntil(now: number): number {
    return Math.min(now, this.respondedAt + PROBE_INTERVAL_MS);
  }

  async run(client: ClusterClient, signal: AbortSignal): Promise<void> {
    for (await sleepUnlessAborted(PROBE_INTERVAL_MS, signal); !signal.aborted;) {
      this.error = await sendProbe(client, signal);
      if (this.error === undefined) this.respondedAt = Date.now();
      await sleepUnlessAborted(PROBE_INTERVAL_MS, signal);
    }
  }
}

/** Returns an error message, or undefined if the server responded with a status below 500. */
async function sendProbe(client: ClusterClient, signal: AbortSignal): Promise<string | undefined> {
  try {
    await buffer(client.stream("/version", {}, { signal, stallTimeoutMs: PROBE_TIMEOUT_MS, priority: 2 }));
    return undefined;
  } catch (error) {
    const hasResponse = error instanceof ClusterError && (error.values.status ?? Infinity) < 500;
    return hasResponse || signal.aborted ? undefined : getErrorMessage(error);
  }
}
