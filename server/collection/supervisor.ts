import { fork } from "node:child_process";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { findCollection, listCollections, lockCollection, setCollectionState } from "../../db/collections";
import type { Store } from "../../db/schema";
import type { AlertRules } from "../../lib/alerts/rules";
import { getErrorMessage } from "../../lib/core/errors";

const RECONCILE_INTERVAL_MS = 1000;
const RESTART_DELAY_MS = 5000;

/** Exit status of a collector process that was fenced by a newer one. */
export const FENCED_EXIT_STATUS = 4;

export interface CollectorJob {
  id: string;
  location: string;
  knownIssues?: string;
  alertRules?: AlertRules;
  token?: string;
}

/**
 * Keeps one collector process for each running collection, and restarts it after a crash. Among servers that
 * share a store, the holder of the collection's lock runs the process.
 */
export class Supervisor {
  /** API tokens entered in the dashboard, by collection id. They are never stored. */
  readonly tokens = new Map<string, string>();
  private readonly supervisedIds = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly settings: Pick<CollectorJob, "location" | "knownIssues" | "alertRules">,
  ) {}

  async runReconcileLoop(beforeReconcile: () => unknown): Promise<never> {
    for (let lastErrorMessage = ""; ; await sleep(RECONCILE_INTERVAL_MS)) {
      try {
        await beforeReconcile();
        await this.reconcileCollections();
        lastErrorMessage = "";
      } catch (error) {
        if (getErrorMessage(error) !== lastErrorMessage)
          console.error(`The store is unavailable: ${(lastErrorMessage = getErrorMessage(error))}`);
      }
    }
  }

  /** Acquires the lock before setting the state, or a replica without the collection's token could acquire it first. */
  async runCollection(id: string): Promise<void> {
    const releaseLock = await this.acquireLock(id);
    await setCollectionState(this.store, id, "running").finally(
      () => releaseLock && void this.superviseCollection(id, releaseLock),
    );
  }

  private async reconcileCollections(): Promise<void> {
    const collections = await listCollections(this.store);
    for (const id of this.tokens.keys()) {
      if (!collections.some((collection) => collection.id === id && collection.state !== "stopped"))
        this.tokens.delete(id);
    }
    for (const { id } of collections.filter(({ state }) => state === "running")) {
      const releaseLock = await this.acquireLock(id);
      if (releaseLock) void this.superviseCollection(id, releaseLock);
    }
  }

  private async acquireLock(id: string): Promise<(() => Promise<void>) | undefined> {
    if (this.supervisedIds.has(id)) return undefined;
    const releaseLock = await lockCollection(this.store, id);
    if (releaseLock) this.supervisedIds.add(id);
    return releaseLock;
  }

  private async superviseCollection(id: string, releaseLock: () => Promise<void>): Promise<void> {
    try {
      while ((await findCollection(this.store, id))?.state === "running") {
        const exitStatus = await this.runCollectorProcess(id);
        // The lock was lost when a store connection closed.
        if (exitStatus === FENCED_EXIT_STATUS) break;
        if (exitStatus !== 0) await sleep(RESTART_DELAY_MS);
      }
    } catch {
      // The store is unavailable. The reconcile loop logs the error, and restarts the collection later.
    }
    await releaseLock();
    this.supervisedIds.delete(id);
  }

  private runCollectorProcess(id: string): Promise<number | null> {
    const child = fork(createRequire(import.meta.url).resolve("#collector-process"));
    child.send({ id, ...this.settings, token: this.tokens.get(id) } satisfies CollectorJob);
    return new Promise((resolve) => child.on("error", console.error).on("close", resolve));
  }
}
