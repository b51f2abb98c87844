import { setTimeout as sleep } from "node:timers/promises";

const INITIAL_DELAY_MS = 500;
const MAX_DELAY_MS = 30_000;
const MAX_RETRY_AFTER_MS = 60_000;

/** Exponential backoff. Jitter prevents many streams from reconnecting simultaneously. */
export class Backoff {
  private failureCount = 0;

  reset(): void {
    this.failureCount = 0;
  }

  getNextDelayMs(): number {
    return Math.min(INITIAL_DELAY_MS * 2 ** this.failureCount++, MAX_DELAY_MS) * (0.5 + Math.random() / 2);
  }
}

/** Resolves early, without an error, if `signal` aborts. */
export async function sleepUnlessAborted(milliseconds: number, signal: AbortSignal): Promise<void> {
  await sleep(milliseconds, undefined, { signal }).catch(() => {});
}

/** Parses a `Retry-After` header, which holds seconds or an HTTP date. The result is at most 60 s. */
export function parseRetryAfterMs(header: string | undefined): number | undefined {
  if (!header) return undefined;
  const delayMs = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(delayMs) ? undefined : Math.min(Math.max(delayMs, 0), MAX_RETRY_AFTER_MS);
}
