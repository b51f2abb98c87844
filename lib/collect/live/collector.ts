import { setMaxListeners } from "node:events";
import { groupBy } from "../../core/arrays";
import { getErrorMessage } from "../../core/errors";
import { getSourceKey } from "../../mine/patterns/coverage-index";
import type { ClusterVersion } from "../../parse/kubernetes/cluster-version";
import { type ClusterEvent, parseEvent } from "../../parse/kubernetes/event";
import type { OperatorResource } from "../../parse/kubernetes/operator-resource";
import { type Pod, parsePod } from "../../parse/kubernetes/pod";
import { sleepUnlessAborted } from "../../sources/http/backoff";
import type { ClusterClient } from "../../sources/cluster/client";
import {
  type ApiResource,
  discoverClusterScoped,
  readOperators,
  readVersion,
} from "../../sources/cluster/configuration";
import {
  type WatchHandler,
  type WatchTarget,
  describeWatchTarget,
  listAndWatch,
} from "../../sources/cluster/list-watch";
import { LivenessProbe } from "../../sources/cluster/liveness-probe";
import { type LogTarget, parseLogTargets } from "../../sources/cluster/log-targets";
import type { Problem } from "../collected-data";
import { ClusterStatePoller } from "./cluster-state-poller";
import type { TailOptions } from "./container-tailer";
import { LogCollector } from "./log-collector";
import { PreviousLogPoller } from "./previous-log-poller";
import { type CollectionScope, listWatchNamespaces } from "./settings";
import type { CollectionGap, ContainerCheckpoint, WalRecord } from "./wal-record";
import { type Watermarks, findWatchWatermark, getWatchKey } from "./watermarks";

const DEFAULT_TAIL_OPTIONS: TailOptions = { stallTimeoutMs: 60_000, pollIntervalMs: 10_000 };
const CONFIGURATION_INTERVAL_MS = 15_000;
const DISCOVERY_INTERVAL_MS = 600_000;
/** Default `--event-ttl` of kube-apiserver, measured from an event's last update. */
const EVENT_TTL_MS = 3_600_000;

export interface CollectorOptions {
  since: number;
  checkpoints: Map<string, ContainerCheckpoint>;
  /** Time of the previous run's last tick. */
  lastTickAt?: number;
  /** The watermarks of the previous run. */
  watermarks?: Watermarks;
  tailOptions?: TailOptions;
}

/** Watches one cluster until `stopSignal` aborts. `drain` returns the data collected since its previous call. */
export class Collector {
  readonly logs: LogCollector;
  readonly statePoller: ClusterStatePoller;
  readonly previousLogPoller: PreviousLogPoller;
  operators: OperatorResource[] = [];
  version?: ClusterVersion;
  clusterScoped: ApiResource[] = [];
  private readonly podsByUid = new Map<string, { pod: Pod; targets: LogTarget[]; keys: string[] }>();
  private readonly errors = new Map<string, string>();
  private readonly unlistedTargets = new Set<WatchTarget>();
  private readonly probe = new LivenessProbe();
  private hasCaughtUp = false;
  private readonly targets: WatchTarget[] = [];
  private events = new Map<string, ClusterEvent>();
  private gaps: CollectionGap[] = [];

  constructor(
    private readonly client: ClusterClient,
    private readonly scope: CollectionScope,
    { since, checkpoints, lastTickAt, watermarks, tailOptions = DEFAULT_TAIL_OPTIONS }: CollectorOptions,
    private readonly stopSignal: AbortSignal,
  ) {
    setMaxListeners(0, stopSignal);
    this.logs = new LogCollector({ client, since, tailOptions }, scope.maxStreams, checkpoints, stopSignal);
    for (const namespace of listWatchNamespaces(scope)) {
      this.watchPods({ resource: "pods", namespace, labelSelector: scope.selector || undefined });
      const eventTarget = { resource: "events", namespace } as const;
      if (scope.events)
        this.watchEvents(eventTarget, watermarks?.get(getWatchKey(eventTarget)) ?? lastTickAt);
    }
    this.statePoller = new ClusterStatePoller(client, scope, stopSignal);
    this.previousLogPoller = new PreviousLogPoller(client, () => [...this.podsByUid.values()], stopSignal);
    void this.statePoller.run();
    if (scope.logs) void this.previousLogPoller.run();
    void this.pollConfiguration();
    void this.probe.run(client, stopSignal);
  }

  get pods(): Pod[] {
    return [...this.podsByUid.values()].map(({ pod }) => pod);
  }

  get problems(): string[] {
    const { error } = this.probe;
    const errors = [...this.errors].map(([source, message]) => `${source}: ${message}`);
    return error === undefined ? errors : [`API server: ${error}`, ...errors];
  }

  get hasListedPods(): boolean {
    return ![...this.unlistedTargets].some(({ resource }) => resource === "pods");
  }

  /** Lists the watches and logs whose data would be incomplete if collection ended now. */
  listIncompleteSources(ignoreStarting = false): Problem[] {
    const requiredTargets = this.targets.filter(({ resource }) => resource === "events" || this.scope.logs);
    const watches = requiredTargets.flatMap((target) => {
      const reason =
        this.errors.get(describeWatchTarget(target)) ??
        (this.unlistedTargets.has(target) ? "the initial list has not completed" : undefined);
      return reason ? [{ path: describeWatchTarget(target), reason }] : [];
    });
    const { error } = this.probe;
    return [
      ...(error === undefined ? [] : [{ path: "API server", reason: error }]),
      ...watches,
      ...this.logs.listIncompleteSources(ignoreStarting),
    ];
  }

  /** Like `listIncompleteSources`, but once all sources have been read, the first request for a new pod is no problem. */
  listFailingSources(): Problem[] {
    const problems = this.listIncompleteSources(this.hasCaughtUp);
    this.hasCaughtUp ||= problems.length === 0;
    return problems;
  }

  /** Returns `previous` with the watermarks of watches and logs as of the last `drain`. */
  advanceWatermarks(previous: Watermarks, now: number): Watermarks {
    // Once all pods are listed, a log without a tailer has no container, and the pod watch covers it.
    const { hasListedPods } = this;
    const watermarks = new Map([...previous].filter(([key]) => !hasListedPods || !key.startsWith("log/")));
    for (const target of this.targets) {
      if (!this.unlistedTargets.has(target) && !this.errors.has(describeWatchTarget(target)))
        watermarks.set(getWatchKey(target), this.probe.getReachableUntil(now));
    }
    for (const tailers of groupBy(this.logs.listTailers(), ({ emitter }) => getSourceKey(emitter))) {
      const { emitter } = tailers[0];
      const key = getSourceKey(emitter);
      const podTarget = { resource: "pods", namespace: emitter.namespace } as const;
      const previousTime = previous.get(key) ?? findWatchWatermark(previous, podTarget) ?? 0;
      // While the pod watch fails, the workload may have pods that no tailer reads.
      const podsTime = findWatchWatermark(watermarks, podTarget) ?? 0;
      watermarks.set(
        key,
        tailers.reduce((time, { watermark = previousTime }) => Math.min(time, watermark), podsTime),
      );
    }
    return watermarks;
  }

  drain(now: number): WalRecord {
    const record: WalRecord = {
      logs: [],
      checkpoints: [],
      events: [...this.events.values()],
      gaps: this.gaps,
    };
    this.events = new Map();
    this.gaps = [];
    this.logs.drainInto(record, now);
    return record;
  }

  private watchEvents(target: WatchTarget, lastRanAt?: number): void {
    let disconnectedAt = lastRanAt;
    this.startWatch(target, {
      onListStart() {},
      onListEnd() {},
      onDelete() {},
      onChange: (object) => {
        const event = parseEvent(object);
        this.events.set(event.uid, event);
      },
      onStatus: (error) => {
        if (!error && disconnectedAt !== undefined && Date.now() - disconnectedAt > EVENT_TTL_MS) {
          this.gaps.push({
            where: describeWatchTarget(target),
            from: disconnectedAt,
            to: Date.now() - EVENT_TTL_MS,
            reason: "events in this time range may have expired before they were read",
          });
        }
        disconnectedAt = error ? (disconnectedAt ?? Date.now()) : undefined;
      },
    });
  }

  private watchPods(target: WatchTarget): void {
    let unconfirmedUids = new Set<string>();
    const removePod = (uid: string, stillExists: boolean): void => {
      for (const key of this.podsByUid.get(uid)?.keys ?? []) this.logs.untrackContainer(key, stillExists);
      this.podsByUid.delete(uid);
    };
    this.startWatch(target, {
      onListStart: () => {
        const podsInScope = [...this.podsByUid].filter(
          ([, { pod }]) => !target.namespace || pod.namespace === target.namespace,
        );
        unconfirmedUids = new Set(podsInScope.map(([uid]) => uid));
      },
      onListEnd: () => {
        for (const uid of unconfirmedUids) removePod(uid, false);
        if (this.hasListedPods) this.logs.markOrphanedCheckpoints();
      },
      onChange: (object) => {
        const pod = parsePod(object);
        const { uid, targets } = parseLogTargets(object);
        unconfirmedUids.delete(uid);
        const previousKeys = this.podsByUid.get(uid)?.keys ?? [];
        this.podsByUid.set(uid, {
          pod,
          targets,
          keys: [...new Set([...previousKeys, ...targets.map(({ key }) => key)])],
        });
        if (this.scope.logs) for (const container of targets) this.logs.trackContainer(pod, container);
      },
      onDelete: (object) => {
        // A watch also sends DELETED when a pod's labels stop matching the selector.
        const { uid, isBeingDeleted } = parseLogTargets(object);
        removePod(uid, !isBeingDeleted && this.scope.selector !== "");
      },
      onStatus() {},
    });
  }

  private startWatch(target: WatchTarget, handler: WatchHandler): void {
    this.targets.push(target);
    this.unlistedTargets.add(target);
    const onListEnd = (): void => {
      this.unlistedTargets.delete(target);
      handler.onListEnd();
    };
    const onStatus = (error?: string): void => {
      this.setError(describeWatchTarget(target), error);
      handler.onStatus(error);
    };
    void listAndWatch(this.client, target, { ...handler, onListEnd, onStatus }, this.stopSignal);
  }

  private async pollConfiguration(): Promise<void> {
    const { client, stopSignal } = this;
    for (
      let discoveredAt = 0;
      !stopSignal.aborted;
      await sleepUnlessAborted(CONFIGURATION_INTERVAL_MS, stopSignal)
    ) {
      try {
        if (Date.now() - discoveredAt > DISCOVERY_INTERVAL_MS) {
          this.clusterScoped = await discoverClusterScoped(client, () => true, stopSignal);
          this.version = await readVersion(client, this.clusterScoped, stopSignal);
          discoveredAt = Date.now();
        }
        this.operators = await readOperators(client, this.clusterScoped, stopSignal);
        this.setError("operators");
      } catch (error) {
        if (!stopSignal.aborted) this.setError("operators", getErrorMessage(error));
      }
    }
  }

  private setError(source: string, error?: string): void {
    if (error) this.errors.set(source, error);
    else this.errors.delete(source);
  }
}
