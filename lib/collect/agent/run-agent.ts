import { HOUR_MS, MINUTE_MS } from "../../core/format";
import { sleepUnlessAborted } from "../../sources/http/backoff";
import type { ResumeResponse } from "./batch";
import { NodeReader } from "./node-reader";
import { Outbox } from "./outbox";
import type { ServerClient } from "./server-client";

const SCAN_INTERVAL_MS = 1000;
const OUTBOX_POLL_INTERVAL_MS = 100;
/** Half of a pod's default termination grace period of 30 s. */
const SHUTDOWN_TIMEOUT_MS = 15_000;
/** Splits a backlog into batches, which limits the bytes that are read again after a crash. */
const MAX_BYTES_PER_DRAIN = 128 << 20;
/** Pruning resets samples and slot values, which the next batch must send again. */
const PRUNE_INTERVAL_MS = 30 * MINUTE_MS;
const TEMPLATE_TTL_MS = 2 * HOUR_MS;

export interface AgentOptions {
  node: string;
  logDirectory: string;
  /** Lookback duration for a node that has no state on the server. */
  sinceMs: number;
  intervalMs: number;
  bufferBytes: number;
  /** Exit once the server has confirmed all existing log lines. */
  once?: boolean;
  log: (message: string) => void;
}

export interface AgentResult {
  bytesRead: number;
  bytesSent: number;
  /** Read errors as of the last batch. */
  errors: string[];
}

/**
 * Mines a node's logs until `stopSignal`, then sends the final batch. After a kill, the next agent rereads
 * unconfirmed lines.
 */
export async function runAgent(
  client: ServerClient,
  options: AgentOptions,
  stopSignal: AbortSignal,
): Promise<AgentResult> {
  const result: AgentResult = { bytesRead: 0, bytesSent: 0, errors: [] };
  for (
    let resumeState;
    (resumeState = await client.fetchResumeState(
      options.node,
      Math.round(Date.now() - options.sinceMs),
      stopSignal,
    ));
  ) {
    if (await new AgentSession(client, options, resumeState, result).runUntilStopped(stopSignal)) break;
    options.log(`The server has different checkpoints for node ${options.node}. Resuming from those.`);
    // Prevents a busy loop when two agents use the same node name.
    await sleepUnlessAborted(SCAN_INTERVAL_MS, stopSignal);
  }
  return result;
}

/** Sends one sequence of batches, in which each batch refers to the id of the previous one. */
class AgentSession {
  private readonly reader: NodeReader;
  private readonly outbox: Outbox;
  private readonly abortController = new AbortController();
  private isRejected = false;
  private hasReadAll = false;

  constructor(
    private readonly client: ServerClient,
    private readonly options: AgentOptions,
    resumeState: ResumeResponse,
    private readonly result: AgentResult,
  ) {
    this.reader = new NodeReader(options.logDirectory, resumeState);
    this.outbox = new Outbox(options.node, resumeState.lastBatch);
  }

  /** Returns false if the server rejected a batch. */
  async runUntilStopped(stopSignal: AbortSignal): Promise<boolean> {
    const { signal } = this.abortController;
    stopSignal.addEventListener(
      "abort",
      () => setTimeout(() => this.abortController.abort(), SHUTDOWN_TIMEOUT_MS).unref(),
      {
        signal,
      },
    );
    await Promise.all([
      this.readLogs(signal, () => this.options.once === true || stopSignal.aborted),
      this.sendBatches(signal).finally(() => this.abortController.abort()),
    ]);
    this.reader.close();
    return !this.isRejected;
  }

  private async readLogs(signal: AbortSignal, isStopping: () => boolean): Promise<void> {
    const { reader, outbox, options } = this;
    // 0 sends the first batch right after the first read.
    let drainAt = 0;
    let pruneAt = Date.now() + PRUNE_INTERVAL_MS;
    while (!signal.aborted && !this.hasReadAll) {
      // Backpressure: while the outbox is full, unread lines stay in the node's log files.
      const isFull = outbox.queuedBytes >= options.bufferBytes;
      const isFinalPass = isStopping();
      const isCaughtUp = isFull || (await reader.readContainers());
      const now = Date.now();
      const isDue = now >= drainAt || reader.bytesRead >= MAX_BYTES_PER_DRAIN || (isFinalPass && isCaughtUp);
      if (isDue && !isFull) {
        this.result.bytesRead += reader.bytesRead;
        for (const error of reader.errors) if (!this.result.errors.includes(error)) options.log(error);
        this.result.errors = reader.errors;
        await outbox.add(reader.drain(), reader.errors);
        this.hasReadAll = isFinalPass && isCaughtUp;
        // Jitter desynchronises agents that started at the same time.
        drainAt = now + options.intervalMs * (0.75 + Math.random() / 2);
        if (now >= pruneAt) {
          reader.pruneTemplates(now - TEMPLATE_TTL_MS);
          pruneAt = now + PRUNE_INTERVAL_MS;
        }
      }
      if (isCaughtUp) await sleepUnlessAborted(Math.min(SCAN_INTERVAL_MS, options.intervalMs), signal);
    }
  }

  private async sendBatches(signal: AbortSignal): Promise<void> {
    const { queuedBatches } = this.outbox;
    while (!signal.aborted && !this.isRejected && !(this.hasReadAll && queuedBatches.length === 0)) {
      const deliveryStatus = queuedBatches[0]
        ? await this.client.sendBatch(queuedBatches[0], signal)
        : await sleepUnlessAborted(OUTBOX_POLL_INTERVAL_MS, signal);
      if (deliveryStatus === "confirmed") this.result.bytesSent += queuedBatches.shift()!.length;
      this.isRejected = deliveryStatus === "refused";
    }
  }
}
