import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Route, expect } from "@playwright/test";
import {
  applyObjects,
  buildDeployment,
  buildPodSpec,
  buildShellContainer,
  runKubectl,
} from "../../test/cluster/kubectl";
import { getClusterDetails, spawnWatch, test } from "./fixtures";

const deployEmitter = (namespace: string, name: string, script: string) =>
  applyObjects(buildDeployment(namespace, name, buildPodSpec([buildShellContainer(name, script)])));

function createUnprivilegedToken(namespace: string) {
  runKubectl(`create serviceaccount reader -n ${namespace}`);
  return runKubectl(`create token reader -n ${namespace}`);
}

test("connect, see a high-rate pod ranked first, then pause, resume and stop", async ({
  page,
  request,
  namespace,
}) => {
  deployEmitter(namespace, "calm", "while :; do echo calm and steady; sleep 0.5; done");
  await page.goto("/");
  await page.getByRole("link", { name: "Connect to a cluster" }).click();
  await page.getByLabel("Namespaces").fill(namespace);
  await page.getByLabel("Events").uncheck();
  await page.getByRole("button", { name: "Start collecting" }).click();
  await page.getByRole("link", { name: "Patterns", exact: true }).click();
  const firstRow = page.locator("tbody tr").first();
  const bar = page.getByRole("region", { name: "Collection" });
  await expect(firstRow).toContainText("calm and steady");

  await firstRow.hover();
  deployEmitter(
    namespace,
    "spammer",
    "while :; do yes cache miss for the catalogue | head -n 50; sleep 0.1; done",
  );
  await expect(bar).toContainText(/Refresh deferred · 2 followed.* [1-9]\d\d lines\/s/);
  await expect(firstRow).toContainText("calm and steady");
  await page.mouse.move(0, 0);
  await expect(firstRow).toContainText("cache miss for the catalogue");

  const metrics = await (await request.get("/metrics")).text();
  expect(metrics).toMatch(/^kubehush_up\{collection="\w+"\} 1$/m);
  expect(metrics).toMatch(/^kubehush_emitter_log_bytes\{.*workload="spammer"\} [1-9]/m);

  await bar.getByRole("button", { name: "Pause" }).click();
  await bar.getByRole("button", { name: "Resume" }).click();
  await expect(bar).toContainText("Live");
  await bar.getByRole("button", { name: "Stop" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Stop" }).click();
  await expect(bar).toContainText("Stopped");
  await expect(bar).toContainText("0 gaps");
});

test("a namespaced user pastes a login, sees the missing permissions, and collects; the token is never stored or returned", async ({
  page,
  server,
  dataDir,
  namespace,
}) => {
  const token = createUnprivilegedToken(namespace);
  const cluster = getClusterDetails();
  const responseBodies: Promise<string>[] = [];
  page.on("requestfinished", (finishedRequest) =>
    responseBodies.push(
      finishedRequest
        .response()
        .then((response) => response!.text())
        .catch(() => ""),
    ),
  );
  deployEmitter(namespace, "greeter", "while :; do echo hello from a namespace; sleep 0.5; done");
  await page.goto("/connect", { waitUntil: "networkidle" });
  await page.getByLabel("A server URL and a token").check();
  await page.getByLabel("API server").fill(`oc login --token=${token} --server=${cluster.server}`);
  await page.getByLabel("CA certificate").fill(cluster.ca);
  await page.getByRole("button", { name: "Start collecting" }).click();
  const access = page.getByRole("region", { name: "Access" });
  await expect(access).toContainText("list events across the cluster");

  await page.getByLabel("Namespaces").fill(namespace);
  await page.getByRole("button", { name: "Check access" }).click();
  await expect(access).toContainText(`get pods/log in ${namespace}`);
  runKubectl("apply -f -", await access.locator("pre").innerText());
  await page.getByRole("button", { name: "Start collecting" }).click();
  const patterns = page.getByRole("region", { name: "Noisiest patterns" });
  await expect(patterns).toContainText("hello from a namespace");

  // Kill the server during the page's next refresh request.
  const restarted = new Promise((resolve) => {
    const restartServer = async (route: Route) => {
      await server.kill();
      await route.abort();
      await sleep(1000);
      resolve(server.start());
    };
    void page.route(/\/analyses\/\w+\?_rsc/, restartServer, { times: 1 });
  });
  await restarted;
  const bar = page.getByRole("region", { name: "Collection" });
  await expect(bar).toContainText("Give the token again");
  await bar.getByRole("button", { name: "Resume" }).click();
  await page.getByLabel("Token").fill(token);
  await page.keyboard.press("Enter");
  await expect(bar).toContainText(/Live.*1 followed/);

  const stored = readdirSync(dataDir).map((file) => readFileSync(join(dataDir, file), "latin1"));
  const signature = token.split(".")[2]!;
  expect(
    [...stored, server.output, ...(await Promise.all(responseBodies))].filter((text) =>
      text.includes(signature),
    ),
  ).toEqual([]);
});

test("an invalid token, untrusted CA, refused connection and invalid selector each have a distinct error", async ({
  request,
  namespace,
}) => {
  const { server, ca, context } = getClusterDetails();
  const otherCa = execFileSync(
    "openssl",
    "req -x509 -newkey rsa:2048 -nodes -subj /CN=other -keyout /dev/null".split(" "),
    { stdio: "pipe" },
  ).toString();
  const token = createUnprivilegedToken(namespace);
  const getConnectError = async (data: object) =>
    (await (await request.post("/api/collections", { data })).json()).error;

  expect(await getConnectError({ connection: { type: "token", server, ca }, token: "wrong" })).toContain(
    "rejected the credentials",
  );
  expect(await getConnectError({ connection: { type: "token", server, ca: otherCa }, token })).toContain(
    "not signed by a CA that is trusted",
  );
  expect(
    await getConnectError({ connection: { type: "token", server: await getClosedPortUrl(), ca }, token }),
  ).toContain("connection was refused");
  expect(await getConnectError({ connection: { type: "token", server, ca }, token })).toContain(
    "may not list events across the cluster",
  );
  expect(
    await getConnectError({ connection: { type: "context", context }, scope: { selector: "a b" } }),
  ).toContain("unable to parse requirement");
  expect(await (await request.get("/api/analyses")).json()).toEqual([]);
});

test("watch gets its token from an exec plugin, and lists that user's missing permissions", async ({
  dataDir,
  namespace,
}) => {
  const credential = JSON.stringify({
    apiVersion: "client.authentication.k8s.io/v1",
    kind: "ExecCredential",
    status: { token: createUnprivilegedToken(namespace) },
  });
  const kubeconfig = join(dataDir, "kubeconfig");
  writeKubeconfig(kubeconfig, namespace, { exec: { command: "echo", args: [credential] } });
  const refused = await spawnWatch(["--for", "1s"], kubeconfig).result;
  expect([refused.status, refused.stdout]).toEqual([2, ""]);
  expect(refused.stderr).toContain(`watch pods in ${namespace}`);

  runKubectl("apply -f -", refused.stderr.slice(refused.stderr.indexOf("apiVersion")));
  expect(await spawnWatch(["--for", "2s"], kubeconfig).result).toMatchObject({ status: 0 });
});

test("watch authenticates with a tokenFile, and has only the permissions of the impersonated groups", async ({
  dataDir,
  namespace,
}) => {
  runKubectl(`create serviceaccount impersonator -n ${namespace}`);
  runKubectl(
    `create clusterrolebinding ${namespace} --clusterrole=cluster-admin --serviceaccount=${namespace}:impersonator`,
  );
  runKubectl(`create rolebinding readers -n ${namespace} --clusterrole=cluster-admin --group=readers`);
  writeFileSync(join(dataDir, "token"), `${runKubectl(`create token impersonator -n ${namespace}`)}\n`);
  const kubeconfig = join(dataDir, "kubeconfig");
  function watchAs(groups: string[]) {
    const extra = { "example.test/reason": ["test"] };
    const user = {
      tokenFile: "token",
      as: "visitor",
      "as-uid": "7",
      "as-groups": groups,
      "as-user-extra": extra,
    };
    writeKubeconfig(kubeconfig, namespace, user);
    return spawnWatch(["--for", "1s"], kubeconfig).result;
  }
  expect(await watchAs(["others"])).toMatchObject({ status: 2, stderr: expect.stringContaining("visitor") });
  expect(await watchAs(["others", "readers"])).toMatchObject({ status: 0 });
});

function writeKubeconfig(path: string, namespace: string, user: object) {
  const { server, ca } = getClusterDetails();
  writeFileSync(
    path,
    JSON.stringify({
      "current-context": "test",
      contexts: [{ name: "test", context: { cluster: "c", user: "u", namespace } }],
      clusters: [{ name: "c", cluster: { server, "certificate-authority-data": btoa(ca) } }],
      users: [{ name: "u", user }],
    }),
  );
}

/** Returns the URL of a loopback port that this test has just bound and closed. */
async function getClosedPortUrl() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return `https://127.0.0.1:${port}`;
}
