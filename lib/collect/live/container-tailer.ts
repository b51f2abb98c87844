import { getErrorMessage } from "../../core/errors";
import type { Emitter } from "../../mine/patterns/pattern";
import { Backoff, sleepUnlessAborted } from "../../sources/http/backoff";
import { type ClusterClient, StalledError } from "../../sources/cluster/client";
import { hasStatus } from "../../sources/cluster/cluster-error";
import { type Checkpoint, ContainerLog } from "../../sources/cluster/container-log";
import type { LogTarget } from "../../sources/cluster/log-targets";
import { ContainerDelta, type ContainerOrigin } from "./container-delta";
import { LagTracker } from "./lag-tracker";
import type { WalRecord } from "./wal-record";

export interface TailOptions {
  /** A followed stream is reopened after this long without data, because its connection may be dead. */
  stallTimeoutMs: number;
  pollIntervalMs: number;
}

export interface TailerContext {
  client: ClusterClient;
  since: number;
  tailOptions: TailOptions;
  /** Queues `poll` under the shared concurrency limit. */
  schedulePoll: (poll: () => Promise<void>, priority: number) => Promise<void>;
}

/** 404: pod not found. 400: container not found. 200: the kubelet sent an error message instead of the log. */
const LOG_UNAVAILABLE_STATUSES = [404, 400, 200];
const MAX_UNAVAILABLE_COUNT = 3;
const DRAIN_TIMEOUT_MS = 5000;
/** Well above normal lag plus clock skew. */
const MAX_LAG_MS = 30_000;

/** Follows or polls one container's log, and mines its lines. */
export class ContainerTailer {
  error?: string;
  readonly name: string;
  readonly emitter: Emitter;
  private isFollowing = false;
  private readonly log: ContainerLog;
  private readonly delta: ContainerDelta;
  private readonly lagTracker = new LagTracker();
  private isStreaming = false;
  /** Restart count of the run that was read to its end: the server closed its stream, and no read has failed since. */
  private endedRun?: number;
  private unavailableCount = 0;
  private requestController = new AbortController();
  private sleepController = new AbortController();
  private isRemoved = false;

  constructor(
    private readonly context: TailerContext,
    target: LogTarget,
    origin: ContainerOrigin,
    checkpoint: Checkpoint,
  ) {
    this.delta = new ContainerDelta(target, origin, checkpoint);
    this.name = this.delta.name;
    this.emitter = origin.emitter;
    const { miner } = this.delta;
    this.log = new ContainerLog(context.client, target, checkpoint, context.since, {
      writeLine: (bytes, start, end, size) => miner.writeLine(bytes, start, end, size),
      releaseChunk: () => miner.releaseChunk(),
      onGap: (from, to) =>
        this.delta.recordGap(
          from,
          to,
          "the log was rotated or its container replaced before it could be read",
        ),
    });
  }

  get mode(): "following" | "polling" | "finished" {
    if (this.log.isFinished) return "finished";
    return this.isFollowing ? "following" : "polling";
  }

  get checkpoint(): Checkpoint {
    return this.log.checkpoint;
  }

  get isRunning(): boolean {
    return this.log.target.running;
  }

  get linesPerSecond(): number {
    return this.lagTracker.linesPerSecond;
  }

  get lagMs(): number {
    return this.mode === "finished" ? 0 : this.lagTracker.lagMs;
  }

  /** Infinity once the container has stopped and its log is read. */
  get watermark(): number | undefined {
    return this.mode === "finished" ? Infinity : this.lagTracker.watermark;
  }

  /** True while the first request for the log is pending, for at most `MAX_LAG_MS`. */
  get isStarting(): boolean {
    return (
      this.mode !== "finished" && !this.log.wasOpened && this.error === undefined && this.lagMs <= MAX_LAG_MS
    );
  }

  /** Why this log would be incomplete if collection ended now. Lag is ignored while polling, where it is expected. */
  get incompleteReason(): string | undefined {
    if (this.mode === "finished") return undefined;
    if (this.error !== undefined) return this.error;
    if (!this.log.wasOpened) return "this log has not been read";
    return this.isFollowing && this.lagMs > MAX_LAG_MS ? "this log has not been read to the end" : undefined;
  }

  updateTarget(target: LogTarget): void {
    const { running, restarts } = this.log.target;
    this.log.target = target;
    if (target.running !== running || target.restarts !== restarts) this.sleepController.abort();
  }

  setFollowing(shouldFollow: boolean): void {
    if (shouldFollow === this.isFollowing) return;
    this.isFollowing = shouldFollow;
    (shouldFollow ? this.sleepController : this.requestController).abort();
  }

  async run(stopSignal: AbortSignal): Promise<void> {
    const backoff = new Backoff();
    while (!stopSignal.aborted && !this.isRemoved) {
      this.sleepController = new AbortController();
      const delayMs = this.log.isFinished ? 3_600_000 : await this.attemptRead(backoff);
      if (!stopSignal.aborted && !this.isRemoved)
        await sleepUnlessAborted(delayMs, this.sleepController.signal);
    }
  }

  /** Aborts the current request or sleep. The checkpoint always matches the lines that the miner has received. */
  abort(): void {
    this.requestController.abort();
    this.sleepController.abort();
  }

  /** Stops after the pod is deleted or deselected. An open stream gets `DRAIN_TIMEOUT_MS` to deliver its last lines. */
  async drainAndStop(stillExists: boolean, stopSignal: AbortSignal): Promise<void> {
    this.isRemoved = true;
    for (
      const deadline = Date.now() + DRAIN_TIMEOUT_MS;
      this.isStreaming && Date.now() < deadline && !stopSignal.aborted;
    )
      await sleepUnlessAborted(100, stopSignal);
    const isComplete = stillExists || this.isReadToEnd || (this.isStreaming && this.log.isOpen);
    this.abort();
    if (!isComplete) this.recordGap("the pod was deleted before its log was read to the end");
  }

  /** Makes one read attempt, and returns the delay in milliseconds before the next. */
  private async attemptRead(backoff: Backoff): Promise<number> {
    const { tailOptions, schedulePoll } = this.context;
    const follow = this.isFollowing && this.isRunning;
    const { signal } = (this.requestController = new AbortController());
    // A terminated container has priority, because its log may be deleted soon.
    const priority = follow || !this.isRunning ? 1 : 0;
    const readLog = async (): Promise<void> => {
      const startedAt = Date.now();
      const { restarts } = this.log.target;
      this.isStreaming = follow;
      this.lagTracker.openStream(startedAt);
      // Jitter keeps streams that opened together from reopening together.
      await this.log.catchUp({
        follow,
        signal,
        priority,
        stallTimeoutMs: tailOptions.stallTimeoutMs * (1 + Math.random() / 2),
      });
      if (follow) this.endedRun = restarts;
      this.lagTracker.markCaughtUp(follow ? Date.now() : startedAt);
    };
    const previousCheckpoint = this.log.checkpoint;
    try {
      await (follow
        ? readLog()
        : schedulePoll(() => (signal.aborted ? Promise.resolve() : readLog()), priority));
      this.error = undefined;
      this.unavailableCount = 0;
      if (!follow) return tailOptions.pollIntervalMs;
    } catch (error) {
      if (!hasStatus(error, ...LOG_UNAVAILABLE_STATUSES)) this.endedRun = undefined;
      if (signal.aborted || error instanceof StalledError) return 0;
      this.handleReadError(error);
    } finally {
      this.isStreaming = false;
    }
    if (this.log.checkpoint !== previousCheckpoint) backoff.reset();
    return backoff.getNextDelayMs();
  }

  private get isReadToEnd(): boolean {
    return this.log.isFinished || this.endedRun === this.log.target.restarts;
  }

  private handleReadError(error: unknown): void {
    const isUnavailable = hasStatus(error, ...LOG_UNAVAILABLE_STATUSES);
    // The kubelet removes a container shortly before the pod status shows it.
    if (isUnavailable && ++this.unavailableCount < MAX_UNAVAILABLE_COUNT) return;
    this.error = getErrorMessage(error);
    if (!isUnavailable || this.isRunning) return;
    if (!this.isReadToEnd) this.recordGap(`its log is no longer on the node (${this.error})`);
    this.error = undefined;
    this.log.abandonRun();
  }

  private recordGap(reason: string): void {
    const from = Date.parse(this.checkpoint.cursor?.stamp ?? "") || this.context.since;
    this.delta.recordGap(from, Date.now(), reason);
  }

  drainInto(record: WalRecord, now: number): void {
    const lineCount = this.delta.drainInto(record, this.checkpoint);
    const isOpen = this.isStreaming && this.log.isOpen;
    this.lagTracker.recordTick(now, lineCount, isOpen ? this.log.latestTime : undefined);
    if (!isOpen) return;
    this.error = undefined;
    if (this.lagTracker.isStalled(this.context.tailOptions.stallTimeoutMs)) this.requestController.abort();
  }

  pruneTemplates(since: number): void {
    this.delta.miner.evictIdle(since);
  }
}
