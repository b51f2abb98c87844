import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { type IncomingMessage, type ServerResponse, createServer as createHttpServer } from "node:http";
import { createServer } from "node:https";
import { type AddressInfo, connect, createServer as createTcpServer } from "node:net";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import type { TLSSocket } from "node:tls";
import { gzipSync } from "node:zlib";
import { VersionApi } from "@kubernetes/client-node";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { createTempFile } from "../../../test/archives";
import { buildKubeconfig } from "../../../test/fake-cluster";
import { ClusterClient } from "./client";

const VERSION = { gitVersion: "v1.34.0" };
/** A self-signed certificate and its key. It is the server's, the client's and the CA. */
const PEM = execFileSync(
  "openssl",
  "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout -"
    .split(" ")
    .concat("-addext", "subjectAltName=IP:127.0.0.1,DNS:api.cluster.test"),
  { encoding: "utf8", stdio: "pipe" },
);

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

/** Starts an HTTPS server. `handlers` respond to the first requests, and `VERSION` is the response to the rest. */
async function startApiServer(...handlers: ((response: ServerResponse) => unknown)[]) {
  const requests: IncomingMessage[] = [];
  const options = { key: PEM, cert: PEM, ca: PEM, requestCert: true, rejectUnauthorized: false };
  const server = createServer(options, (request, response) => {
    requests.push(request);
    response.setHeader("Content-Type", "application/json");
    (handlers.shift() ?? (() => response.end(JSON.stringify(VERSION))))(response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  const kubeconfig = createTempFile("config", "");
  const getPath = (name: string) => join(dirname(kubeconfig), name);
  writeFileSync(getPath("ca.pem"), PEM);
  function createClient(user: object = {}, cluster: object = {}) {
    const tls = { "insecure-skip-tls-verify": false, "certificate-authority": "ca.pem", ...cluster };
    writeFileSync(kubeconfig, buildKubeconfig(`https://127.0.0.1:${port}`, user, tls));
    return new ClusterClient({ type: "context", context: "fake", kubeconfig }, undefined, 10_000);
  }
  const listAuthorizations = () => requests.map(({ headers }) => headers.authorization);
  return { port, requests, getPath, createClient, listAuthorizations };
}

function getVersion(client: ClusterClient) {
  return client.call(VersionApi, (api) => api.getCode());
}

function streamVersion(client: ClusterClient) {
  const { signal } = new AbortController();
  return buffer(client.stream("/version", {}, { signal, stallTimeoutMs: 5000, priority: 0 }));
}

function advanceClock(seconds: number) {
  vi.setSystemTime(Date.now() + seconds * 1000);
}

function respondWith(status: number, retryAfter?: string) {
  return (response: ServerResponse) =>
    response.writeHead(status, retryAfter ? { "Retry-After": retryAfter } : {}).end();
}

describe("static credentials", () => {
  test("tokenFile overrides token, is reread each minute, and survives the file's removal", async () => {
    const { createClient, getPath, listAuthorizations } = await startApiServer();
    const client = createClient({ token: "inline", tokenFile: "token" });
    for (const [token, seconds] of [
      ["first", 0],
      ["second", 30],
      ["second", 31],
      [undefined, 61],
    ] as const) {
      if (token) writeFileSync(getPath("token"), `${token}\n`);
      else rmSync(getPath("token"));
      advanceClock(seconds);
      await getVersion(client);
    }
    expect(listAuthorizations()).toEqual(["Bearer first", "Bearer first", "Bearer second", "Bearer second"]);
  });

  test("a missing tokenFile is named in the error", async () => {
    const { createClient, getPath } = await startApiServer();
    await expect(getVersion(createClient({ tokenFile: "absent" }))).rejects.toMatchObject({
      code: "unauthorized",
      message: expect.stringContaining(getPath("absent")),
    });
  });

  test.each([
    ["a password", { username: "ada", password: "pw" }, `Basic ${btoa("ada:pw")}`],
    ["a token before a plugin", { token: "inline", exec: { command: "./absent" } }, "Bearer inline"],
    ["an auth-provider", { "auth-provider": { name: "gcp", config: { "access-token": "g" } } }, "Bearer g"],
  ])("authenticates with %s", async (_name, user, expected) => {
    const { createClient, listAuthorizations } = await startApiServer();
    await getVersion(createClient(user));
    expect(listAuthorizations()).toEqual([expected]);
  });

  test("presents a client certificate", async () => {
    const { createClient, requests } = await startApiServer();
    await getVersion(createClient({ "client-certificate": "ca.pem", "client-key-data": btoa(PEM) }));
    expect((requests[0]!.socket as TLSSocket).authorized).toBe(true);
  });

  test.each([
    ["an unknown CA", { "certificate-authority": undefined }],
    ["another tls-server-name", { "tls-server-name": "other.test" }],
  ])("rejects the server's certificate for %s", async (_name, cluster) => {
    const { createClient } = await startApiServer();
    await expect(getVersion(createClient({}, cluster))).rejects.toMatchObject({ code: "tls-failed" });
  });

  test.each([getVersion, streamVersion])("sends one impersonation header per value: %o", async (send) => {
    const { createClient, requests } = await startApiServer();
    const extra = { "corp.test/scope(1)": ["read", "list"] };
    await send(
      createClient({ as: "李", "as-uid": "7", "as-groups": ["cn=a,ou=b", "sre"], "as-user-extra": extra }),
    );
    expect(requests[0]!.headersDistinct).toMatchObject({
      "impersonate-user": [Buffer.from("李").toString("latin1")],
      "impersonate-uid": ["7"],
      "impersonate-group": ["cn=a,ou=b", "sre"],
      "impersonate-extra-corp.test%2fscope%281%29": ["read", "list"],
    });
  });
});

describe.skipIf(process.platform === "win32")("exec plugins", () => {
  /** The plugin logs each `KUBERNETES_EXEC_INFO`, and `$RUN` in `script` is the number of the run. */
  async function startWithPlugin(script: string, ...handlers: Parameters<typeof startApiServer>) {
    const server = await startApiServer(...handlers);
    const log = server.getPath("runs");
    const prologue = `#!/bin/sh\nprintenv KUBERNETES_EXEC_INFO >> ${log}\nRUN=$(grep -c . ${log})\n`;
    writeFileSync(server.getPath("plugin"), prologue + script, { mode: 0o755 });
    return {
      ...server,
      createClient: (exec: object = {}, cluster: object = {}) =>
        server.createClient({ exec: { command: "./plugin", interactiveMode: "Never", ...exec } }, cluster),
      readExecInfo: () => JSON.parse(readFileSync(log, "utf8")),
    };
  }
  const printStatus = (status: object) => `cat <<END\n${JSON.stringify({ status })}\nEND`;

  test("a plugin gets its arguments, variables and cluster, and its prompt is shown", async () => {
    const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
    const server = await startWithPlugin(`echo Open a browser >&2\n${printStatus({ token: "$1-$TENANT" })}`);
    const apiVersion = "client.authentication.k8s.io/v1";
    const exec = { apiVersion, args: ["a"], env: [{ name: "TENANT", value: "b" }], provideClusterInfo: true };
    const extensions = [{ name: "client.authentication.k8s.io/exec", extension: { audience: "c" } }];
    await getVersion(server.createClient(exec, { extensions }));
    expect(server.listAuthorizations()).toEqual(["Bearer a-b"]);
    expect(write).toHaveBeenCalledWith("Open a browser\n");
    const url = `https://127.0.0.1:${server.port}`;
    const cluster = { server: url, "certificate-authority-data": btoa(PEM), config: { audience: "c" } };
    expect(server.readExecInfo()).toEqual({
      kind: "ExecCredential",
      apiVersion,
      spec: { interactive: false, cluster },
    });
  });

  test("a plugin can provide a client certificate, and gets no cluster by default", async () => {
    const server = await startWithPlugin(printStatus({ clientCertificateData: PEM, clientKeyData: PEM }));
    await getVersion(server.createClient());
    expect((server.requests[0]!.socket as TLSSocket).authorized).toBe(true);
    expect(server.readExecInfo().spec).toEqual({ interactive: false });
  });

  test("a credential is reused until it expires", async () => {
    const expirationTimestamp = new Date(Date.now() + 600_000).toISOString();
    const server = await startWithPlugin(printStatus({ token: "$RUN", expirationTimestamp }));
    const client = server.createClient();
    for (const seconds of [0, 590, 11]) {
      advanceClock(seconds);
      await getVersion(client);
    }
    expect(server.listAuthorizations()).toEqual(["Bearer 1", "Bearer 1", "Bearer 2"]);
  });

  test("a credential without an expiry is reused until a 401, and concurrent requests share a run", async () => {
    const server = await startWithPlugin(printStatus({ token: "$RUN" }), respondWith(401), respondWith(401));
    const client = server.createClient();
    await Promise.allSettled([getVersion(client), getVersion(client)]);
    await getVersion(client);
    advanceClock(3600);
    await getVersion(client);
    expect(server.listAuthorizations()).toEqual(["Bearer 1", "Bearer 1", "Bearer 2", "Bearer 2"]);
  });

  test.each([
    ["a failure", "echo session expired >&2; exit 3", {}, /status 3\. session expired$/],
    ["output that is not a credential", "echo hunter2", {}, /^(?!.*hunter2).*ExecCredential/],
    [
      "a missing command",
      "",
      { command: "./absent", installHint: "Install it." },
      /not found\. Install it\.$/,
    ],
    ["a missing terminal", "", { interactiveMode: "Always" }, /not a terminal/],
  ])("reports %s", async (_name, script, exec, message) => {
    vi.spyOn(process.stderr, "write").mockReturnValue(true);
    const server = await startWithPlugin(script);
    await expect(getVersion(server.createClient(exec))).rejects.toMatchObject({
      code: "unauthorized",
      message: expect.stringMatching(message),
    });
  });
});

describe("transport", () => {
  test.each([
    ["429", [respondWith(429, "0")], 2, undefined],
    ["429 without Retry-After", [respondWith(429)], 2, undefined],
    ["503 with Retry-After", [respondWith(503, "0")], 2, undefined],
    ["503 without Retry-After", [respondWith(503)], 1, 503],
    ["403 with Retry-After", [respondWith(403, "0")], 1, 403],
    ["429, at most 10 times", Array(11).fill(respondWith(429, "0")), 11, 429],
  ])("retry of %s", async (_name, handlers, requestCount, status) => {
    const { createClient, requests } = await startApiServer(...handlers);
    expect(await getVersion(createClient()).catch(({ values }) => values)).toMatchObject(
      status ? { status } : VERSION,
    );
    expect(requests).toHaveLength(requestCount);
  });

  test("calls and streams reuse one connection, also after credentials are reloaded", async () => {
    const { createClient, requests } = await startApiServer();
    const client = createClient({ token: "t" });
    for (const send of [getVersion, streamVersion, getVersion, streamVersion]) {
      await send(client);
      advanceClock(61);
    }
    expect(new Set(requests.map(({ socket }) => socket)).size).toBe(1);
  });

  test("repeats a request whose reused connection was closed, and decompresses gzip", async () => {
    const { createClient } = await startApiServer(
      (response) => response.setHeader("Content-Encoding", "gzip").end(gzipSync(JSON.stringify(VERSION))),
      (response) => response.destroy(),
    );
    const client = createClient();
    expect([await getVersion(client), await getVersion(client)]).toEqual([VERSION, VERSION]);
  });

  /** Starts a CONNECT proxy that requires `ada:pw`, and forwards every tunnel to `port` on loopback. */
  async function startProxy(port: number) {
    const tunnels: string[] = [];
    const proxy = createHttpServer().listen(0, "127.0.0.1");
    proxy.on("connect", ({ url, headers }, socket) => {
      socket.on("error", () => {});
      if (headers["proxy-authorization"] !== `Basic ${btoa("ada:pw")}`)
        return socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
      tunnels.push(url!);
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket.pipe(connect(port, "127.0.0.1").on("error", () => {})).pipe(socket);
    });
    await once(proxy, "listening");
    onTestFinished(() => void proxy.close());
    return { tunnels, host: `127.0.0.1:${(proxy.address() as AddressInfo).port}` };
  }

  test("reuses one tunnel through HTTPS_PROXY", async () => {
    const { createClient, port } = await startApiServer();
    const { tunnels, host } = await startProxy(port);
    vi.stubEnv("HTTPS_PROXY", `http://ada:pw@${host}`);
    vi.stubEnv("NO_PROXY", "other.test");
    const client = createClient({}, { server: "https://api.cluster.test:6443" });
    expect([await getVersion(client), await getVersion(client)]).toEqual([VERSION, VERSION]);
    expect(tunnels).toEqual(["api.cluster.test:6443"]);
  });

  test("verifies the certificate of an IP address through a SOCKS proxy", async () => {
    const { createClient, port } = await startApiServer();
    // Accepts the greeting and the CONNECT request of SOCKS5, then forwards to `port`.
    const proxy = createTcpServer(async (socket) => {
      for (const reply of [
        [5, 0],
        [5, 0, 0, 1, 0, 0, 0, 0, 0, 0],
      ]) {
        await once(socket, "data");
        socket.write(Buffer.from(reply));
      }
      socket
        .on("error", () => {})
        .pipe(connect(port, "127.0.0.1").on("error", () => {}))
        .pipe(socket);
    }).listen(0, "127.0.0.1");
    await once(proxy, "listening");
    onTestFinished(() => void proxy.close());
    const cluster = { "proxy-url": `socks5://127.0.0.1:${(proxy.address() as AddressInfo).port}` };
    expect(await getVersion(createClient({}, cluster))).toEqual(VERSION);
    const otherServer = { ...cluster, server: `https://127.0.0.2:${port}` };
    await expect(getVersion(createClient({}, otherServer))).rejects.toMatchObject({ code: "tls-failed" });
  });

  test("reports the status with which the proxy of proxy-url refuses", async () => {
    const { createClient, port } = await startApiServer();
    const { host } = await startProxy(port);
    await expect(getVersion(createClient({}, { "proxy-url": `http://${host}` }))).rejects.toMatchObject({
      code: "connection-failed",
      message: expect.stringMatching(/proxy refused .* 407/),
    });
  });
});
