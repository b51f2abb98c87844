import type { CollectedData } from "../collect/collected-data";
import { groupBy, maxBy } from "../core/arrays";
import { formatEmitter } from "../core/format";
import type { Finding } from "../diagnose/model/finding";
import type { Rollout } from "../parse/kubernetes/cluster-state";

/** Limits the size of a live analysis's overview, which every publish rewrites. */
const MAX_RECENT_ROLLOUTS = 200;

export interface DatedRollout extends Rollout {
  /** Set if it restored an earlier revision. `startedAt` is then the creation time of its oldest pod. */
  isRollback?: true;
}

type RolloutSource = Pick<CollectedData, "clusterState" | "pods" | "workloads" | "startedAt">;

/**
 * Returns the rollouts of the workloads of `findings`, oldest first. A live collection adds the latest rollouts since
 * its start, because a fix can remove a finding from the results.
 */
export function listRollouts(source: RolloutSource, findings: Finding[]): DatedRollout[] {
  const workloadNames = new Set(findings.map(formatEmitter));
  const rollouts = groupBy(source.clusterState.rollouts, formatEmitter)
    .flatMap((revisions) => dateRollbacks(revisions, source))
    .sort((a, b) => a.startedAt - b.startedAt);
  const minStartedAt = Math.max(
    source.startedAt ?? Infinity,
    rollouts.at(-MAX_RECENT_ROLLOUTS)?.startedAt ?? -Infinity,
  );
  return rollouts.filter(
    (rollout) => workloadNames.has(formatEmitter(rollout)) || rollout.startedAt >= minStartedAt,
  );
}

/** A rollback gives an old ReplicaSet or ControllerRevision a new number. Only the current one has pods that date it. */
function dateRollbacks(revisions: Rollout[], { pods, workloads }: RolloutSource): DatedRollout[] {
  const isRenumbered = ({ startedAt, revision = 0 }: Rollout): boolean =>
    revisions.some((other) => other.startedAt > startedAt && (other.revision ?? Infinity) < revision);
  const created = revisions.map((rollout) =>
    isRenumbered(rollout) ? { ...rollout, revision: undefined } : rollout,
  );
  const current = maxBy(revisions, ({ revision = 0 }) => revision)!;
  if (!isRenumbered(current)) return created;

  const lastCreatedAt = Math.max(...revisions.map(({ startedAt }) => startedAt));
  const podTimes = pods.flatMap(({ namespace, name, createdAt = 0, deletedAt, containers }) =>
    namespace === current.namespace &&
    createdAt > lastCreatedAt &&
    deletedAt === undefined &&
    current.images.every((image) => containers.some((container) => container.image === image)) &&
    workloads.resolveWorkload("Pod", namespace, name).workload === current.workload
      ? createdAt
      : [],
  );
  return podTimes.length > 0
    ? [...created, { ...current, startedAt: Math.min(...podTimes), isRollback: true }]
    : created;
}
