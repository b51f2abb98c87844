import { Readable } from "node:stream";
import { dump } from "js-yaml";
import { expect, test } from "vitest";
import {
  OPERATOR,
  addRequestCount,
  analyzeAuditLog,
  buildAuditLog,
  buildRequestCount,
  emitRequests,
} from "../../test/api-load";
import { type Scenario, analyzeFileContent, analyzeScenarios } from "../../test/gathers";
import { prepareExport } from "../export/report/exported-report";
import { EXPORTERS } from "../export/report/exporters";
import { readSavedReport } from "../export/report/saved-report";
import { sumRequests } from "./api-load";

const OBJECT = buildRequestCount("deployments.v1.apps", { 23: 100, 0: 40 });
const LIST = { apiVersion: "v1", items: [OBJECT], kind: "List" };

test.each([
  ["YAML", dump(LIST, { seqNoIndent: true })],
  ["JSON", JSON.stringify(LIST, null, 2)],
])(
  "reads APIRequestCount objects across midnight from %s, without the copy of the current hour",
  async (_name, text) => {
    expect((await analyzeFileContent(text)).apiLoad).toMatchObject({
      ...{ sourceKind: "APIRequestCount", requestCount: 150, unattributedCount: 10, isLowerBound: true },
      ...{ window: null, seconds: 7200 },
      callers: [
        {
          username: OPERATOR,
          operations: [{ verb: "list", resource: "deployments.apps", requestCount: 140 }],
        },
      ],
    });
  },
);

test("counts only the audit log of a gather that has both sources", async () => {
  const counts = addRequestCount("pods.v1", { 10: 30, 11: 30 });
  expect((await analyzeScenarios(counts)).apiLoad).toMatchObject({ requestCount: 70, seconds: 7200 });
  expect((await analyzeScenarios(counts, emitRequests({ everySeconds: 600 }))).apiLoad).toMatchObject({
    sourceKind: "audit log",
    requestCount: 6,
  });
});

test("reports a damaged APIRequestCount object, whose requests are missing from the total", async () => {
  const report = await analyzeScenarios(addRequestCount("pods.v1", { 11: 30 }), (gather) =>
    gather.addFile(
      "cluster-scoped-resources/apiserver.openshift.io/apirequestcounts/nodes.v1.yaml",
      'status: "',
    ),
  );
  expect(report).toMatchObject({ complete: false, apiLoad: { requestCount: 35 } });
});

const addPods: Scenario = (gather) => {
  for (const workload of ["cart", "billing"])
    gather.addPod({ namespace: "shop", workload, serviceAccount: "operator" });
  gather.addPod({ namespace: "other", workload: "cart", serviceAccount: "operator" });
  gather.addPod({ namespace: "kube-system", workload: "kube-controller-manager" });
};

test.each([
  ["a program that names a workload", OPERATOR, "cart/v1", ["shop/cart"]],
  ["a shared service account", OPERATOR, "Go-http-client/2.0", ["shop/billing", "shop/cart"]],
  ["a service account without pods", "system:serviceaccount:shop:job", "cart/v1", []],
  ["a kubelet", "system:node:worker-0", "kubelet/v1.34.0", ["/kubelet"]],
  [
    "a built-in controller",
    "system:serviceaccount:kube-system:job-controller",
    "kube-controller-manager/v1.34.0",
    ["kube-system/kube-controller-manager"],
  ],
  ["a person", "alice", "cart/v1", []],
])("maps %s to its workloads", async (_name, username, userAgent, expected) => {
  const { apiLoad } = await analyzeScenarios(
    addPods,
    emitRequests({ everySeconds: 1800 }, { username, userAgent }),
  );
  expect(
    apiLoad!.callers[0]!.workloads.map(({ namespace, workload }) => `${namespace}/${workload}`).sort(),
  ).toEqual(expected);
});

test("keeps the total exact when there are too many callers to list", async () => {
  const logs = Array.from({ length: 1200 }, (_, index) => buildAuditLog(1, 1, { username: `user-${index}` }));
  const { apiLoad } = await analyzeAuditLog(...logs, buildAuditLog(5, 1));
  expect(apiLoad).toMatchObject({
    requestCount: 1205,
    unattributedCount: 201,
    codes: [{ code: 200, requestCount: 1205 }],
  });
  expect([sumRequests(apiLoad!.callers), apiLoad!.callers[0]!.username]).toEqual([1004, OPERATOR]);
});

test.each(Object.entries(EXPORTERS))(
  "writes the API load as %s, anonymised on request",
  async (_format, { render }) => {
    const usernames = [
      "mark",
      "Jane Roe",
      "oidc:jroe@corp.test",
      "arn:aws:iam::123456789012:user/deployer7",
      "system:node:rack7-db",
    ];
    const report = await analyzeAuditLog(
      ...[...usernames, "system:serviceaccount:acmepay:sync"].flatMap((username) => [
        buildAuditLog(40, 10, { username, verb: "list", target: { namespace: "ledgerprod" } }),
        buildAuditLog(40, 10, { username, code: 403, target: { namespace: "billing" } }),
        buildAuditLog(40, 10, { username, target: { namespace: "billing" } }),
      ]),
    );
    const renderReport = (anonymise: boolean) => [...render(prepareExport(report, { anonymise }))].join("");
    expect(renderReport(false)).toContain("Jane Roe");
    expect(renderReport(true)).toContain("configmaps");
    expect(renderReport(true)).not.toMatch(
      /\bmark\b|Jane|Roe|jroe|corp\.test|123456789012|deployer7|rack7|acmepay|ledgerprod|billing/,
    );
  },
);

test("reads the API load back from a saved report", async () => {
  const report = await analyzeAuditLog(buildAuditLog(400, 1));
  const json = [...EXPORTERS.json.render(prepareExport(report, {}))].join("");
  const saved = await readSavedReport(Readable.from([Buffer.from(json)]), "saved");
  expect([saved.apiLoad, saved.findings]).toEqual([report.apiLoad, report.findings]);
});

test("restricts the API load to the filter's namespaces, and omits it for a time range", async () => {
  const report = await analyzeAuditLog(buildAuditLog(3, 1), buildAuditLog(5, 1, { username: "alice" }));
  expect(prepareExport(report, { filter: { namespace: ["shop"] } }).apiLoad).toMatchObject({
    requestCount: 3,
    callers: [{ username: OPERATOR }],
  });
  expect(prepareExport(report, { filter: { from: 0 } }).apiLoad).toBeUndefined();
});
