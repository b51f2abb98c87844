import { delimiter, dirname, join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { createTempFile } from "../../../test/archives";
import { buildKubeconfig } from "../../../test/fake-cluster";
import { RemoteConnection } from "./connection";
import { listContexts, listCredentialFiles, loadClientConfig } from "./kubeconfig";
import { parseOcLogin } from "./oc-login";

afterEach(() => void vi.unstubAllEnvs());

function loadConfig(content: string) {
  return loadClientConfig({
    type: "context",
    context: "fake",
    kubeconfig: createTempFile("config", content),
  });
}

test("merges a KUBECONFIG list as kubectl does: the first name wins, and missing files are skipped", () => {
  const files = ["https://first.test", "https://second.test"].map((server) =>
    createTempFile("config", buildKubeconfig(server)),
  );
  vi.stubEnv("KUBECONFIG", ["no-such-file", ...files].join(delimiter));
  expect(loadClientConfig({ type: "context", context: "fake" }).server).toBe("https://first.test");
});

test("reports an invalid kubeconfig without quoting its content", () => {
  const file = createTempFile("config", "users:\n- token: hunter2\n  x: [");
  expect(() => listContexts(file)).toThrow(
    expect.objectContaining({
      code: "invalid-kubeconfig",
      values: { path: file },
      message: expect.not.stringContaining("hunter2"),
    }),
  );
  const kubeconfig = createTempFile("config", buildKubeconfig("https://first.test"));
  expect(() => loadClientConfig({ type: "context", context: "prod", kubeconfig })).toThrow(
    expect.objectContaining({
      code: "invalid-kubeconfig",
      values: { context: "prod", availableContexts: "fake" },
    }),
  );
});

test("uses the pod's service account in a cluster", () => {
  vi.stubEnv("KUBERNETES_SERVICE_HOST", "api.example.test");
  vi.stubEnv("KUBERNETES_SERVICE_PORT", "443");
  expect(loadClientConfig({ type: "in-cluster" }).server).toBe("https://api.example.test:443");
});

test.each([
  ["HTTPS_PROXY", "https://api.example.test", undefined, "http://proxy.example.test:3128"],
  ["NO_PROXY", "https://api.direct.test", undefined, undefined],
  ["proxy-url, despite NO_PROXY", "https://api.direct.test", "http://own.test", "http://own.test"],
])("selects the proxy by %s", (_name, server, proxyUrl, expected) => {
  vi.stubEnv("HTTPS_PROXY", "http://proxy.example.test:3128");
  vi.stubEnv("NO_PROXY", "direct.test");
  expect(loadConfig(buildKubeconfig(server, {}, { "proxy-url": proxyUrl })).proxyUrl).toBe(expected);
});

test.each([
  ["a field of the wrong type", { "as-groups": "sre" }, "users[0].user"],
  ["groups without a user", { "as-groups": ["sre"] }, 'require "as"'],
])("rejects %s", (_name, user, message) => {
  expect(() => loadConfig(buildKubeconfig("https://api.test", user))).toThrow(
    expect.objectContaining({ code: "invalid-kubeconfig", message: expect.stringContaining(message) }),
  );
});

test("accepts an empty file, and the null lists that kubectl writes", () => {
  for (const content of ["", "clusters: null\ncontexts: null\nusers: null\ncurrent-context: ''"])
    expect(listContexts(createTempFile("config", content))).toEqual({ contexts: [], currentContext: "" });
});

test("lists the token file among the files that no output may replace", () => {
  const file = createTempFile("config", buildKubeconfig("https://api.test", { tokenFile: "token" }));
  expect(listCredentialFiles(file)).toEqual([file, join(dirname(file), "token")]);
});

test.each([
  { type: "context", context: "prod", kubeconfig: "/etc/shadow" },
  { type: "token", server: "https://api.test", exec: { command: "id" } },
  { type: "token", server: "https://api.test", ca: "/etc/ssl/ca.crt" },
  { type: "token", server: "file:///etc/shadow" },
  { type: "token", server: "http://api.test" },
  { type: "token", server: "https://ada:secret@api.test" },
])("RemoteConnection rejects files, programs and insecure URLs: %j", (connection) => {
  expect(RemoteConnection.safeParse(connection).success).toBe(false);
});

test.each([
  [
    "oc login --token=sha256~abc --server=https://api.test:6443",
    { server: "https://api.test:6443", token: "sha256~abc", insecure: false },
  ],
  [
    "$ oc login api.test:6443 \\\n --token 'abc' --insecure-skip-tls-verify",
    { server: "https://api.test:6443", token: "abc", insecure: true },
  ],
  [
    "oc login -u ada -p secret https://api.test",
    { server: "https://api.test", token: undefined, insecure: false },
  ],
  ["https://api.test", undefined],
  ["oc login 'unclosed", undefined],
])("parseOcLogin parses %j", (command, login) => {
  expect(parseOcLogin(command)).toEqual(login);
});
