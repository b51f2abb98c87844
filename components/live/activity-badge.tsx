import { CircleStop, Sparkles, TrendingUp } from "lucide-react";
import type { ReactNode } from "react";
import { formatRate } from "@/lib/core/format";
import type { Activity } from "@/lib/mine/patterns/pattern";
import { Time } from "../preferences/time";
import { Badge } from "../ui/badge";

const ACTIVITY_BADGES = {
  new: { label: "New", variant: "fix", Icon: Sparkles, preposition: "since" },
  rising: { label: "Rising", variant: "review", Icon: TrendingUp, preposition: "since" },
  stopped: { label: "Stopped", variant: "quiet", Icon: CircleStop, preposition: "at" },
} as const;

/** The mark of a pattern or finding, with its time and rates. Renders nothing without `activity`. */
export function ActivityBadge({ activity }: { activity?: Activity }): ReactNode {
  if (!activity) return null;
  const { changedAt, ratePerMinute, previousRatePerMinute } = activity;
  const { label, variant, Icon, preposition } = ACTIVITY_BADGES[activity.change];
  return (
    <span className="text-muted flex flex-wrap items-center gap-x-1.5 text-xs">
      <Badge variant={variant}>
        <Icon aria-hidden /> {label}
      </Badge>{" "}
      <span>
        {preposition} <Time time={changedAt} />
        {ratePerMinute > 0 && ` · now ${formatRate(ratePerMinute)}`}
        {previousRatePerMinute > 0 && ` · was ${formatRate(previousRatePerMinute)}`}
      </span>
    </span>
  );
}
