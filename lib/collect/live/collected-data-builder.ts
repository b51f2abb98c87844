import { deduplicateBy, groupBy, listUnique, sumBy } from "../../core/arrays";
import { formatTime } from "../../core/format";
import { aggregateRequestCounts } from "../../mine/api-load/request-count-usage";
import { mergeSeenRanges } from "../../mine/model/summary";
import { type MinedPattern, clusterTemplates } from "../../mine/patterns/cluster-templates";
import { getEmitterKey } from "../../mine/patterns/log-patterns";
import { createWorkloadResolver } from "../../mine/patterns/workload-resolver";
import { buildClusterState } from "../../parse/kubernetes/cluster-state";
import type { CollectedData, Problem, SourceCoverage } from "../collected-data";
import type { CollectionTotals } from "./collection-totals";
import type { Collector } from "./collector";
import { listLiveSources } from "./live-coverage";
import type { CollectionSettings } from "./settings";
import type { EmitterLogs } from "./wal-record";

/** Builds `CollectedData`, as a bundle provides it, from stored totals and the collector's current cluster state. */
export class CollectedDataBuilder {
  /** Keyed by emitter. Most emitters have no new lines in a tick, so their patterns are reused. */
  private patternCache = new Map<string, { lines: number; since: number; patterns: MinedPattern[] }>();

  constructor(
    private readonly totals: CollectionTotals,
    private readonly settings: CollectionSettings,
    private readonly startedAt?: number,
  ) {}

  build(collector: Collector | undefined, now: number): CollectedData {
    const { totals } = this;
    const { scope, hasAgents } = this.settings;
    const logs = totals.listLogs();
    const patterns = this.minePatterns(logs);
    const pods = collector?.pods ?? [];
    const allEvents = totals.events.listEvents();
    const workloads = createWorkloadResolver(pods, allEvents);
    // Events have no labels, so `scope.selector` keeps the events of the selected pods' workloads.
    const selectedWorkloads = new Set([
      ...logs.map(({ emitter }) => `${emitter.namespace}/${emitter.workload}`),
      ...pods.map(
        ({ namespace, name }) => `${namespace}/${workloads.resolveWorkload("Pod", namespace, name).workload}`,
      ),
    ]);
    const events = allEvents.filter(
      ({ namespace, object }) =>
        !scope.selector ||
        selectedWorkloads.has(
          `${namespace}/${workloads.resolveWorkload(object.kind, namespace, object.name).workload}`,
        ),
    );
    const { firstSeen, lastSeen } = mergeSeenRanges([
      ...events,
      ...patterns.flatMap(({ summary }) => summary.instances),
    ]);
    const coverage: SourceCoverage = {
      containers: deduplicateBy(
        (scope.logs || hasAgents ? pods : []).flatMap(({ namespace, name, containers }) =>
          containers.map((container) => ({
            namespace,
            workload: workloads.resolveWorkload("Pod", namespace, name).workload,
            container: container.name,
          })),
        ),
        (container) => Object.values(container).join("/"),
      ),
      eventNamespaces:
        collector && scope.events
          ? listUnique([...scope.namespaces, ...pods.map(({ namespace }) => namespace)])
          : [],
      bySelector: scope.selector !== "",
      sources: listLiveSources({ totals, settings: this.settings, patterns, pods, workloads }),
    };
    const clusterState = collector?.statePoller.state ?? buildClusterState();
    return {
      logs: patterns,
      podLines: sumBy(logs, ({ lines }) => lines),
      nodeLines: 0,
      events,
      pods,
      workloads,
      clusterState,
      apiUsage: aggregateRequestCounts(clusterState.apiRequestCounts, now),
      previousLogTails: collector?.previousLogPoller.tails ?? [],
      collected: coverage,
      operators: (collector?.operators ?? []).map((operator) => ({
        ...operator,
        justChanged: now - (operator.changedAt ?? 0) < scope.rolloutGraceSeconds * 1000,
      })),
      version: collector?.version,
      clusterScoped: new Set(collector?.clusterScoped.map(({ plural, group }) => `${plural}.${group}`)),
      window: {
        start: Math.min(firstSeen ?? now, Math.max(this.startedAt ?? now, totals.since), now),
        end: Math.max(lastSeen ?? now, now),
        liveUntil: now,
      },
      startedAt: this.startedAt,
      problems: totals.gaps.map(({ where, from, to, reason }): Problem => ({
        path: where,
        reason: `gap from ${formatTime(from)} to ${formatTime(to)}: ${reason}`,
      })),
    };
  }

  private minePatterns(logs: EmitterLogs[]): MinedPattern[] {
    const { since } = this.totals;
    this.patternCache = new Map(
      groupBy(logs, ({ emitter }) => getEmitterKey(emitter)).map((sameEmitter) => {
        const key = getEmitterKey(sameEmitter[0].emitter);
        const lines = sumBy(sameEmitter, (emitterLogs) => emitterLogs.lines);
        const cached = this.patternCache.get(key);
        if (cached?.lines === lines && cached.since === since) return [key, cached];
        const patterns = clusterTemplates(
          sameEmitter[0].emitter,
          sameEmitter.flatMap(({ groups }) => groups),
        );
        return [key, { lines, since, patterns: patterns.filter(({ summary }) => summary.count > 0) }];
      }),
    );
    return [...this.patternCache.values()].flatMap(({ patterns }) => patterns);
  }
}
