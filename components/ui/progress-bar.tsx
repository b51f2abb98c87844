import { Progress } from "radix-ui";
import type { ReactNode } from "react";

export function ProgressBar({ label, percent }: { label: string; percent: number }): ReactNode {
  return (
    <Progress.Root
      value={percent}
      aria-label={label}
      className="bg-line h-2 w-full overflow-hidden rounded-full"
    >
      {/* Not animated: without a GPU, the animation slows an import on the same machine by about 10%. */}
      <Progress.Indicator className="bg-accent h-full" style={{ width: `${percent}%` }} />
    </Progress.Root>
  );
}
