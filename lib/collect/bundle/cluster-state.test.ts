import { expect, test } from "vitest";
import { createTempDirectory } from "../../../test/archives";
import {
  POD,
  POD_OBJECT,
  STAMPED,
  createList,
  omitKind,
  serializeJson,
  serializeYaml,
} from "../../../test/samples";
import { listIdentifiers } from "../../analysis/list-identifiers";
import { mineBundle } from "./mine-bundle";
import { readBundle } from "./read-bundle";

const TIME = "2025-03-04T10:00:00Z";

async function collectFiles(files: Record<string, string>) {
  const directory = createTempDirectory(Object.entries(files));
  return mineBundle(await readBundle([{ name: "bundle", directory }], { threads: 1 }));
}

function createObject(type: string, name: string, fields: object, metadata: object = {}) {
  const [apiVersion, kind] = type.split(" ");
  return {
    apiVersion,
    kind,
    metadata: { name, namespace: "shop", creationTimestamp: TIME, ...metadata },
    ...fields,
  };
}

const formatList = (...objects: object[]) => serializeYaml(JSON.parse(JSON.stringify(createList(objects))));
const createDeployment = (metadata = {}) =>
  createObject(
    "apps/v1 Deployment",
    "api",
    { spec: { replicas: 2, strategy: {} }, status: { observedGeneration: 1 } },
    metadata,
  );

test.each([
  ["must-gather", "namespaces/shop/apps/deployments.yaml", formatList(createDeployment())],
  ["inspect", "namespaces/shop/apps/deployments/api.yaml", serializeYaml(createDeployment())],
  ["troubleshoot", "cluster-resources/deployments/shop.json", serializeJson([omitKind(createDeployment())])],
  ["support-bundle-kit", "yamls/namespaced/shop/apps/v1/deployments.yaml", formatList(createDeployment())],
  ["cluster-info dump", "shop/deployments.yaml", formatList(omitKind(createDeployment()))],
  ["a loose list", "all.json", serializeJson(createList([createDeployment()]))],
])("reads a Deployment from %s", async (_name, path, content) => {
  expect((await collectFiles({ [path]: content })).clusterState.controllers).toEqual([
    { namespace: "shop", name: "api", kind: "Deployment", desiredReplicas: 2, readyReplicas: 0 },
  ]);
});

test.each([
  [
    { ownerReferences: [{ kind: "Kafka", name: "main" }], labels: { "olm.owner": "x" } },
    { type: "owner", kind: "Kafka", name: "main" },
  ],
  [{ labels: { "olm.owner": "db.v1" } }, { type: "olm", kind: "ClusterServiceVersion", name: "db.v1" }],
  [{ annotations: { "meta.helm.sh/release-name": "shop" } }, { type: "helm", name: "shop" }],
  [
    {
      labels: { "app.kubernetes.io/managed-by": "Helm" },
      annotations: { "argocd.argoproj.io/tracking-id": "shop:apps/Deployment:shop/api" },
    },
    { type: "argocd", kind: "Application", name: "shop" },
  ],
  [{ labels: { "addonmanager.kubernetes.io/mode": "Reconcile" } }, { type: "addon-manager", name: "" }],
  [{ labels: { "addonmanager.kubernetes.io/mode": "EnsureExists" } }, undefined],
])("finds the manager in %j", async (metadata, expected) => {
  const { clusterState } = await collectFiles({
    "namespaces/shop/apps/deployments.yaml": formatList(createDeployment(metadata)),
  });
  expect(clusterState.controllers[0]!.manager).toEqual(expected);
});

test("counts a dual-stack pod once, and distinguishes no endpoints from unknown endpoints", async () => {
  const createSlice = (name: string, readyIp: string, unreadyIp: string) => {
    const endpoints = [
      { addresses: [readyIp], targetRef: { name: "a" } },
      { addresses: [unreadyIp], conditions: { ready: false }, targetRef: { name: "b" } },
    ];
    return createObject(
      "discovery.k8s.io/v1 EndpointSlice",
      name,
      { endpoints },
      { labels: { "kubernetes.io/service-name": "api" } },
    );
  };
  const { clusterState } = await collectFiles({
    "namespaces/shop/core/services.yaml": formatList(
      ...["api", "empty", "unread"].map((name) =>
        createObject("v1 Service", name, { spec: { clusterIP: "None" } }),
      ),
      createObject("serving.knative.dev/v1 Service", "other", { spec: {} }),
    ),
    "namespaces/shop/core/endpoints.yaml": formatList(createObject("v1 Endpoints", "empty", {})),
    "namespaces/shop/discovery.k8s.io/endpointslices.yaml": formatList(
      createSlice("v4", "10.0.0.1", "10.0.0.2"),
      createSlice("v6", "fd00::1", "fd00::2"),
    ),
  });
  expect(
    clusterState.services.map(({ name, readyEndpointCount, endpointIps }) => [
      name,
      readyEndpointCount,
      endpointIps?.length,
    ]),
  ).toEqual([
    ["api", 1, 4],
    ["empty", 0, 0],
    ["unread", undefined, undefined],
  ]);
});

test("reads the rest of a gather's state, redacted, and lists its names for --anonymise", async () => {
  const condition = { type: "ResolutionFailed", status: "True", message: "denied: password=hunter2x" };
  const redacted = { message: "denied: password=[redacted]" };
  const createAlert = (state: string) => ({
    state,
    activeAt: TIME,
    labels: { alertname: state, namespace: "bank" },
    annotations: { summary: condition.message },
  });
  const createCsv = (name: string, labels = {}) =>
    createObject(
      "operators.coreos.com/v1alpha1 ClusterServiceVersion",
      name,
      { status: { phase: "Failed" } },
      { labels },
    );
  const data = await collectFiles({
    "cluster-scoped-resources/core/nodes.yaml": formatList(
      createObject(
        "v1 Node",
        "node-a",
        { status: { addresses: [{ address: "10.0.0.9" }, { address: "node-a" }] } },
        { labels: { arch: "arm64", "node-role.kubernetes.io/worker": "" } },
      ),
    ),
    "cluster-scoped-resources/config.openshift.io/clusteroperators.yaml": formatList(
      createObject("config.openshift.io/v1 ClusterOperator", "dns", {
        status: { conditions: [condition], relatedObjects: [{ resource: "namespaces", name: "names" }] },
      }),
    ),
    "namespaces/shop/shop.yaml": serializeYaml(
      createObject("v1 Namespace", "shop", { status: { phase: "Terminating" } }),
    ),
    "namespaces/shop/apps/controllerrevisions.yaml": formatList(
      createObject(
        "apps/v1 ControllerRevision",
        "db-1",
        {
          revision: 3,
          data: { spec: { template: { spec: { containers: [{ args: ["-v"], image: "db:2" }] } } } },
        },
        { ownerReferences: [{ kind: "StatefulSet", name: "db", controller: true }] },
      ),
    ),
    "namespaces/shop/operators.coreos.com/clusterserviceversions.yaml": formatList(
      createCsv("db.v1"),
      createCsv("copy.v1", { "olm.copiedFrom": "bank" }),
    ),
    "namespaces/shop/operators.coreos.com/subscriptions.yaml": formatList(
      createObject("operators.coreos.com/v1alpha1 Subscription", "queue", {
        status: { conditions: [condition, { type: "CatalogSourcesUnhealthy", status: "False" }] },
      }),
    ),
    "monitoring/prometheus/rules.json": JSON.stringify({
      status: "success",
      data: { groups: [{ rules: [{}, { alerts: ["pending", "firing"].map(createAlert) }] }] },
    }),
  });
  expect(data.clusterState).toMatchObject({
    nodes: [{ name: "node-a", ips: ["10.0.0.9"], roles: ["worker"] }],
    clusterOperators: [{ name: "dns", conditions: [redacted], relatedNamespaces: ["names"] }],
    namespaces: [{ name: "shop", phase: "Terminating" }],
    rollouts: [
      { workload: "db", kind: "StatefulSet", revision: 3, images: ["db:2"], startedAt: Date.parse(TIME) },
    ],
    operatorInstalls: [
      { name: "db.v1", phase: "Failed" },
      { name: "queue", phase: "ResolutionFailed", ...redacted },
    ],
    alerts: [{ name: "firing", summary: redacted.message }],
  });
  expect(listIdentifiers(data)).toEqual({ namespace: ["bank", "names", "shop"], node: ["node-a"] });
});

test("malformed optional objects are no problem, and lose no other object", async () => {
  const { problems, clusterState } = await collectFiles({
    "namespaces/shop/apps/deployments.yaml": formatList(
      { kind: "Deployment", metadata: 7 },
      createDeployment(),
    ),
    "namespaces/shop/core/services.yaml": "items:\n- {{ broken",
    "monitoring/alerts.json": `{"status":"${"x".repeat(17 << 20)}`,
    "chart/deployment.yaml": "apiVersion: apps/v1\nkind: Deployment\nspec: {{ broken\n",
  });
  expect([problems, clusterState.controllers.length]).toEqual([[], 1]);
});

test("reads init containers after the regular ones, and redacts labels and messages", async () => {
  const terminated = { exitCode: 1, message: "token=abc123def456" };
  const pod = {
    ...POD_OBJECT,
    metadata: { ...POD_OBJECT.metadata, labels: { team: "cart", password: "hunter2x" } },
    spec: {
      initContainers: [{ name: "migrate" }, { name: "proxy", restartPolicy: "Always" }],
      containers: [{ name: "app" }],
    },
    status: {
      initContainerStatuses: [{ name: "migrate", restartCount: 4, lastState: { terminated } }],
      podIPs: "malformed",
    },
  };
  const { pods, logs } = await collectFiles({
    "namespaces/shop/core/pods.yaml": formatList(pod),
    [`${POD}.log`]: STAMPED,
  });
  expect(pods[0]).toMatchObject({
    labels: { team: "cart", password: "[redacted]" },
    containers: [
      { name: "app" },
      { role: "init", restarts: 4, lastExit: { message: "token=[redacted]" } },
      { role: "sidecar" },
    ],
  });
  expect(logs[0]!.emitter.container).toBe("app");
});

test.each([
  [`namespaces/shop/pods/${POD}/app/app/logs/previous.log`, 1],
  [`cluster-resources/pods/logs/shop/${POD}/app-previous.log`, 1],
  [`pods/shop_${POD}_app_previous.log`, 1],
  [`logs/shop/${POD}/app.log.1`, 1],
  [`namespaces/shop/pods/${POD}/app/app/logs/current.log`, 0],
])("%s has %i previous log tail", async (path, tailCount) => {
  const { previousLogTails } = await collectFiles({
    [path]: `${TIME} no database\n`,
    "pod.yaml": serializeYaml(POD_OBJECT),
  });
  const tail = {
    namespace: "shop",
    pod: POD,
    container: "app",
    lines: ["no database"],
    endTime: Date.parse(TIME),
  };
  expect(previousLogTails).toEqual(Array(tailCount).fill(tail));
});
