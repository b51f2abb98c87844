import { spawnSync } from "node:child_process";

const ROUND_COUNT = Number(process.env.ROUNDS ?? 3);
/** Node reports only its own resource usage, so this module is preloaded in the child and writes it to file descriptor 3. */
const USAGE_HOOK = `data:text/javascript,
  import { writeSync } from "node:fs";
  import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

export interface Measurement {
  seconds: number;
  cpuSeconds: number;
  peakMiB: number;
}

/** Throws if the command fails. Exit status 1 from `check` is a verdict, not a failure. */
export function measureCommand(command: string, args: string[], cwd?: string): Measurement {
  const start = performance.now();
  const { status, error, output } = spawnSync(command, args, {
    cwd,
    stdio: ["ignore", "ignore", "pipe", "pipe"],
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0 && !(status === 1 && args.includes("check")))
    throw error ?? new Error(`${command} ${args.join(" ")} failed: ${String(output[2])}`);
  const usage = JSON.parse(String(output[3]) || "{}") as Partial<NodeJS.ResourceUsage>;
  const { userCPUTime = 0, systemCPUTime = 0, maxRSS = 0 } = usage;
  return { seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMiB: maxRSS / 1024 };
}

export function measureKubehush(...args: string[]): Measurement {
  return measureCommand(process.execPath, ["--import", USAGE_HOOK, "dist/kubehush.js", ...args]);
}

/** Runs `benchmark` `ROUND_COUNT` times. Returns the run with the median duration, and the maximum peak RSS. */
export async function measureMedian(
  benchmark: () => Measurement | Promise<Measurement>,
): Promise<Measurement> {
  const measurements: Measurement[] = [];
  while (measurements.length < ROUND_COUNT) measurements.push(await benchmark());
  const median = measurements.sort((a, b) => a.seconds - b.seconds)[ROUND_COUNT >> 1]!;
  return { ...median, peakMiB: Math.max(...measurements.map(({ peakMiB }) => peakMiB)) };
}
