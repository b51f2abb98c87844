import { groupBy, sumBy } from "../../core/arrays";
import { MINUTE_MS } from "../../core/format";
import { getBucketDuration, getBucketStart } from "../../mine/model/series";
import { mergeSeenRanges } from "../../mine/model/summary";
import type { WorkloadRef } from "../../mine/patterns/workload-resolver";
import type { AnnotatedPattern } from "../model/annotated-pattern";
import { sumCounts } from "../model/extract-facts";
import type { Finding } from "../model/finding";
import type { RuleContext } from "../model/rule-context";

/** Operators keep converging for this long after the ClusterVersion reports completion. */
export const INSTALL_GRACE_MS = 10 * MINUTE_MS;
const STOP_MARGIN = { beforeMs: MINUTE_MS, afterMs: 5 * MINUTE_MS };
const MIN_SHARE_NEAR_STOPS = 0.9;
/** Equal to one probe failure every 10 s during `STOP_MARGIN.afterMs`. */
const MAX_EVENTS_PER_STOP = 30;
const LONG_PAUSE_SECONDS = 150;
/** Matches the errors that clients log while an API server or an etcd member is replaced. */
const CONTROL_PLANE_TARGET =
  /:(?:6443|2379)\b|\.0\.1:443\b|kubernetes\.default|unable to handle the request|\/readyz|renew lease|leader ?election lost/;
const CONTROL_PLANE_WORKLOAD = /^(?:(?:kube-)?apiserver|etcd)$/;

interface WorkloadStops extends WorkloadRef {
  /** Times at which the workload's containers were stopped, or a rollout began. */
  stopTimes: number[];
}

/** Classifies a fault as confined to an install, confined to rollouts, or neither. */
export class ChurnClassifier {
  private readonly workloadStops: WorkloadStops[];
  private readonly settledAt: number;
  private readonly stopTimesCache = new Map<string, number[]>();

  constructor({ clusterData }: RuleContext) {
    // A failed liveness probe also emits `Killing`, with a different message.
    const stops = clusterData.events
      .filter(({ reason, message }) => reason === "Killing" && message.startsWith("Stopping container"))
      .map(({ namespace, object, lastSeen }) => ({
        namespace,
        lastSeen,
        ...clusterData.workloads.resolveWorkload(object.kind, namespace, object.name),
      }));
    // Events expire after an hour or three, while a ReplicaSet or ControllerRevision keeps the time of its rollout.
    const rollouts = clusterData.clusterState.rollouts.map(({ namespace, workload, startedAt }) => ({
      namespace,
      workload,
      lastSeen: startedAt,
    }));
    this.workloadStops = groupBy(
      [...stops, ...rollouts],
      ({ namespace, workload }) => `${namespace}/${workload}`,
    ).map((group) => ({
      ...group[0],
      stopTimes: group.flatMap(({ lastSeen }) => lastSeen ?? []),
    }));
    this.settledAt = clusterData.version?.settledAt ?? -Infinity;
  }

  classifyFault(annotatedPatterns: AnnotatedPattern[], active: boolean): Finding["during"] {
    const { lastSeen } = mergeSeenRanges(annotatedPatterns.map(({ pattern }) => pattern));
    if (lastSeen === null) return undefined;
    if (!active && lastSeen <= this.settledAt + INSTALL_GRACE_MS) return "install";
    return sumBy(annotatedPatterns, (annotated) => this.countNearStops(annotated)) >=
      MIN_SHARE_NEAR_STOPS * sumCounts(annotatedPatterns)
      ? "rollout"
      : undefined;
  }

  private countNearStops(annotated: AnnotatedPattern): number {
    const needsControlPlane = annotated.mayReportFailure && CONTROL_PLANE_TARGET.test(annotated.text);
    const stopTimes = this.getRelatedStopTimes(annotated, needsControlPlane);
    if (stopTimes.length === 0 || isContinuous(annotated)) return 0;
    const { series } = annotated.pattern;
    const isNearStop = (time: number, durationMs = series.stepMs): boolean =>
      time < this.settledAt ||
      stopTimes.some(
        (stop) => time + durationMs > stop - STOP_MARGIN.beforeMs && time < stop + STOP_MARGIN.afterMs,
      );
    if (annotated.pattern.timesEstimated) {
      // Of a counted event, only `firstSeen` and `lastSeen` are observed times.
      const maxCount =
        MAX_EVENTS_PER_STOP * new Set(stopTimes.map((stop) => Math.floor(stop / MINUTE_MS))).size;
      const instancesNearStops = annotated.pattern.instances.filter(
        ({ firstSeen, lastSeen }) => isNearStop(firstSeen ?? NaN) && isNearStop(lastSeen ?? NaN),
      );
      return Math.min(
        maxCount,
        sumBy(instancesNearStops, ({ count }) => count),
      );
    }
    return sumBy(series.counts, (count, index) =>
      isNearStop(getBucketStart(series, index), getBucketDuration(series, index)) ? count : 0,
    );
  }

  private getRelatedStopTimes(
    { subject, subjectKey }: AnnotatedPattern,
    needsControlPlane: boolean,
  ): number[] {
    const key = `${subjectKey} ${needsControlPlane}`;
    const stopTimes =
      this.stopTimesCache.get(key) ??
      this.workloadStops
        .filter(
          (rollout) =>
            isRelated(subject, rollout) ||
            (needsControlPlane && CONTROL_PLANE_WORKLOAD.test(rollout.workload)),
        )
        .flatMap(({ stopTimes }) => stopTimes);
    this.stopTimesCache.set(key, stopTimes);
    return stopTimes;
  }
}

/** True if `subject` is the workload of `rollout`, is named after it (`etcd-guard`), or is its operator. */
function isRelated(subject: WorkloadRef, rollout: WorkloadRef): boolean {
  if (subject.namespace === `${rollout.namespace}-operator`) return true;
  const hasWorkloadPrefix = `${subject.workload}-`.startsWith(`${rollout.workload}-`);
  return hasWorkloadPrefix && (subject.namespace === rollout.namespace || subject.namespace === "");
}

/** True if the pattern has few long pauses. Such a fault is independent of the rollouts that it overlaps. */
function isContinuous(annotated: AnnotatedPattern): boolean {
  const { gaps, active, periodSeconds } = annotated.pattern;
  // A counted event has no real intervals.
  if (annotated.isEvent || !active || !annotated.isSustained) return false;
  const sumSeconds = (bins: typeof gaps): number => sumBy(bins, ({ seconds, count }) => seconds * count);
  const hasFewPauses =
    sumSeconds(gaps.filter(({ seconds }) => seconds > LONG_PAUSE_SECONDS)) < sumSeconds(gaps) / 4;
  return hasFewPauses || (periodSeconds ?? Infinity) <= STOP_MARGIN.afterMs / 1000;
}
