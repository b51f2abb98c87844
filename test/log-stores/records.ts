import { groupBy } from "../../lib/core/arrays";
import type { LokiStream } from "./loki";

export interface LogRecord {
  time: number;
  namespace: string;
  pod: string;
  container: string;
  line: string;
}

const HOUR_MS = 3_600_000;
/** Recent, because a real Loki looks for older lines only in its storage. */
export const START = Math.floor(Date.now() / HOUR_MS - 2) * HOUR_MS;
export const END = START + HOUR_MS;
export const RANGE = { from: new Date(START).toISOString(), to: new Date(END).toISOString() };

export function createRecords(
  count: number,
  createFields: (index: number) => Partial<LogRecord>,
): LogRecord[] {
  return Array.from({ length: count }, (_, index) => ({
    time: START + index,
    namespace: "shop",
    pod: "api-0",
    container: "api",
    line: `handled request ${index}`,
    ...createFields(index),
  }));
}

function createStatement(
  count: number,
  createLine: (index: number) => string,
  fields: Partial<LogRecord> = {},
) {
  return createRecords(count, (index) => ({
    time: START + 2000 * index,
    line: createLine(index),
    ...fields,
  }));
}

/** Statements that need escaping, that contain each other, and that occur in similarly named workloads. */
export const SHOP_RECORDS = [
  createStatement(
    600,
    () => "I0304 12:00:00.000000       1 leaderelection.go:209] successfully renewed lease shop/api-lock",
    { pod: "operator-0", container: "operator" },
  ),
  createStatement(31, (index) => `cache sync completed in ${index}ms`),
  createStatement(32, (index) => `cache sync completed in ${index}ms but three shards were not ready`),
  createStatement(33, (index) => `cache sync completed in ${index}ms`, { pod: "api-gateway-0" }),
  createStatement(34, (index) => `cache sync completed in ${index}ms`, { namespace: "shop-eu" }),
  createStatement(
    35,
    (index) => String.raw`cannot open "C:\tmp\a b" (mode +rw) AND {retry: ~${index}} || ${"`exit`"} $HOME*?`,
  ),
  createStatement(
    36,
    (index) => JSON.stringify({ level: "warn", msg: 'queue "orders" is über full', depth: index }),
    { container: "queue" },
  ),
  createStatement(
    37,
    (index) => `level=info msg="user logged in" password=hunter${index}x peer=10.0.0.${index}`,
    { container: "login" },
  ),
  createRecords(38, (index) => ({
    pod: `worker-${index % 12}`,
    container: "worker",
    line: `job_${index} was acknowledged by the broker`,
  })),
]
  .flat()
  .sort((a, b) => a.time - b.time);

export function toFluentBitDocument({ time, namespace, pod, container, line }: LogRecord) {
  return {
    "@timestamp": new Date(time).toISOString(),
    stream: "stdout",
    log: line,
    kubernetes: { namespace_name: namespace, pod_name: pod, container_name: container },
  };
}

export function toViaqDocument(record: LogRecord) {
  const { log, stream, ...document } = toFluentBitDocument(record);
  return { ...document, message: log, log_type: "application", level: "default" };
}

export function toLokiStreams(
  records: LogRecord[],
  getLabels = ({ namespace, pod, container }: LogRecord): Record<string, string> => ({
    namespace,
    pod,
    container,
  }),
  getValue = ({ line }: LogRecord): [line: string, metadata?: Record<string, string>] => [line],
): LokiStream[] {
  return groupBy(records, (record) => JSON.stringify(getLabels(record))).map((group) => ({
    stream: getLabels(group[0]),
    values: group.map((record) => [`${record.time}000000`, ...getValue(record)]),
  }));
}
