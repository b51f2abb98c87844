import { saveAlerts } from "../../db/alerts";
import { COLLECTOR_TIMEOUT_MS, readAnalysisName } from "../../db/analyses";
import { type Collection, listCollections } from "../../db/collections";
import type { Store } from "../../db/schema";
import { createAlert } from "../../lib/alerts/create-alert";
import { describeCoverageLoss } from "../../lib/alerts/detect/coverage";

/** Opens the `coverage` alert of a collector that cannot do so itself. The collector resolves it once it runs again. */
export class CollectorMonitor {
  /** By collection id: the first of the consecutive checks in which its collector was down. */
  private downSince = new Map<string, number>();

  constructor(
    private readonly store: Store,
    private readonly delayMs: number,
  ) {}

  async checkCollectors(now: number): Promise<void> {
    const { store } = this;
    const downCollections = (await listCollections(store)).filter((collection) => isDown(collection, now));
    this.downSince = new Map(downCollections.map(({ id }) => [id, this.downSince.get(id) ?? now]));
    for (const { id, health } of downCollections) {
      if (now - this.downSince.get(id)! < this.delayMs) continue;
      const collection = { id, name: (await readAnalysisName(store, id)) ?? id };
      const problem = { path: "collector", reason: health.failure ?? "it is not reporting" };
      // The store drops this alert if the collection already has one.
      await saveAlerts(store, [
        createAlert(collection, describeCoverageLoss(collection, [problem], "new"), now),
      ]);
    }
  }
}

/** A collection that a user paused is not down. */
function isDown({ state, health, createdAt }: Collection, now: number): boolean {
  if (state !== "running") return state === "paused" && health.failure !== undefined;
  return now - Math.max(health.publishedAt, createdAt) >= COLLECTOR_TIMEOUT_MS;
}
