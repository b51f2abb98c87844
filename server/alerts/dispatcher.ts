import {
  type Delivery,
  type DeliveryScope,
  enqueueDeliveries,
  listDueDeliveries,
  lockReceiver,
  recordAttempt,
} from "../../db/alert-deliveries";
import type { Store } from "../../db/schema";
import { createNotification } from "../../lib/alerts/receivers/notification";
import type { Receiver } from "../../lib/alerts/receivers/receiver";
import { Backoff } from "../../lib/sources/http/backoff";
import { ErrorLog } from "./error-log";

/** Alerts that are due together share a request, so that a cluster-wide fault is one Slack message. */
const MAX_BATCH_SIZE = 100;

/** Sends the stored alerts to one receiver. Servers that share a store take turns under the receiver's lock. */
export class Dispatcher {
  private readonly backoff = new Backoff();
  private readonly errorLog: ErrorLog;
  private readonly scope: DeliveryScope;
  private retryAt = 0;

  constructor(
    private readonly store: Store,
    private readonly receiver: Receiver,
    private readonly externalUrl: string | undefined,
    collectionId?: string,
  ) {
    this.scope = { receiver: receiver.name, collectionId };
    this.errorLog = new ErrorLog(`Cannot send alerts to ${receiver.name}`);
  }

  /** Makes at most one request. Resolves to true if the receiver accepted one. */
  async sendBatch(): Promise<boolean> {
    const { store, receiver } = this;
    await enqueueDeliveries(store, this.scope);
    // In PostgreSQL each lock takes a new connection, so it is not acquired while nothing is due.
    if (Date.now() < this.retryAt || (await this.listDue(1)).length === 0) return false;
    const releaseLock = await lockReceiver(store, receiver.name);
    if (!releaseLock) return false;
    try {
      const deliveries = await this.listDue(MAX_BATCH_SIZE);
      return deliveries.length > 0 && (await this.sendDeliveries(deliveries));
    } finally {
      await releaseLock();
    }
  }

  /** Sends all that is due, without waiting for the backoff, until a request fails. */
  async flush(): Promise<void> {
    this.retryAt = 0;
    while (await this.sendBatch());
  }

  private listDue(limit: number): Promise<Delivery[]> {
    const { refreshIntervalMs } = this.receiver.protocol;
    const refreshBefore = refreshIntervalMs === undefined ? 0 : Date.now() - refreshIntervalMs;
    return listDueDeliveries(this.store, this.scope, { refreshBefore, limit });
  }

  private async sendDeliveries(deliveries: Delivery[]): Promise<boolean> {
    const { store, receiver } = this;
    // An alert that ended during an outage of the receiver is still sent as firing first.
    const alerts = deliveries.map(({ alert, state }) =>
      state === "queued" ? { ...alert, end: undefined } : alert,
    );
    const failure = await receiver.send(alerts.map((alert) => createNotification(alert, this.externalUrl)));
    const shouldRetry = failure !== undefined && !failure.isPermanent;
    if (shouldRetry)
      this.retryAt = Date.now() + Math.max(this.backoff.getNextDelayMs(), failure.retryAfterMs ?? 0);
    else this.backoff.reset();
    if (failure) this.errorLog.report(failure.message);
    else this.errorLog.clear();

    const advanced = alerts.map((alert): Delivery => ({ alert, state: alert.end ? "ended" : "firing" }));
    await recordAttempt(store, receiver.name, shouldRetry ? deliveries : advanced, {
      time: Date.now(),
      error: failure?.message,
    });
    return failure === undefined;
  }
}
