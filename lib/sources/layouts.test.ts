import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { createTar, createTempDirectory } from "../../test/archives";
import { analyzeFileContent, countSkipsByCode, listPatternDigests } from "../../test/gathers";
import {
  CONTAINER_ID,
  CRI,
  DOCKER,
  EVENT,
  EVENT_PAGE,
  JOURNAL,
  PLAIN,
  POD,
  POD_OBJECT,
  STAMPED,
  UID,
  WIDE_TABLE,
  createList,
  formatDumpSection,
  formatSyslogTime,
  generateLines,
  omitKind,
  serializeJson,
  serializeYaml,
} from "../../test/samples";
import { runAnalysis } from "../analysis/analyze";
import { sumBy } from "../core/arrays";
import { classifyPath } from "./bundle-layout";
import type { SkipCode } from "./skip-reasons";

const LOG = "20 shop/api/app synced <number> carts";
const PROBE = `7 shop/api/Unhealthy ${EVENT.message}`;
const KUBELET = "20 /kubelet/ volume is mounted";
const CONTAINERD = generateLines(
  (time) => `${formatSyslogTime(time)} node-a containerd[5]: image is present`,
);

type Case = [
  name: string,
  files: Record<string, string | Buffer>,
  patterns: string[],
  skipped: Partial<Record<SkipCode, number>>,
];

test.each<Case>([
  ...Object.entries({ json: serializeJson, yaml: serializeYaml }).map(([extension, serialize]): Case => [
    `a cluster-info dump in ${extension}`,
    {
      [`shop/events.${extension}`]: serialize(createList([omitKind(EVENT)], "EventList")),
      [`shop/pods.${extension}`]: serialize(createList([omitKind(POD_OBJECT)], "PodList")),
      [`shop/services.${extension}`]: serialize(createList([], "ServiceList")),
      [`shop/${POD}/logs.txt`]:
        formatDumpSection("init", "Request log error: the server rejected our request\n") +
        formatDumpSection("app", PLAIN.trimEnd()),
    },
    [LOG, PROBE],
    { "other-objects": 1 },
  ]),
  [
    "a dump with Go's field names",
    {
      "shop/events.json": serializeJson({
        Items: [
          {
            Name: "e",
            Namespace: "shop",
            UID,
            CreationTimestamp: EVENT.firstTimestamp,
            InvolvedObject: { Kind: "Pod", Name: POD },
            Reason: EVENT.reason,
            Message: EVENT.message,
            Count: 7,
          },
        ],
      }),
    },
    [PROBE],
    {},
  ],
  [
    "a support bundle",
    {
      "cluster-resources/events/shop.json": serializeJson(createList([EVENT], "EventList")),
      "cluster-resources/events/default.json": "null",
      "cluster-resources/pods/shop.json": serializeJson(createList([POD_OBJECT], "PodList")),
      [`cluster-resources/pods/logs/shop/${POD}/app.log`]: PLAIN,
      [`cluster-resources/pods/logs/shop/${POD}/app-previous.log`]:
        "unable to retrieve container logs for cri-o://1",
      [`cluster-resources/pods/logs/shop/${POD}/app-logs-errors.log`]: "failed",
      [`all-logs/${POD}/app.log`]: PLAIN,
      "cluster-resources/image-pull-secrets/shop/pull.json": "{}",
    },
    [LOG, PROBE],
    {
      "duplicate-log": 1,
      secret: 1,
      "collector-output": 1,
      "no-log-lines": 1,
    },
  ],
  [
    "an early support bundle",
    {
      "cluster-resources/events/shop.json": serializeJson([omitKind(EVENT)]),
      "cluster-resources/pods/shop.json": serializeJson([omitKind(POD_OBJECT)]),
      [`my/collector/${POD}.log`]: PLAIN,
    },
    [LOG, PROBE],
    {},
  ],
  [
    "kind export logs",
    {
      "kind-version.txt": "kind v0.30.0",
      [`node-a/pods/shop_${POD}_${UID}/app/0.log`]: CRI,
      [`node-a/containers/${POD}_shop_app-${CONTAINER_ID}.log`]: CRI,
      "node-a/journal.log": `${JOURNAL}${CONTAINERD}`,
      "node-a/kubelet.log": JOURNAL,
      "node-a/containerd.log": CONTAINERD,
      "node-a/serial.log": "\x1b[1mWelcome\x1b[0m\r\n",
    },
    ["1 /serial/ Welcome", "20 /containerd/ image is present", KUBELET, LOG],
    { "duplicate-log": 3, "not-needed": 1 },
  ],
  [
    "Prow's gather-extra",
    {
      "artifacts/events.json": serializeJson(createList([EVENT])),
      "artifacts/pods.json.gz": gzipSync(serializeJson(createList([POD_OBJECT]))),
      "artifacts/oc_cmds/events": WIDE_TABLE,
      [`artifacts/pods/shop_${POD}_app.log`]: gzipSync(PLAIN),
      [`artifacts/pods/shop_${POD}_app_previous.log.gz`]: PLAIN,
      "artifacts/nodes/node-a/journal.gz": gzipSync(gzipSync(JOURNAL.replaceAll("kubelet", "kubenswrapper"))),
    },
    [KUBELET, LOG, PROBE],
    { "duplicate-log": 1, "duplicate-events": 1 },
  ],
  [
    "/var/log/pods with a rotated log",
    { [`shop_${POD}_${UID}/app/0.log.20250304-110000.gz`]: gzipSync(CRI) },
    [LOG],
    {},
  ],
  ["/var/log/pods under Docker", { [`shop_${POD}_${UID}/app/3.log`]: DOCKER }, [LOG], {}],
  [
    "an Insights archive",
    {
      "events/shop.json": JSON.stringify({
        items: [{ namespace: "shop", lastTimestamp: EVENT.lastTimestamp, reason: "Noted", message: "noted" }],
      }),
      [`config/pod/shop/logs/${POD}/app_current.log`]: STAMPED,
    },
    ["1 shop/cluster/Noted noted", LOG],
    {},
  ],
  [
    "a plug-in's own layout",
    {
      [`gpu/operand_pod_${POD}.log`]: PLAIN,
      "gpu/all.yaml": serializeYaml(createList([POD_OBJECT, EVENT])),
      "gpu/notes.txt": "Run this first.",
      "gpu/must-gather.log": "+ oc get",
    },
    [LOG, PROBE],
    { "collector-output": 1, "unrecognised-text": 1 },
  ],
  [
    "a gather with only event-filter.html",
    { "event-filter.html": EVENT_PAGE, "image/event-filter.html": EVENT_PAGE },
    [PROBE],
    { "duplicate-events": 1 },
  ],
  [
    "a directory of miscellaneous files",
    {
      "worker.log": "working\nworking\n",
      out: STAMPED,
      "seen.txt": WIDE_TABLE,
      "photo.log": Buffer.alloc(900, 1),
      "audit_logs/kube-apiserver/node-a-termination.log": STAMPED,
      "a.png": "x",
      "none.log": "",
    },
    ["2 /worker/ working", "20 /out/ synced <number> carts", PROBE],
    {
      binary: 1,
      "audit-log": 1,
      "not-needed": 1,
      empty: 1,
    },
  ],
])("reads %s, and lists what it skips", async (_name, files, patterns, skipped) => {
  const members = Object.entries(files).map(([path, content]): [string, string | Buffer] => [
    `bundle/${path}`,
    content,
  ]);
  const report = await analyzeFileContent(await createTar(members));
  expect(report.problems).toEqual([]);
  expect(listPatternDigests(report)).toEqual(patterns);
  expect(countSkipsByCode(report)).toEqual(skipped);
  const { podLines, nodeLines, skippedLines } = report.totals;
  expect(sumBy(report.patterns, ({ lines }) => lines) + skippedLines).toBe(podLines + nodeLines);

  const unpacked = await runAnalysis(
    [{ name: "test", directory: createTempDirectory(members.toReversed()) }],
    {
      threads: 1,
    },
  );
  expect([listPatternDigests(unpacked.report), unpacked.report.skipped]).toEqual([patterns, report.skipped]);
});

test.each([
  "namespaces/shop/core/secrets.yaml",
  "namespaces/shop/core/secrets/tls.yaml",
  "namespaces/shop/core/configmaps.yaml",
  "audit_logs/kube-apiserver.audit_logs_listing",
  "nodes/node-a/sysinfo.tgz",
  "__MACOSX/logs/._api.log",
  "auth/kubeconfig",
  "pull-secret.json",
])("never opens %s", (path) => {
  expect(classifyPath(`gather/${path}`)).toHaveProperty("skip");
});

test("uses the root path to classify a partial gather, but never to skip a file", () => {
  expect(classifyPath("core/events.yaml", "/home/ada/namespaces/shop/")).toMatchObject({ kind: "events" });
  expect(classifyPath("dump.json", "/home/ada/secrets/")).toMatchObject({ kind: "maybe" });
});

test.each(["v1", "events.k8s.io/v1", "events.k8s.io/v1beta1"])(
  "does not take the API version %s for the namespace of a Rancher bundle's events",
  (apiVersion) => {
    expect(classifyPath(`bundle/yamls/namespaced/shop/${apiVersion}/events.yaml`)).toEqual({
      kind: "events",
      names: { namespace: "shop" },
    });
  },
);

describe("sosreports and Rancher bundles", () => {
  const SOS = "sosreport-node-a-01234567-2025-03-04-qwertyu";
  const RANCHER = "node-a-2025-03-04_12_00_00";
  const KIT = "supportbundle_0b8f3c1e_2025-03-04T12-00-00Z";
  const labels = {
    "io.kubernetes.pod.namespace": "shop",
    "io.kubernetes.pod.name": POD,
    "io.kubernetes.container.name": "app",
  };

  test.each<[string, Record<string, string>, string[]]>([
    [
      "sosreport, a pod directory",
      { [`${SOS}/var/log/pods/kube-system_etcd-node-a_${UID}/etcd/0.log`]: CRI },
      ["kube-system/etcd/etcd etcd-node-a@node-a"],
    ],
    [
      "sosreport, crictl with a copy in the pod directory",
      {
        [`${SOS}/sos_commands/crio/containers/logs/crictl_logs_-t_ab12ab12ab12c`]: STAMPED,
        [`${SOS}/sos_commands/crio/containers/crictl_inspect_ab12ab12ab12c`]: serializeJson({
          status: { labels },
        }),
        [`${SOS}/var/log/pods/shop_${POD}_${UID}/app/0.log`]: CRI,
      },
      [`shop/api/app ${POD}@node-a`],
    ],
    [
      "sosreport, the kubernetes plugin",
      {
        [`${SOS}/sos_commands/kubernetes/cluster-info/shop/podlogs/${POD}/kubectl_--kubeconfig_.etc.kubernetes.admin.conf_--namespace_shop_logs_${POD}_-c_app`]:
          PLAIN,
      },
      [`shop/api/app ${POD}@`],
    ],
    [
      "sosreport, the openshift plugin",
      {
        [`${SOS}/sos_commands/openshift/namespaces/shop/pods/podlogs/oc_logs_--namespace_shop_${POD}_-p`]:
          PLAIN,
      },
      [`shop/api/ ${POD}@`],
    ],
    [
      "sosreport, three copies of a journal and its own log",
      {
        [`${SOS}/sos_commands/kubernetes/journalctl_--no-pager_--unit_snap.k8s.kubelet.service`]: JOURNAL,
        [`${SOS}/sos_commands/logs/journalctl_--no-pager_--boot`]: JOURNAL,
        [`${SOS}/var/log/messages`]: JOURNAL,
        [`${SOS}/sos_logs/sos.log`]: STAMPED,
      },
      ["/kubelet/ node-a@node-a"],
    ],
    ...["kube-system", "cattle-logging", "cattle-logging-system", "ingress-nginx"].map(
      (namespace): [string, Record<string, string>, string[]] => [
        `Rancher, kubectl logs in ${namespace}`,
        { [`${RANCHER}/rke2/podlogs/${namespace}-${POD}-previous`]: PLAIN },
        [`${namespace}/api/ ${POD}@`],
      ],
    ),
    [
      "Rancher, a static pod and a journal",
      {
        [`${RANCHER}/rke2/podlogs/kube-system-etcd-node-a`]: PLAIN,
        [`${RANCHER}/journald/kubelet`]: JOURNAL,
      },
      ["/kubelet/ node-a@node-a", "kube-system/etcd/ etcd-node-a@"],
    ],
    [
      "Rancher, Docker",
      { [`${RANCHER}/rke/podlogs/k8s_app_${POD}_shop_${UID}_0`]: STAMPED },
      [`shop/api/app ${POD}@node-a`],
    ],
    [
      "Rancher, an RKE component",
      { [`${RANCHER}/rke/containerlogs/kube-proxy`]: STAMPED },
      ["/kube-proxy/ node-a@node-a"],
    ],
    [
      "Rancher, the kubelet's file",
      { [`${RANCHER}/rke2/agent-logs/kubelet.log`]: PLAIN },
      ["/kubelet/ node-a@node-a"],
    ],
    ["support-bundle-kit, a pod", { [`${KIT}/logs/shop/db-0/app.log.1`]: STAMPED }, ["shop/db/app db-0@"]],
    [
      "support-bundle-kit, a node's file",
      { [`${KIT}/nodes/node-b/logs/kubelet.log`]: PLAIN },
      ["/kubelet/ node-b@node-b"],
    ],
    [
      "support-bundle-kit, a node's journal",
      { [`${KIT}/nodes/node-a/logs/rke2-agent.log`]: JOURNAL },
      ["/kubelet/ node-a@node-a"],
    ],
    [
      "a pod with audit in its name",
      { "logs/policy-audit-6d4b7c9f58-x2k9q.log": STAMPED },
      ["/policy-audit/ policy-audit-6d4b7c9f58-x2k9q@"],
    ],
  ])("identifies the pod and node: %s", async (_name, files, expected) => {
    const { patterns } = await analyzeFileContent(await createTar(Object.entries(files)));
    const identities = patterns.map(
      ({ namespace, workload, container = "", instances }) =>
        `${namespace}/${workload}/${container} ${instances.map(({ name, node }) => `${name}@${node}`).join()}`,
    );
    expect(identities.sort()).toEqual(expected);
    expect(patterns.map(({ count }) => count)).toEqual(expected.map(() => 20));
  });

  test("reads the logs in a node archive of support-bundle-kit, and skips an empty journal", async () => {
    const nodeArchive = await createTar([
      ["node-b/logs/kubelet.log.1", PLAIN],
      ["node-b/logs/iscsid.log", "-- No entries --\n"],
    ]);
    const report = await analyzeFileContent(await createTar([[`${KIT}/nodes/node-b.zip`, nodeArchive]]));
    expect(report.patterns).toMatchObject([{ workload: "kubelet", instances: [{ node: "node-b" }] }]);
  });
});
