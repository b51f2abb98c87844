import type { ReactNode } from "react";
import { formatEmitter, formatPlural, formatSeconds } from "@/lib/core/format";
import type { FindingTimeline, TimelineTransition } from "@/lib/history/finding-timeline";
import type { DatedRollout } from "@/lib/history/rollouts";
import { Time } from "../preferences/time";
import { Badge } from "../ui/badge";
import { Card } from "../ui/card";

const MAX_ROWS = 20;
const TRANSITION_BADGES = {
  opened: <Badge variant="fix">Opened</Badge>,
  reopened: <Badge variant="fix">Reopened</Badge>,
  resolved: <Badge variant="quiet">Resolved</Badge>,
};

/** A finding's transitions and its workload's rollouts in one list, newest first. */
export function FindingHistoryCard({ timeline }: { timeline: FindingTimeline }): ReactNode {
  const { finding, transitions, rollouts } = timeline;
  const rows = [
    ...rollouts.map((rollout) => ({
      time: rollout.startedAt,
      badge: <Badge>{rollout.isRollback ? "Rollback" : "Rollout"}</Badge>,
      text: (
        <span className="text-muted">
          {rollout.kind} {formatEmitter(rollout)}, <Revision rollout={rollout} />
        </span>
      ),
    })),
    ...transitions.map((transition) => ({
      time: transition.changedAt,
      badge: TRANSITION_BADGES[transition.change],
      text: <TransitionText transition={transition} />,
    })),
  ]
    .sort((a, b) => a.time - b.time)
    .reverse();
  if (rows.length === 0) return null;
  const notes = [
    rows.length > MAX_ROWS &&
      `${formatPlural(rows.length - MAX_ROWS, "earlier entry is", "earlier entries are")} not shown.`,
    rollouts.length === 0 && `No rollout of ${formatEmitter(finding)} is known.`,
  ].filter(Boolean);
  return (
    <Card title="History">
      <ol className="space-y-2">
        {rows.slice(0, MAX_ROWS).map(({ time, badge, text }, index) => (
          <li key={index} className="flex flex-wrap items-baseline gap-x-4 gap-y-1">
            <span className="tabular-nums">
              <Time time={time} />
            </span>
            <span className="w-20">{badge}</span>
            <span className="min-w-60 flex-1 wrap-anywhere">{text}</span>
          </li>
        ))}
      </ol>
      {notes.length > 0 && <p className="text-muted mt-3 text-xs">{notes.join(" ")}</p>}
    </Card>
  );
}

function TransitionText({ transition }: { transition: TimelineTransition }): ReactNode {
  const { change, changedAt, rollout, mayBeEarlier } = transition;
  const leadSeconds = rollout ? (changedAt - rollout.startedAt) / 1000 : 0;
  return (
    <>
      {rollout && (
        <>
          {change === "resolved" ? "Ended" : "Began"} {formatSeconds(Math.abs(leadSeconds))}{" "}
          {leadSeconds < 0 ? "before" : "after"} the {rollout.isRollback ? "rollback to" : "rollout of"}{" "}
          <Revision rollout={rollout} />.{" "}
        </>
      )}
      {mayBeEarlier && (
        <span className="text-muted">
          This is its oldest record that was read, so it may have begun earlier.
        </span>
      )}
    </>
  );
}

function Revision({ rollout: { revision, images } }: { rollout: DatedRollout }): ReactNode {
  return (
    <>
      {revision === undefined ? "an earlier revision" : `revision ${revision}`}
      {images.length > 0 && (
        <>
          : <code className="text-xs">{images.join(", ")}</code>
        </>
      )}
    </>
  );
}
