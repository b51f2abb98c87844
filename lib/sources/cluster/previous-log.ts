import { type LogTail, LogTailReader } from "../../parse/log/log-tail";
import type { ClusterClient } from "./client";
import type { LogTarget } from "./log-targets";

const TAIL_LINE_COUNT = 200;
const STALL_TIMEOUT_MS = 30_000;

/** Returns the tail of the container's last terminated instance, or undefined if its log is empty or was removed. */
export async function fetchPreviousLogTail(
  client: ClusterClient,
  { namespace, pod, container, running }: LogTarget,
  signal: AbortSignal,
): Promise<LogTail | undefined> {
  const readLog = async (
    limits: Record<string, string>,
  ): Promise<{ tail: LogTail; hasLongRecord: boolean }> => {
    const reader = new LogTailReader();
    // Until the container restarts, its current log is that of the terminated instance.
    const query = { container, previous: String(running), timestamps: "true", ...limits };
    const control = { signal, stallTimeoutMs: STALL_TIMEOUT_MS, priority: 1 };
    for await (const chunk of client.stream(
      `/api/v1/namespaces/${namespace}/pods/${pod}/log`,
      query,
      control,
    ))
      reader.write(chunk);
    return { tail: reader.finish(), hasLongRecord: reader.hasLongRecord };
  };
  const lastLines = await readLog({ tailLines: String(TAIL_LINE_COUNT) });
  const { tail } = lastLines.hasLongRecord ? await readLog({}) : lastLines;
  // The kubelet reports a removed log with status 200 and a message that has no timestamp.
  return tail.endTime === undefined ? undefined : tail;
}
