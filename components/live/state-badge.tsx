import { LoaderCircle, Pause, Radio, Square, TriangleAlert, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import type { CollectorPhase } from "@/lib/collect/live/health";
import { Badge } from "../ui/badge";

const STATE_BADGES = {
  starting: { label: "Starting", variant: "neutral", Icon: LoaderCircle },
  running: { label: "Live", variant: "quiet", Icon: Radio },
  stalled: { label: "Not reporting", variant: "fix", Icon: TriangleAlert },
  paused: { label: "Paused", variant: "review", Icon: Pause },
  stopped: { label: "Stopped", variant: "neutral", Icon: Square },
  unknown: { label: "State unknown", variant: "fix", Icon: Unplug },
} as const;

export function StateBadge({ phase }: { phase: CollectorPhase | "unknown" }): ReactNode {
  const { label, variant, Icon } = STATE_BADGES[phase];
  return (
    <Badge variant={variant}>
      <Icon aria-hidden /> {label}
    </Badge>
  );
}
