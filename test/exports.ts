import { stringify } from "csv-stringify/sync";

/** One line of a container. */
export interface SampleRecord {
  /** Whole milliseconds. */
  time: number;
  namespace: string;
  pod: string;
  container: string;
  node: string;
  text: string;
}

/** An export is `head`, then batches of records with `separator` between them, then `tail`. */
interface ExportWriter {
  head?: string;
  formatBatch(records: SampleRecord[]): string;
  separator?: string;
  tail?: string;
}

const toIso = (time: number) => new Date(time).toISOString();
const toNanoseconds = (time: number) => `${time}000000`;
const toKibanaTime = (time: number) =>
  new Date(time)
    .toUTCString()
    .replace(/^\w+, 0?(\d+) (\w+) (\d+) .*/, `$2 $1, $3 @ ${toIso(time).slice(11, 23)}`);
const toLabels = ({ namespace, pod, container, node }: SampleRecord) => ({
  container,
  namespace,
  node_name: node,
  pod,
});
const toMetadata = ({ namespace, pod, container, node }: SampleRecord) => ({
  namespace_name: namespace,
  pod_name: pod,
  container_name: container,
  host: node,
});

const toFluentBit = (record: SampleRecord) => ({
  date: record.time / 1000,
  stream: "stderr",
  logtag: "F",
  log: record.text,
  kubernetes: toMetadata(record),
});

const toViaq = (record: SampleRecord) => ({
  "@timestamp": toIso(record.time),
  hostname: record.node,
  kubernetes: toMetadata(record),
  level: "default",
  log_type: "application",
  message: record.text,
});

const toHit = ({ time, namespace, pod, container, node, text }: SampleRecord) => ({
  _index: "filebeat-000001",
  _id: String(time),
  _source: {
    "@timestamp": toIso(time),
    message: text,
    kubernetes: { namespace, pod: { name: pod }, container: { name: container }, node: { name: node } },
  },
});

const toGoogleEntry = ({ time, namespace, pod, container, node, text }: SampleRecord) => ({
  insertId: String(time),
  labels: { "compute.googleapis.com/resource_name": node },
  logName: "projects/example/logs/stderr",
  resource: {
    type: "k8s_container",
    labels: { namespace_name: namespace, pod_name: pod, container_name: container },
  },
  severity: "ERROR",
  textPayload: text,
  timestamp: toIso(time),
});

function groupByContainer(records: SampleRecord[]) {
  const groups = new Map<string, SampleRecord[]>();
  for (const record of records) {
    const key = `${record.pod}/${record.container}`;
    if (!groups.get(key)?.push(record)) groups.set(key, [record]);
  }
  return [...groups.values()];
}

function toResourceLogs(records: SampleRecord[]) {
  return groupByContainer(records).map((group) => ({
    resource: {
      attributes: (["namespace", "pod", "container", "node"] as const).map((name) => ({
        key: `k8s.${name}.name`,
        value: { stringValue: group[0]![name] },
      })),
    },
    scopeLogs: [
      {
        scope: {},
        logRecords: group.map(({ time, text }) => ({
          timeUnixNano: toNanoseconds(time),
          body: { stringValue: text },
        })),
      },
    ],
  }));
}

function toLokiStreams(records: SampleRecord[]) {
  return groupByContainer(records).map((group) => ({
    stream: toLabels(group[0]!),
    values: group.map(({ time, text }) => [toNanoseconds(time), text]),
  }));
}

function createLinesWriter(convert: (record: SampleRecord) => object): ExportWriter {
  return {
    formatBatch: (records) => records.map((record) => `${JSON.stringify(convert(record))}\n`).join(""),
  };
}

function createDocumentWriter(
  head: string,
  convert: (records: SampleRecord[]) => object[],
  tail: string,
  indent?: number,
): ExportWriter {
  const formatBatch = (records: SampleRecord[]) =>
    JSON.stringify(convert(records), null, indent).slice(1, -1);
  return { head, formatBatch, separator: ",", tail };
}

function createCsvWriter(header: string, convert: (record: SampleRecord) => unknown[]): ExportWriter {
  return { head: `${header}\n`, formatBatch: (records) => stringify(records.map(convert)) };
}

/** Each of these formats keeps every field of a `SampleRecord`. */
export const EXPORT_WRITERS = {
  "OpenSearch hits": createLinesWriter(toHit),
  "OpenSearch response": createDocumentWriter(
    '{"took":4,"timed_out":false,"_shards":{"total":1,"failed":0},"hits":{"hits":[',
    (records) => records.map(toHit),
    "]}}",
  ),
  "OTLP lines": {
    formatBatch: (records) => `${JSON.stringify({ resourceLogs: toResourceLogs(records) })}\n`,
  },
  "OTLP document": createDocumentWriter('{"resourceLogs":[', toResourceLogs, "]}"),
  "Loki response": createDocumentWriter(
    '{"status":"success","data":{"resultType":"streams","result":[',
    toLokiStreams,
    '],"stats":{}}}',
  ),
  "logcli jsonl": createLinesWriter((record) => ({
    labels: toLabels(record),
    line: record.text,
    timestamp: toIso(record.time),
  })),
  "LokiStack jsonl": createLinesWriter((record) => ({
    labels: { kubernetes_namespace_name: record.namespace, log_type: "application" },
    line: JSON.stringify(toViaq(record)),
    timestamp: toIso(record.time),
  })),
  ViaQ: createLinesWriter(toViaq),
  "Fluent Bit": createLinesWriter(toFluentBit),
  "Google Cloud lines": createLinesWriter(toGoogleEntry),
  "Google Cloud array": createDocumentWriter("[", (records) => records.map(toGoogleEntry), "]\n", 2),
  "Kibana CSV": createCsvWriter(
    '"@timestamp","kubernetes.namespace","kubernetes.pod.name","kubernetes.container.name","kubernetes.node.name",message',
    ({ time, namespace, pod, container, node, text }) => [
      toKibanaTime(time),
      namespace,
      pod,
      container,
      node,
      text,
    ],
  ),
  "Grafana CSV": createCsvWriter(
    '\ufeff"Date","Line","tsNs","container","namespace","node_name","pod"',
    (record) => [
      toIso(record.time),
      record.text,
      toNanoseconds(record.time),
      ...Object.values(toLabels(record)),
    ],
  ),
  "Datadog CSV": createCsvWriter(
    "Date,Host,Service,kube_namespace,pod_name,container_name,Content",
    ({ time, namespace, pod, container, node, text }) => [
      toIso(time),
      node,
      "shop",
      namespace,
      pod,
      container,
      text,
    ],
  ),
  "Splunk CSV": createCsvWriter(
    '"_raw","_time",host,source',
    ({ time, namespace, pod, container, node, text }) => [
      text,
      toIso(time + 3 * 3_600_000).replace("Z", "+0300"),
      node,
      `/var/log/containers/${pod}_${namespace}_${container}-${"0f".repeat(32)}.log`,
    ],
  ),
  "CloudWatch CSV": createCsvWriter("timestamp,message", (record) => [
    record.time,
    JSON.stringify(toFluentBit(record)),
  ]),
  "Azure CSV": createCsvWriter(
    "TimeGenerated,Computer,ContainerName,PodName,PodNamespace,LogMessage,LogSource",
    ({ time, namespace, pod, container, node, text }) => [
      toIso(time),
      node,
      container,
      pod,
      namespace,
      text,
      "stderr",
    ],
  ),
} satisfies Record<string, ExportWriter>;

/** logcli trims each line, so this format loses indentation. */
export const LOGCLI_WRITER: ExportWriter = {
  formatBatch: (records) =>
    records
      .map((record) => {
        const labels = Object.entries(toLabels(record)).map(([name, value]) => `${name}="${value}"`);
        return `${toIso(record.time)} ${`{${labels.join(", ")}}`.padEnd(100)} ${record.text.trim()}\n`;
      })
      .join(""),
};

export function* generateExport(writer: ExportWriter, batches: Iterable<SampleRecord[]>) {
  let prefix = writer.head ?? "";
  for (const records of batches) {
    yield prefix + writer.formatBatch(records);
    prefix = writer.separator ?? "";
  }
  yield writer.tail ?? "";
}

export function formatExport(writer: ExportWriter, records: SampleRecord[]) {
  return [...generateExport(writer, [records])].join("");
}

/** Returns the files of `/var/log/pods` that hold `records`, with the prefix of `kubectl logs --timestamps`. */
export function formatPodLogs(records: SampleRecord[]): [path: string, content: string][] {
  return groupByContainer(records).map((group) => {
    const { namespace, pod, container } = group[0]!;
    const lines = group.map(({ time, text }) => `${toIso(time).replace("Z", "000000Z")} ${text}\n`);
    return [`${namespace}_${pod}_${"0f".repeat(16)}/${container}/0.log`, lines.join("")];
  });
}
