import { MINUTE_MS, formatEmitter } from "../core/format";
import type { Finding } from "../diagnose/model/finding";
import type { FindingDigest, FindingTransition } from "./finding-history";
import type { DatedRollout } from "./rollouts";

/** A rollout is named only if it began at most this long before a transition. */
const MAX_ROLLOUT_LEAD_MS = 30 * MINUTE_MS;
/** The `Recreate` strategy stops the old pods before it creates a revision, and a reopening is dated by its bucket. */
const MAX_ROLLOUT_LAG_MS = MINUTE_MS;

export interface TimelineTransition extends Pick<FindingTransition, "change" | "changedAt"> {
  /** Set if `changedAt` is only the oldest record that was read: the logs of earlier pods are not available. */
  mayBeEarlier?: true;
  /** The rollout of the finding's workload just before the transition. */
  rollout?: DatedRollout;
}

/** Both lists are oldest first. */
export interface FindingTimeline {
  finding: Omit<FindingDigest, "patternIds">;
  transitions: TimelineTransition[];
  rollouts: DatedRollout[];
}

interface TimelineInput {
  /** Undefined if the finding has left the results. */
  finding?: Finding;
  /** The finding's stored transitions. A bundle has none. */
  transitions: FindingTransition[];
  rollouts?: DatedRollout[];
  /** The start of a live collection. */
  startedAt?: number;
}

/** Returns undefined if the finding is in neither the results nor the history. */
export function buildFindingTimeline(input: TimelineInput): FindingTimeline | undefined {
  const digest = input.finding ?? input.transitions.at(-1)?.finding;
  if (!digest) return undefined;
  const { id, rule, verdict, namespace, workload, title } = digest;
  const rollouts = (input.rollouts ?? []).filter(
    (rollout) => formatEmitter(rollout) === formatEmitter(digest),
  );
  const changes = input.transitions.length > 0 ? input.transitions : deriveTransitions(input.finding!);
  const transitions: TimelineTransition[] = [];
  for (const { change, changedAt } of changes) {
    const previous = transitions.at(-1);
    const minStartedAt = Math.max(changedAt - MAX_ROLLOUT_LEAD_MS, previous?.changedAt ?? -Infinity);
    const candidates = rollouts.filter(
      (rollout) => rollout.startedAt >= minStartedAt && rollout !== previous?.rollout,
    );
    const maxLagMs = change === "opened" ? 0 : MAX_ROLLOUT_LAG_MS;
    transitions.push({
      change,
      changedAt,
      ...(change === "opened" && changedAt < (input.startedAt ?? Infinity) && { mayBeEarlier: true }),
      rollout:
        candidates.findLast(({ startedAt }) => startedAt <= changedAt) ??
        candidates.find(({ startedAt }) => startedAt <= changedAt + maxLagMs),
    });
  }
  return { finding: { id, rule, verdict, namespace, workload, title }, transitions, rollouts };
}

function deriveTransitions({ firstSeen, lastSeen, active }: Finding): TimelineTransition[] {
  if (firstSeen === null || lastSeen === null) return [];
  const opened = { change: "opened", changedAt: firstSeen } as const;
  return active ? [opened] : [opened, { change: "resolved", changedAt: lastSeen }];
}
