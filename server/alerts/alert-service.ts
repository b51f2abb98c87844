import { closeOrphanedAlerts, pruneAlerts } from "../../db/alerts";
import type { Store } from "../../db/schema";
import type { AlertConfig } from "../../lib/alerts/config";
import { DAY_MS } from "../../lib/core/format";
import { sleepUnlessAborted } from "../../lib/sources/http/backoff";
import { CollectorMonitor } from "./collector-monitor";
import { Dispatcher } from "./dispatcher";
import { ErrorLog } from "./error-log";

/** Slack accepts one message per second. */
const SEND_INTERVAL_MS = 1000;
const MAINTENANCE_INTERVAL_MS = 5000;
const ENDED_ALERT_RETENTION_MS = 7 * DAY_MS;

/** Sends the alerts of a store, with one loop per receiver so that a slow receiver delays no other. */
export class AlertService {
  private readonly stopController = new AbortController();
  private readonly dispatchers: Dispatcher[];
  private readonly monitor?: CollectorMonitor;
  private loops: Promise<void>[] = [];

  /** With `collectionId`, it handles only that collection, whose collector runs in this process. */
  constructor(
    private readonly store: Store,
    { receivers, rules, externalUrl }: AlertConfig,
    collectionId?: string,
  ) {
    if (collectionId === undefined && rules.conditions.includes("coverage"))
      this.monitor = new CollectorMonitor(store, rules.coverageLostAfter);
    this.dispatchers = receivers.map(
      (receiver) => new Dispatcher(store, receiver, externalUrl, collectionId),
    );
  }

  start(): void {
    const { store } = this;
    this.loops = [
      ...this.dispatchers.map((dispatcher) => this.runLoop(SEND_INTERVAL_MS, () => dispatcher.sendBatch())),
      this.runLoop(MAINTENANCE_INTERVAL_MS, async () => {
        await closeOrphanedAlerts(store, Date.now());
        await pruneAlerts(store, Date.now() - ENDED_ALERT_RETENTION_MS);
        await this.monitor?.checkCollectors(Date.now());
      }),
    ];
  }

  /** Sends what is still due to each receiver, until a request fails. */
  async stop(): Promise<void> {
    this.stopController.abort();
    await Promise.all(this.loops);
    await closeOrphanedAlerts(this.store, Date.now());
    await Promise.all(this.dispatchers.map((dispatcher) => dispatcher.flush()));
  }

  private async runLoop(intervalMs: number, runStep: () => Promise<unknown>): Promise<void> {
    const { signal } = this.stopController;
    const errorLog = new ErrorLog("Cannot process alerts");
    for (; !signal.aborted; await sleepUnlessAborted(intervalMs, signal)) {
      await runStep().then(
        () => errorLog.clear(),
        (error: unknown) => errorLog.report(error),
      );
    }
  }
}
