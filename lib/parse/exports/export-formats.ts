import type { RecordField } from "./field-mapping";

export type ExportSyntax = "json" | "csv";

/**
 * Besides the `RecordField`s: `sequence` orders records of equal time, `unit` is a journal record's program, `path`
 * is the log file that the shipper read, `partial` is the CRI tag, and `stream` is stdout or stderr.
 */
export type ExportField = RecordField | "sequence" | "unit" | "path" | "partial" | "stream";

/** The candidate names of each field. The first that a record has applies. */
export type FieldNames = Partial<Record<ExportField, string[]>>;

export interface ExportFormat {
  name: string;
  /** Undefined if the format occurs in both syntaxes. */
  syntax?: ExportSyntax;
  /** A record has this format if it has one field of each list. */
  signature: string[][];
  /** If set, a record with any other top-level key does not have this format. */
  allowedKeys?: string[];
  fields: FieldNames;
  /** True if the shipper parsed a JSON line into the record's own fields, from which the line is rebuilt. */
  isMerged?: boolean;
}

function addPrefixes(prefixes: string[], fields: FieldNames): FieldNames {
  return Object.fromEntries(
    Object.entries(fields).map(([field, names]) => [
      field,
      prefixes.flatMap((prefix) => names.map((name) => prefix + name)),
    ]),
  );
}

/** The metadata that Fluent Bit, Fluentd, Vector and Filebeat add. */
const KUBERNETES = {
  namespace: ["kubernetes.namespace_name", "kubernetes.pod_namespace", "kubernetes.namespace"],
  pod: ["kubernetes.pod_name", "kubernetes.pod.name"],
  container: ["kubernetes.container_name", "kubernetes.container.name"],
  node: ["kubernetes.host", "kubernetes.pod_node_name", "kubernetes.node.name"],
  partial: ["logtag", "_p"],
  stream: ["stream"],
} satisfies FieldNames;
const HAS_KUBERNETES = [...KUBERNETES.namespace, ...KUBERNETES.pod, ...KUBERNETES.container];

const OTEL = {
  namespace: ["k8s.namespace.name"],
  pod: ["k8s.pod.name", "k8s.deployment.name", "service.name"],
  container: ["k8s.container.name"],
  node: ["k8s.node.name"],
  path: ["log.file.path"],
} satisfies FieldNames;

/** Loki labels, and the columns of stores that index them. Without a pod, the service names the workload. */
// prettier-ignore
const LABELS = {
  namespace: [...KUBERNETES.namespace, "kubernetes_namespace_name", "k8s_namespace_name", "k8s.namespace.name",
    "kube_namespace", "namespace_name", "namespace"],
  pod: [...KUBERNETES.pod, "kubernetes_pod_name", "k8s_pod_name", "k8s.pod.name", "pod_name", "pod", "app", "service",
    "service_name", "instance"],
  container: [...KUBERNETES.container, "kubernetes_container_name", "k8s_container_name", "k8s.container.name",
    "kube_container_name", "container_name", "container"],
  node: [...KUBERNETES.node, "kubernetes_host", "k8s_node_name", "k8s.node.name", "node_name", "node"],
} satisfies FieldNames;

/** Omits `detected_level`, which Loki guesses from words in the line. */
const LOKI_LABELS = { ...LABELS, level: ["severity_text", "level"], path: ["filename"] } satisfies FieldNames;

const GOOGLE_CLOUD = {
  time: ["timestamp", "receiveTimestamp"],
  namespace: ["resource.labels.namespace_name", "resource.labels.namespace_id"],
  pod: ["resource.labels.pod_name", "resource.labels.pod_id"],
  container: ["resource.labels.container_name"],
  node: ["resource.labels.node_name", "labels.compute.googleapis.com/resource_name", "jsonPayload._HOSTNAME"],
  stream: ["logName"],
} satisfies FieldNames;

const GRAFANA = {
  ...addPrefixes(["", "labels."], LOKI_LABELS),
  time: ["tsNs", "Date", "Time", "ts", "timestamp"],
  text: ["Line", "body"],
} satisfies FieldNames;

const TIME = ["@timestamp", "timestamp", "date", "time"];
const LEVEL = ["log.level", "level", "severity"];
const FLUENT_BIT = { ...KUBERNETES, time: TIME, sequence: ["time"] } satisfies FieldNames;
const SHIPPER_TEXT = ["message", "log", "log_processed", "structured", "msg"];

/**
 * The fields of each format. The first format whose signature matches applies. An Elasticsearch or OpenSearch hit has
 * the format of its `_source`. The case of a CSV column is ignored.
 * A format has no `level` if the store derives it from the stream or guesses it.
 */
export const EXPORT_FORMATS: ExportFormat[] = [
  {
    name: "Loki",
    syntax: "json",
    signature: [["line"], ["timestamp"]],
    // An application's JSON log can have a line number in `line`.
    allowedKeys: ["line", "timestamp", "labels", "fields", "date"],
    fields: { ...addPrefixes(["labels.", "fields."], LOKI_LABELS), time: ["timestamp"], text: ["line"] },
  },
  {
    name: "OpenTelemetry",
    signature: [
      ["body", "Body", "body.text", "body.structured"],
      [
        "timeUnixNano",
        "observedTimeUnixNano",
        "observed_timestamp",
        "observedTimestamp",
        "resource.attributes",
        "Resource",
        "resource.attributes.k8s.pod.name",
      ],
    ],
    fields: {
      ...addPrefixes(["resource.attributes.", "resource.", "Resource.", "attributes.", "Attributes."], OTEL),
      time: ["timeUnixNano", "@timestamp", "observedTimeUnixNano", "observed_timestamp", "observedTimestamp"],
      level: ["severityText", "severity_text", "SeverityText", "severity.text"],
      text: ["body.text", "body.structured", "body", "Body"],
    },
  },
  {
    name: "Google Cloud Logging",
    signature: [["jsonPayload.logtag"], ["jsonPayload.log"]],
    fields: { ...GOOGLE_CLOUD, partial: ["jsonPayload.logtag"], text: ["jsonPayload.log"] },
  },
  {
    name: "Google Cloud Logging",
    signature: [
      ["textPayload", "jsonPayload", "jsonPayload.message", "protoPayload"],
      ["logName", "insertId", "resource.type"],
    ],
    fields: {
      ...GOOGLE_CLOUD,
      unit: ["jsonPayload.SYSLOG_IDENTIFIER"],
      level: ["severity"],
      text: ["textPayload", "jsonPayload.MESSAGE", "jsonPayload", "jsonPayload.message", "protoPayload"],
    },
  },
  {
    name: "Azure Monitor",
    signature: [
      ["LogMessage", "LogEntry"],
      ["TimeGenerated", "TimeGenerated [UTC]", "TimeGenerated [Local Time]", "PodName"],
    ],
    fields: {
      time: ["TimeGenerated", "TimeGenerated [UTC]", "TimeGenerated [Local Time]"],
      namespace: ["PodNamespace"],
      pod: ["PodName"],
      container: ["ContainerName"],
      node: ["Computer"],
      text: ["LogMessage", "LogEntry"],
    },
  },
  {
    name: "Splunk",
    signature: [["_raw", "result._raw"]],
    fields: addPrefixes(["", "result."], {
      ...LABELS,
      time: ["_time"],
      node: [...LABELS.node, "host"],
      path: ["source"],
      text: ["_raw"],
    }),
  },
  {
    name: "ViaQ",
    signature: [
      [...HAS_KUBERNETES, "systemd.u.SYSLOG_IDENTIFIER", "systemd.t.SYSTEMD_UNIT", "openshift.cluster_id"],
      ["log_type", "viaq_msg_id", "pipeline_metadata", "openshift.sequence"],
    ],
    fields: {
      ...KUBERNETES,
      time: TIME,
      sequence: ["openshift.sequence"],
      node: [...KUBERNETES.node, "hostname"],
      unit: ["systemd.u.SYSLOG_IDENTIFIER", "systemd.t.COMM"],
      text: ["message", "structured", "log"],
    },
  },
  {
    name: "Elastic Common Schema",
    signature: [["kubernetes.pod.name", "kubernetes.container.name", "kubernetes.namespace"], ["message"]],
    fields: { ...KUBERNETES, time: TIME, sequence: ["log.offset"], level: ["log.level"], text: ["message"] },
  },
  {
    name: "Fluent Bit",
    signature: [HAS_KUBERNETES, ["log", "log_processed"]],
    fields: { ...FLUENT_BIT, text: ["log", "log_processed"] },
  },
  {
    name: "Fluent Bit",
    syntax: "json",
    signature: [HAS_KUBERNETES, ["stream", "date", "logtag", "_p"], ["msg", ...LEVEL]],
    fields: FLUENT_BIT,
    isMerged: true,
  },
  {
    name: "Fluentd or Vector",
    signature: [HAS_KUBERNETES, ["message"]],
    fields: { ...FLUENT_BIT, level: LEVEL, text: ["message"] },
  },
  { name: "Fluent Bit", syntax: "json", signature: [HAS_KUBERNETES], fields: FLUENT_BIT, isMerged: true },
  {
    name: "CloudWatch",
    syntax: "json",
    signature: [["message"], ["timestamp"], ["ingestionTime"]],
    fields: { time: ["timestamp"], path: ["logStreamName"], text: ["message"] },
  },
  {
    name: "Grafana",
    syntax: "csv",
    signature: [["Line"], ["tsNs"]],
    fields: GRAFANA,
  },
  {
    name: "Datadog",
    syntax: "csv",
    signature: [["Date"], ["Content", "Message"]],
    fields: {
      time: ["Date"],
      namespace: LABELS.namespace,
      pod: ["Pod Name", ...LABELS.pod],
      container: ["Container Name", ...LABELS.container],
      node: [...LABELS.node, "Host"],
      text: ["Content", "Message"],
    },
  },
  {
    name: "Kibana or CloudWatch",
    syntax: "csv",
    signature: [TIME, [...SHIPPER_TEXT, "@message", "_source"]],
    fields: {
      ...LABELS,
      time: TIME,
      level: LEVEL,
      path: ["logStreamName", "@logStream", "log.file.path"],
      text: [...SHIPPER_TEXT, "@message", "_source"],
    },
  },
  // Last, because `line` beside a message is a line number.
  { name: "Grafana", syntax: "csv", signature: [GRAFANA.text, GRAFANA.time], fields: GRAFANA },
];

/** For a hit, or a file with a user's mapping, that matches no signature. */
export const FALLBACK_FORMAT: ExportFormat = {
  name: "Other",
  signature: [],
  fields: {
    ...LABELS,
    time: [...TIME, "ts"],
    sequence: ["log.offset"],
    level: LEVEL,
    path: ["log.file.path"],
    text: SHIPPER_TEXT,
  },
};

/** Objects whose keys a user can name without this prefix, as the store's own interface shows them. */
export const LABEL_PREFIXES = ["labels.", "fields.", "resource.attributes.", "attributes."];

/** In the Elastic Common Schema, this field is an object of metadata, which is not the text. */
export const TEXT_ONLY_FIELD = "log";

/** The fields of a merged record that the shipper added. */
export const SHIPPER_FIELD = /^(?:kubernetes(?:\..*)?|docker|stream|logtag|_p|tag|date|time|@timestamp)$/;
