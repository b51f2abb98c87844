import { initializeAlerting, listOpenAlerts, saveAlerts } from "../../db/alerts";
import { readAnalysisName } from "../../db/analyses";
import type { Collection } from "../../db/collections";
import type { DatabaseHandle, Store } from "../../db/schema";
import { readTriageBook } from "../../db/triage";
import { FencedError } from "../../db/write-ahead-log";
import { AlertTracker } from "../../lib/alerts/alert-tracker";
import type { AlertRules } from "../../lib/alerts/rules";
import type { Report } from "../../lib/analysis/report";
import type { Problem } from "../../lib/collect/collected-data";
import { ErrorLog } from "./error-log";

/** An open page causes a publish twice a second. */
const MIN_INTERVAL_MS = 5000;

/** Runs in the collector, and only writes alerts to the store. Another loop sends them, so no receiver can delay collection. */
export class AlertEvaluator {
  private readonly tracker: AlertTracker;
  private readonly errorLog = new ErrorLog("Cannot evaluate alerts");
  /** Conditions that begin after this are new, unless the store has an earlier start. */
  private readonly createdAt = Date.now();
  private alertingStartedAt?: number;
  private evaluatedAt = 0;

  constructor(
    private readonly store: Store,
    private readonly collection: Collection,
    rules: AlertRules,
    private readonly assertCurrent: (transaction: DatabaseHandle) => Promise<void>,
  ) {
    this.tracker = new AlertTracker(rules);
  }

  /** `problems` are the sources that cannot be read now. Rejects only if this collector was replaced. */
  async evaluateReport(report: Report, problems: Problem[], now: number): Promise<void> {
    if (now - this.evaluatedAt < MIN_INTERVAL_MS) return;
    this.evaluatedAt = now;
    try {
      await this.updateAlerts(report, problems, now);
      this.errorLog.clear();
    } catch (error) {
      if (error instanceof FencedError) throw error;
      this.errorLog.report(error);
    }
  }

  private async updateAlerts(report: Report, problems: Problem[], now: number): Promise<void> {
    const { store } = this;
    const { id, createdAt, settings } = this.collection;
    const changedAlerts = this.tracker.evaluate({
      collection: { id, name: (await readAnalysisName(store, id)) ?? id },
      report,
      problems,
      triage: await readTriageBook(store),
      openAlerts: await listOpenAlerts(store, id),
      dataStartedAt: createdAt - settings.scope.sinceSeconds * 1000,
      alertingStartedAt: (this.alertingStartedAt ??= await initializeAlerting(store, id, this.createdAt)),
      now,
    });
    if (changedAlerts.length === 0) return;
    await store.transaction().execute(async (transaction) => {
      await this.assertCurrent(transaction);
      await saveAlerts(transaction, changedAlerts);
    });
  }
}
