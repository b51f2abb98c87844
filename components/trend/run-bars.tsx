import Link from "next/link";
import type { ReactNode } from "react";
import { STATUS_LABELS, describeRate, formatRunNumber, getRelativeRate } from "@/lib/trend/describe";
import type { RunHistory, RunStatus, TrendRun } from "@/lib/trend/trend";

const MIN_BAR_PERCENT = 15;

interface Props {
  history: RunHistory;
  runs: TrendRun[];
  getHref: (runIndex: number, id: string) => string;
}

/** One mark for each run. A bar links to the finding or pattern in that run. */
export function RunBars({ history, runs, getHref }: Props): ReactNode {
  return (
    <div className="flex gap-0.5">
      {history.results.map((result, runIndex) => {
        const { status, id } = result;
        const { name, cluster } = runs[runIndex]!;
        const run = [formatRunNumber(runIndex), name, cluster.version].filter(Boolean).join(" ");
        const label = `${run}: ${status === "present" ? describeRate(result) : STATUS_LABELS[status]}`;
        const props = {
          title: label,
          "aria-label": label,
          className: `flex h-7 shrink-0 ${runs.length > 16 ? "w-2.5" : "w-6"}`,
          children: <StatusMark status={status} relativeRate={getRelativeRate(result, history)} />,
        };
        return id ? (
          <Link key={runIndex} href={getHref(runIndex, id)} prefetch={false} {...props} />
        ) : (
          <span key={runIndex} role="img" {...props} />
        );
      })}
    </div>
  );
}

export function RunLegend(): ReactNode {
  return (
    <ul aria-label="Legend" className="text-muted flex flex-wrap gap-x-5 gap-y-1 text-xs">
      {(Object.keys(STATUS_LABELS) as RunStatus[]).map((status) => (
        <li key={status} className="flex items-center gap-1.5">
          <span aria-hidden className="flex size-4">
            <StatusMark status={status} relativeRate={1} />
          </span>
          {status === "present" ? "present, by rate relative to the row's peak" : STATUS_LABELS[status]}
        </li>
      ))}
    </ul>
  );
}

function StatusMark({ status, relativeRate }: { status: RunStatus; relativeRate: number }): ReactNode {
  if (status === "not collected")
    return <span className="border-muted/60 flex-1 rounded-xs border border-dashed" />;
  return (
    <span className="bg-well text-muted flex flex-1 items-end justify-center overflow-hidden rounded-xs text-xs">
      {status === "undecided" && <span className="self-center">?</span>}
      {status === "absent" && <span className="bg-muted h-px flex-1" />}
      {status === "present" && (
        <span
          className="bg-accent flex-1"
          style={{ height: `${Math.max(MIN_BAR_PERCENT, 100 * relativeRate)}%` }}
        />
      )}
    </span>
  );
}
