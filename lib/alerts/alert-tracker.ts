import { isDeepStrictEqual } from "node:util";
import type { Report } from "../analysis/report";
import { type CheckConfig, parseCheckConfig } from "../check/config";
import type { Problem } from "../collect/collected-data";
import { deduplicateBy, listUnique } from "../core/arrays";
import { MINUTE_MS } from "../core/format";
import { sumIntervalMs } from "../core/intervals";
import { indexFindingsByPatternId } from "../explore/filterable-report";
import { type TriageByPatternId, getFindingState, isMuted } from "../explore/triage";
import { CoverageIndex, getSourceKey } from "../mine/patterns/coverage-index";
import { type Alert, type AlertDetails, CONDITIONS, type Condition, type EndReason } from "./alert";
import { createAlert } from "./create-alert";
import { describeCoverageLoss } from "./detect/coverage";
import { detectFaults } from "./detect/faults";
import { detectFloods } from "./detect/floods";
import { detectOverruns } from "./detect/overruns";
import type { DetectionContext, Signal } from "./detect/signal";
import type { AlertRules } from "./rules";

/** The text of an open alert, which includes its rate, is rewritten at most this often. */
const UPDATE_INTERVAL_MS = MINUTE_MS;

export interface Evaluation extends Pick<
  DetectionContext,
  "report" | "dataStartedAt" | "alertingStartedAt" | "now"
> {
  collection: { id: string; name: string };
  /** The sources that cannot be read now. Unlike `report.problems`, it has no past gaps. */
  problems: Problem[];
  triage: TriageByPatternId;
  openAlerts: Alert[];
}

/** Opens, updates and ends the alerts of one collection. Its timers start again with the process, which only delays a change. */
export class AlertTracker {
  private readonly checkConfig: CheckConfig;
  /** By alert id: the first of the consecutive evaluations in which the alert had no signal. */
  private absentSince = new Map<string, number>();
  /** Whether the last evaluation had problems, and the time at which that last changed. */
  private health?: { isFailing: boolean; since: number };

  constructor(private readonly rules: AlertRules) {
    this.checkConfig = parseCheckConfig(rules.checkConfigSource);
  }

  /** Returns the alerts that were opened, updated or ended. */
  evaluate(evaluation: Evaluation): Alert[] {
    const { collection, report, problems, openAlerts, now } = evaluation;
    const isFailing = problems.length > 0;
    if (this.health?.isFailing !== isFailing) this.health = { isFailing, since: now };
    const context = createContext(evaluation);
    const currentPatternIds = new Set(report.patterns.map(({ id }) => id));

    const signalsByAlert = new Map<Alert, Signal[]>(openAlerts.map((alert) => [alert, []]));
    for (const signal of this.detectSignals(evaluation, context)) {
      const alerts = selectAlerts([...signalsByAlert.keys()], signal, currentPatternIds);
      for (const alert of alerts) signalsByAlert.get(alert)!.push(signal);
      if (alerts.length === 0 && signal.state !== "continuing")
        signalsByAlert.set(createAlert(collection, signal, now), [signal]);
    }

    const changedAlerts: Alert[] = [];
    const absentSince = new Map<string, number>();
    for (const [alert, signals] of signalsByAlert) {
      if (signals.length > 0) {
        const details = mergeDetails(alert.details, signals, currentPatternIds);
        const isDue = !alert.isSuppressed && now - alert.updatedAt >= UPDATE_INTERVAL_MS;
        if (!openAlerts.includes(alert) || isDue || hasNewSubjects(alert.details, details))
          changedAlerts.push({ ...alert, details, updatedAt: now });
        continue;
      }
      absentSince.set(alert.id, this.absentSince.get(alert.id) ?? now);
      const reason = this.findEndReason(alert, absentSince.get(alert.id)!, evaluation, context);
      if (reason) changedAlerts.push({ ...alert, updatedAt: now, end: { time: now, reason } });
    }
    this.absentSince = absentSince;
    return changedAlerts;
  }

  /** In the order of `CONDITIONS`. */
  private detectSignals(
    { collection, problems, openAlerts, now }: Evaluation,
    context: DetectionContext,
  ): Signal[] {
    const { conditions, flood, coverageLostAfter } = this.rules;
    const endRates = Object.fromEntries(
      openAlerts.flatMap(({ details }) => Object.entries(details.floodEndRates)),
    );
    const coverageState = now - this.health!.since >= coverageLostAfter ? "new" : "continuing";
    const detectors: Record<Condition, () => Signal[]> = {
      fix: () => detectFaults(context),
      flood: () => detectFloods(context, flood, endRates),
      budget: () => detectOverruns(context, this.checkConfig),
      coverage: () =>
        problems.length > 0 ? [describeCoverageLoss(collection, problems, coverageState)] : [],
    };
    return CONDITIONS.flatMap((condition) => (conditions.includes(condition) ? detectors[condition]() : []));
  }

  private findEndReason(
    { details: { conditions, patternIds, sources } }: Alert,
    absentSince: number,
    { triage, now }: Evaluation,
    { coverage }: DetectionContext,
  ): EndReason | undefined {
    const { resolveAfter } = this.rules;
    if (!conditions.some((condition) => this.rules.conditions.includes(condition))) return "disabled";
    if (patternIds.length > 0 && patternIds.every((id) => isMuted(triage, id))) return "muted";
    const { isFailing, since } = this.health!;
    const wasFullyCovered = !isFailing && now - Math.max(absentSince, since) >= resolveAfter;
    const isSilent = (source: AlertDetails["sources"][number]): boolean => {
      const intervals = coverage.getIntervals(source);
      // A source without intervals has left retention, or is not read.
      if (intervals.length === 0) return wasFullyCovered;
      const coveredMs = sumIntervalMs(intervals, absentSince);
      return coveredMs > 0 && coveredMs >= resolveAfter;
    };
    return (sources.length > 0 ? sources.every(isSilent) : wasFullyCovered) ? "resolved" : undefined;
  }
}

function createContext(evaluation: Evaluation): DetectionContext {
  const { collection, report, triage, dataStartedAt, alertingStartedAt, now } = evaluation;
  const isFindingMuted = ({ patternIds }: Report["findings"][number]): boolean =>
    getFindingState(triage, patternIds) === "muted";
  return {
    collectionId: collection.id,
    report,
    patterns: report.patterns.filter(({ id, active }) => active && !isMuted(triage, id)),
    findings: report.findings.filter((finding) => finding.active && !isFindingMuted(finding)),
    findingByPatternId: indexFindingsByPatternId(report),
    coverage: new CoverageIndex(report.collected.sources),
    dataStartedAt,
    alertingStartedAt,
    now,
  };
}

/**
 * Returns the `alerts` that `signal` keeps open. A sent alert takes every new condition of its subject. A suppressed
 * alert takes only its own, so that an old fault still alerts when it starts to flood.
 */
function selectAlerts(alerts: Alert[], signal: Signal, currentPatternIds: Set<string>): Alert[] {
  const related = alerts.filter((alert) => hasSameSubject(alert, signal, currentPatternIds));
  const sameCondition = related.filter(({ details }) => details.conditions.includes(signal.condition));
  return sameCondition.length > 0 || signal.state !== "new"
    ? sameCondition
    : related.filter(({ isSuppressed }) => !isSuppressed);
}

/** More evidence can move a pattern to another finding, and a more general template can replace a pattern's id. */
function hasSameSubject({ key, details }: Alert, signal: Signal, currentPatternIds: Set<string>): boolean {
  if (key === signal.key || details.patternIds.some((id) => signal.details.patternIds.includes(id)))
    return true;
  return (
    details.conditions.includes(signal.condition) &&
    !details.patternIds.some((id) => currentPatternIds.has(id)) &&
    details.sources.some((source) => signal.details.sources.map(getSourceKey).includes(getSourceKey(source)))
  );
}

/** Takes the text from the first of `signals`, and adds the subjects of all to `previous`. */
function mergeDetails(
  previous: AlertDetails,
  signals: Signal[],
  currentPatternIds: Set<string>,
): AlertDetails {
  const all = [previous, ...signals.map(({ details }) => details)];
  return {
    ...signals[0]!.details,
    conditions: listUnique(all.flatMap(({ conditions }) => conditions)),
    patternIds: listUnique(all.flatMap(({ patternIds }) => patternIds)).filter((id) =>
      currentPatternIds.has(id),
    ),
    floodEndRates: Object.fromEntries(all.flatMap(({ floodEndRates }) => Object.entries(floodEndRates))),
    sources: deduplicateBy(
      all.flatMap(({ sources }) => sources),
      getSourceKey,
    ),
  };
}

function hasNewSubjects(previous: AlertDetails, current: AlertDetails): boolean {
  return (["conditions", "patternIds", "floodEndRates"] as const).some(
    (field) => !isDeepStrictEqual(previous[field], current[field]),
  );
}
