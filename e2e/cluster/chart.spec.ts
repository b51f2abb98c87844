import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { type APIRequestContext, expect } from "@playwright/test";
import { loadAll } from "js-yaml";
import { packTar } from "../../lib/demo/gather-builder";
import { startWebhookServer } from "../../test/alert-receivers";
import {
  IS_OWN_CLUSTER,
  applyObjects,
  buildDeployment,
  buildPodSpec,
  buildShellContainer,
  runKubectl,
} from "../../test/cluster/kubectl";
import { findFreePort } from "../../test/postgres";
import { DEMO } from "../fixtures";
import { getClusterDetails, test } from "./fixtures";

const IMAGE = { repository: "localhost/kubehush", tag: "test" };

function runHelm(args: string, values: object = {}) {
  const input = JSON.stringify({ image: IMAGE, ...values });
  return execFileSync("helm", [...args.split(" "), "deploy/chart", "--values=-"], {
    input,
    encoding: "utf8",
    stdio: "pipe",
  });
}

test.skip(!IS_OWN_CLUSTER, "the image is imported directly into the node's container runtime");
test.beforeAll(
  () => void execFileSync("bash", ["test/cluster/load-image.sh", `${IMAGE.repository}:${IMAGE.tag}`]),
);

test("the chart grants only read verbs, and its optional objects render", () => {
  const enabledValues = { enabled: true, host: "kubehush.example", labels: { team: "sre" } };
  const values = {
    route: enabledValues,
    ingress: enabledValues,
    serviceMonitor: enabledValues,
    agent: enabledValues,
    replicas: 2,
    database: { existingSecret: "db" },
    extraVolumes: [{ name: "known-issues", configMap: { name: "known-issues" } }],
    extraVolumeMounts: [{ name: "known-issues", mountPath: "/etc/kubehush", readOnly: true }],
  };
  const objects = loadAll(runHelm("template kubehush --api-versions=security.openshift.io/v1", values));
  const byKind = Object.fromEntries(objects.map((object) => [object.kind, object]));
  expect(new Set(byKind.ClusterRole.rules.flatMap(({ verbs }) => verbs))).toEqual(new Set(["list", "watch"]));
  expect(byKind).toMatchObject({
    Route: { spec: { tls: { termination: "edge" } } },
    ServiceMonitor: {
      metadata: { labels: { team: "sre" } },
      spec: { endpoints: [{ authorization: { credentials: { name: "kubehush", key: "metrics-token" } } }] },
    },
    Deployment: { spec: { replicas: 2 } },
  });
  const { securityContext, volumes, containers } = byKind.Deployment.spec.template.spec;
  expect(securityContext).toEqual({ runAsNonRoot: true });
  expect(volumes).toContainEqual(values.extraVolumes[0]);
  expect(containers[0].volumeMounts).toContainEqual(values.extraVolumeMounts[0]);
  expect(byKind.PersistentVolumeClaim).toBeUndefined();
  expect(() => runHelm("template kubehush", { replicas: 2 })).toThrow("needs PostgreSQL");
  const receivers = [{ type: "slack", url: "https://slack.example" }];
  expect(() => runHelm("template kubehush", { alerts: { receivers } })).toThrow("is a secret");
});

/** Creates a local volume and returns values for the test cluster, which has no pod network, Services or provisioner. */
async function prepareChartValues(namespace: string) {
  const port = await findFreePort();
  mkdirSync(`${process.env.STATE}/varlib/${namespace}`);
  const anyNodeAffinity = {
    required: {
      nodeSelectorTerms: [{ matchExpressions: [{ key: "kubernetes.io/os", operator: "Exists" }] }],
    },
  };
  applyObjects({
    apiVersion: "v1",
    kind: "PersistentVolume",
    metadata: { name: namespace },
    spec: {
      capacity: { storage: "5Gi" },
      accessModes: ["ReadWriteOnce"],
      storageClassName: namespace,
      local: { path: `/var/lib/${namespace}` },
      nodeAffinity: anyNodeAffinity,
    },
  });
  const api = new URL(getClusterDetails().server);
  const url = `http://127.0.0.1:${port}`;
  const env = [
    { name: "KUBERNETES_SERVICE_HOST", value: api.hostname },
    { name: "KUBERNETES_SERVICE_PORT", value: api.port },
  ];
  const agent = {
    server: url,
    env: [
      { name: "KUBEHUSH_INTERVAL", value: "2s" },
      { name: "KUBEHUSH_SINCE", value: "30s" },
    ],
  };
  return {
    url,
    values: {
      hostNetwork: true,
      port,
      env,
      agent,
      persistence: { storageClass: namespace },
      podSecurityContext: { runAsUser: 1_000_710_000 },
    },
  };
}

function readSecret(namespace: string, key: string) {
  return atob(runKubectl(`get secret kubehush -n ${namespace} -o jsonpath={.data.${key}}`));
}

function createApiClient(request: APIRequestContext, url: string, namespace: string) {
  const token = readSecret(namespace, "token");
  const headers = { Authorization: `Bearer ${token}` };
  const getJson = async (path: string) => (await request.get(url + path, { headers })).json();
  async function getPatterns() {
    await getJson("/api/collections/cluster?watching");
    return (await getJson(`/api/analyses/cluster/patterns?namespace=${namespace}&workload=counter`)).rows;
  }
  return {
    token,
    headers,
    getJson,
    getPatterns,
    getLogPatterns: () =>
      getPatterns().then(
        (rows) => rows.filter(({ kind }) => kind === "log"),
        () => [],
      ),
  };
}

test("the installed chart collects automatically, accepts uploads, and retains them across an upgrade", async ({
  request,
  page,
  namespace,
}) => {
  const { url, values } = await prepareChartValues(namespace);
  applyObjects(
    buildDeployment(
      namespace,
      "counter",
      buildPodSpec([buildShellContainer("app", "seq 500 | sed 's/^/counted /'; sleep 600")]),
    ),
  );
  const webhook = await startWebhookServer();
  applyObjects({
    apiVersion: "v1",
    kind: "Secret",
    metadata: { namespace, name: "alerts" },
    stringData: { hook: webhook.url },
  });
  runHelm(`install kubehush -n ${namespace} --wait --timeout=2m`, {
    ...values,
    ingress: { enabled: true, host: "kubehush.example" },
    alerts: {
      existingSecret: "alerts",
      receivers: [{ type: "webhook", urlFile: "hook" }],
      config: { resolveAfter: "1m" },
      checkConfig: { budgets: [{ per: "namespace", bytes: "1GiB/h" }] },
    },
  });
  const { token, headers, getJson, getPatterns, getLogPatterns } = createApiClient(request, url, namespace);
  await request.post(`${url}/api/alerts/test`, { headers });
  webhook.stop();
  expect(webhook.listAlerts()).toMatchObject([{ condition: "test", link: "http://kubehush.example/alerts" }]);
  await expect.poll(getLogPatterns).toMatchObject([{ count: 500, workloadKind: "Deployment" }]);
  expect((await getPatterns()).map(({ reason }) => reason)).toContain("Scheduled");
  expect((await request.get(`${url}/api/analyses`)).status()).toBe(401);
  expect(runKubectl(`logs deployment/kubehush -n ${namespace}`)).not.toContain(token);
  const { id } = await (
    await request.post(`${url}/api/analyses`, {
      headers,
      data: execFileSync("xz", { input: await buffer(packTar(DEMO)) }),
    })
  ).json();

  const scraper = { headers: { Authorization: `Bearer ${readSecret(namespace, "metrics-token")}` } };

  runHelm(`upgrade kubehush -n ${namespace} --wait --timeout=2m`, {
    ...values,
    podSecurityContext: { runAsUser: 1_000_720_000 },
  });
  expect(await (await request.get(`${url}/metrics`, scraper)).text()).toContain(
    'kubehush_log_lines{collection="cluster"}',
  );
  expect((await request.get(`${url}/metrics`, { headers })).status()).toBe(200);
  expect((await request.get(`${url}/api/analyses`, scraper)).status()).toBe(401);
  expect((await getJson("/api/analyses")).map((analysis) => analysis.id)).toEqual([id, "cluster"]);
  const tab = await page.context().newPage();
  await tab.goto(`${url}/analyses/${id}?token=${token}`);
  await expect(tab.locator(".recharts-area").first()).toBeVisible();
  execFileSync("helm", ["uninstall", "kubehush", "-n", namespace]);
});

test("the agent counts a pod's lines exactly across log rotation and a forced deletion of the agent", async ({
  request,
  namespace,
}) => {
  const { url, values } = await prepareChartValues(namespace);
  runHelm(`install kubehush -n ${namespace} --wait --timeout=2m`, {
    ...values,
    agent: { ...values.agent, enabled: true },
  });
  const { getJson, getLogPatterns } = createApiClient(request, url, namespace);
  // About 13 MB in 30 s: the kubelet rotates the log ten times, and deletes most of the files.
  const script =
    "for second in $(seq 30); do seq 4000 | sed 's/.*/counted line & of this second, with enough words to fill a file/'; sleep 1; done; sleep 600";
  applyObjects(buildDeployment(namespace, "counter", buildPodSpec([buildShellContainer("app", script)])));
  await expect.poll(async () => (await getLogPatterns())[0]?.count ?? 0).toBeGreaterThan(20_000);
  runKubectl(`delete pod -n ${namespace} -l app.kubernetes.io/component=agent --force --grace-period=0`);

  await expect
    .poll(getLogPatterns, { timeout: 90_000 })
    .toMatchObject([{ count: 120_000, workloadKind: "Deployment" }]);
  const { health } = await getJson("/api/collections/cluster");
  expect(health).toMatchObject({ agents: 1, following: 0, errors: [] });
  expect(
    (await getJson("/api/analyses/cluster")).problems.filter(({ path }) => path.includes("counter")),
  ).toEqual([]);
  execFileSync("helm", ["uninstall", "kubehush", "-n", namespace]);
});
