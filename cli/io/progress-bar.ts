import { Presets, SingleBar } from "cli-progress";
import type { ReadProgress } from "../../lib/collect/bundle/read-bundle";
import { formatBytes, formatSeconds } from "../../lib/core/format";

/** Shows a progress bar while `task` runs, if standard error is a TTY. */
export async function runWithStatusBar<Result>(
  task: (updateBar: (fraction: number, status: string) => void) => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY) return task(() => {});
  const bar = new SingleBar(
    { format: "{bar} {status}", barsize: 30, clearOnComplete: true, linewrap: true },
    Presets.shades_classic,
  );
  bar.start(1, 0, { status: "Opening" });
  try {
    return await task((fraction, status) => bar.update(fraction, { status }));
  } finally {
    bar.stop();
  }
}

/** Like `runWithStatusBar`, for a task that reports the bytes that it has read. */
export function runWithProgressBar<Result>(
  task: (onProgress: (progress: ReadProgress) => void) => Promise<Result>,
): Promise<Result> {
  const startedAt = Date.now();
  return runWithStatusBar((updateBar) =>
    task(({ bytes, totalBytes }) => {
      if (!totalBytes) return updateBar(0, `${formatBytes(bytes)} read`);
      const remainingSeconds = Math.ceil(
        (((Date.now() - startedAt) / 1000) * (totalBytes - bytes)) / Math.max(bytes, 1),
      );
      const status =
        bytes < totalBytes
          ? `${formatBytes(bytes)} of ${formatBytes(totalBytes)}, ${formatSeconds(remainingSeconds)} left`
          : "Grouping and diagnosing";
      updateBar(bytes / totalBytes, status);
    }),
  );
}
