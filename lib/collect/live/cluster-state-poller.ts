import { listUnique } from "../../core/arrays";
import {
  type ClusterState,
  type StateFragment,
  buildClusterState,
} from "../../parse/kubernetes/cluster-state";
import { STATE_RESOURCES, type StateResource } from "../../parse/kubernetes/state/state-resources";
import type { ClusterClient } from "../../sources/cluster/client";
import { hasStatus } from "../../sources/cluster/cluster-error";
import { listStateFragments } from "../../sources/cluster/state-lists";
import { sleepUnlessAborted } from "../../sources/http/backoff";
import { type CollectionScope, listWatchNamespaces } from "./settings";

const MIN_INTERVAL_MS = 30_000;
/** Minimum ratio of the interval to the duration of a poll, which bounds the load on a large cluster. */
const MIN_IDLE_RATIO = 20;
const UNAVAILABLE_RETRY_MS = 600_000;

/** Lists the objects of the `ClusterState` periodically. A list that fails leaves its objects unknown, and is no error. */
export class ClusterStatePoller {
  state: ClusterState = buildClusterState();
  /** Keyed by `plural/namespace` for a forbidden or failing list, and by `plural` for an API that is not served. */
  private readonly retryTimes = new Map<string, number>();
  /** The latest lists of the resources that have `refreshMs`, by `plural/namespace`. */
  private readonly cachedLists = new Map<string, { expiresAt: number; fragments: StateFragment[] }>();

  constructor(
    private readonly client: ClusterClient,
    private readonly scope: CollectionScope,
    private readonly signal: AbortSignal,
  ) {}

  async run(): Promise<void> {
    while (!this.signal.aborted) {
      const startedAt = Date.now();
      await this.pollState(startedAt);
      const intervalMs = Math.max(MIN_INTERVAL_MS, MIN_IDLE_RATIO * (Date.now() - startedAt));
      await sleepUnlessAborted(Math.min(intervalMs, UNAVAILABLE_RETRY_MS), this.signal);
    }
  }

  async pollState(now: number): Promise<void> {
    const fragments: StateFragment[][] = [];
    try {
      for (const namespace of listUnique(["", ...this.scope.namespaces])) {
        const listedPlurals = new Set<string>();
        for (const resource of listStateResources(this.scope, namespace)) {
          if (resource.successor && listedPlurals.has(resource.successor)) continue;
          const list = await this.listIfAvailable(resource, namespace, now);
          if (!list) continue;
          listedPlurals.add(resource.plural);
          fragments.push(list);
        }
      }
    } catch {
      // The API server is failing, which the watches report. Further requests would add to its load.
    }
    // The final report is built after the abort, from the last complete poll.
    if (this.signal.aborted) return;
    const state = buildClusterState(fragments.flat());
    const { namespaces } = this.scope;
    if (namespaces.length > 0)
      state.namespaces = state.namespaces.filter(({ name }) => namespaces.includes(name));
    this.state = state;
  }

  private async listIfAvailable(
    resource: StateResource,
    namespace: string,
    now: number,
  ): Promise<StateFragment[] | undefined> {
    const listKey = `${resource.plural}/${namespace}`;
    if ([resource.plural, listKey].some((key) => now < (this.retryTimes.get(key) ?? 0))) return undefined;
    const cached = this.cachedLists.get(listKey);
    if (cached && now < cached.expiresAt) return cached.fragments;
    try {
      const fragments = await listStateFragments(this.client, resource, namespace, this.signal);
      if (resource.refreshMs)
        this.cachedLists.set(listKey, { expiresAt: now + resource.refreshMs, fragments });
      return fragments;
    } catch (error) {
      if (!hasStatus(error, 403, 404, 500)) throw error;
      this.retryTimes.set(hasStatus(error, 404) ? resource.plural : listKey, now + UNAVAILABLE_RETRY_MS);
      return undefined;
    }
  }
}

/** Returns the resources to list in `namespace`, or across the cluster if that is empty. */
function listStateResources(scope: CollectionScope, namespace: string): StateResource[] {
  const isWholeCluster = scope.namespaces.length === 0 && scope.selector === "";
  return STATE_RESOURCES.filter(({ isNamespaced, needsClusterScope }) =>
    isNamespaced
      ? listWatchNamespaces(scope).includes(namespace)
      : namespace === "" && (isWholeCluster || !needsClusterScope),
  );
}
