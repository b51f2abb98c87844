import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { request } from "node:https";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { IS_OWN_CLUSTER, runKubectl } from "../../test/cluster/kubectl";
import { analyzeFiles } from "../../test/gathers";
import { getClusterDetails, test } from "./fixtures";

const LOOP_COUNT = 300;

test.skip(!IS_OWN_CLUSTER, "It reads the audit log of the API server.");

test("counts and diagnoses the requests in the audit log of the API server", async ({ namespace }) => {
  runKubectl(`create serviceaccount looper -n ${namespace}`);
  runKubectl(`create configmap settings -n ${namespace}`);
  runKubectl(`create role looper -n ${namespace} --verb=update,watch --resource=configmaps`);
  runKubectl(`create rolebinding looper -n ${namespace} --role=looper --serviceaccount=${namespace}:looper`);
  const username = `system:serviceaccount:${namespace}:looper`;
  await expect(() => runKubectl(`auth can-i update configmaps -n ${namespace} --as=${username}`)).toPass();
  const token = runKubectl(`create token looper -n ${namespace}`);
  const { server, ca } = getClusterDetails();
  const sendRequest = async (method: string, path: string, body?: object) => {
    const headers = {
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
      "user-agent": "looper/v1",
    };
    const outgoing = request(`${server}/api/v1/namespaces/${namespace}/${path}`, { method, ca, headers });
    const [response] = await once(outgoing.end(body && JSON.stringify(body)), "response");
    return (response as IncomingMessage).resume();
  };

  const openWatch = await sendRequest("GET", "configmaps?watch=true");
  for (let index = 0; index < LOOP_COUNT; index++) {
    await sendRequest("PUT", "configmaps/settings", {
      metadata: { name: "settings" },
      data: { key: "private-body" },
    });
    await sendRequest("GET", "pods?labelSelector=private-query");
  }

  await expect(async () => {
    const content = readFileSync(`${process.env.STATE}/log/audit.log`);
    // The API server can be in the middle of a line.
    const log = content.subarray(0, content.lastIndexOf("\n") + 1);
    const { report } = await analyzeFiles([
      ["logs/audit.log", log],
      ["logs/audit.log.1.gz", gzipSync(log)],
    ]);
    expect(report.problems).toEqual([]);
    expect(report.apiLoad!.callers.find((caller) => caller.username === username)!.operations).toEqual([
      { verb: "list", resource: "pods", code: 403, requestCount: LOOP_COUNT },
      { verb: "update", resource: "configmaps", code: 200, requestCount: LOOP_COUNT },
      { verb: "watch", resource: "configmaps", code: 200, requestCount: 1 },
    ]);
    const findings = report.findings.filter((finding) => finding.namespace === namespace);
    expect(findings.map(({ rule }) => rule)).toEqual(["api-denied-retries", "api-repeated-writes"]);
    expect(report.apiLoad!.routineCount).toBeGreaterThan(0);
    expect(JSON.stringify(report)).not.toMatch(/private-body|private-query/);
    expect(log.includes("private-body")).toBe(true);
  }).toPass({ timeout: 45_000 });
  openWatch.destroy();
});
