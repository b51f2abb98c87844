import type { Pod } from "../../parse/kubernetes/pod";
import type { ClusterClient } from "../../sources/cluster/client";
import type { LogTarget } from "../../sources/cluster/log-targets";
import { fetchPreviousLogTail } from "../../sources/cluster/previous-log";
import { sleepUnlessAborted } from "../../sources/http/backoff";
import type { PreviousLogTail } from "../collected-data";

const POLL_INTERVAL_MS = 1000;
const RETRY_DELAY_MS = 600_000;
/** Bounds memory and requests. The containers that exited last are kept. */
const MAX_CONTAINERS = 500;

interface TailEntry {
  /** The container's state at the last request. */
  version: string;
  retryAt: number;
  tail?: PreviousLogTail;
}

/** Keeps the previous log tail of each restarted container. A request that fails leaves it unknown, and is no error. */
export class PreviousLogPoller {
  /** Keyed by `LogTarget.key`. */
  private readonly entries = new Map<string, TailEntry>();

  constructor(
    private readonly client: ClusterClient,
    private readonly listPods: () => { pod: Pod; targets: LogTarget[] }[],
    private readonly signal: AbortSignal,
  ) {}

  get tails(): PreviousLogTail[] {
    return [...this.entries.values()].flatMap(({ tail }) => tail ?? []);
  }

  async run(): Promise<void> {
    for (; !this.signal.aborted; await sleepUnlessAborted(POLL_INTERVAL_MS, this.signal))
      await this.pollTails(Date.now());
  }

  async pollTails(now: number): Promise<void> {
    const targets = this.listRestartedTargets();
    const keys = new Set(targets.map(({ key }) => key));
    for (const key of this.entries.keys()) if (!keys.has(key)) this.entries.delete(key);
    for (const target of targets) {
      const { key, namespace, pod, container, restarts, running } = target;
      const version = `${restarts} ${running}`;
      const previous = this.entries.get(key);
      if (previous?.version === version && now < previous.retryAt) continue;
      // If the request fails, the tail of an earlier crash remains. Its `endTime` shows its age.
      const entry: TailEntry = { version, retryAt: Infinity, tail: previous?.tail };
      this.entries.set(key, entry);
      try {
        const tail = await fetchPreviousLogTail(this.client, target, this.signal);
        if (tail) entry.tail = { namespace, pod, container, ...tail };
      } catch {
        entry.retryAt = now + RETRY_DELAY_MS;
      }
    }
  }

  private listRestartedTargets(): LogTarget[] {
    return this.listPods()
      .flatMap(({ pod, targets }) =>
        targets
          .filter(({ restarts }) => restarts > 0)
          .map((target) => ({
            target,
            exitTime: pod.containers.find(({ name }) => name === target.container)?.lastExit?.time ?? 0,
          })),
      )
      .sort((a, b) => b.exitTime - a.exitTime)
      .slice(0, MAX_CONTAINERS)
      .map(({ target }) => target);
  }
}
