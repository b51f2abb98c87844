import type { ReactNode } from "react";
import { formatBytes, formatSeconds } from "@/lib/core/format";
import { Button } from "../ui/button";
import { ProgressBar } from "../ui/progress-bar";
import type { RunningImport } from "./import-provider";

export function ImportProgress({
  name,
  sentBytes,
  totalBytes,
  remainingSeconds,
  cancel,
}: RunningImport): ReactNode {
  const isSent = sentBytes >= totalBytes;
  const percent = isSent ? 100 : Math.floor((100 * sentBytes) / totalBytes);
  const remainingText =
    remainingSeconds === undefined
      ? ""
      : ` · about ${formatSeconds(Math.ceil(remainingSeconds)).replace(".0", "")} left`;
  return (
    <div className="flex w-full max-w-lg flex-col items-center gap-3">
      <p className="max-w-full truncate text-base font-medium">{name}</p>
      <ProgressBar label="Import" percent={percent} />
      <p className="text-muted tabular-nums">
        {isSent
          ? "Grouping and diagnosing…"
          : `Read ${formatBytes(sentBytes)} of ${formatBytes(totalBytes)}${remainingText}`}
      </p>
      <Button onClick={cancel}>Cancel</Button>
    </div>
  );
}
