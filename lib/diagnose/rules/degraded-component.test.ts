import type { Scenario } from "../../../test/gathers";
import { testRule } from "../../../test/rule-table";
import { emitLogs } from "../../../test/scenarios";

/** Adds an object whose status is that of `getStatus`, given a time `secondsAgo` before the capture. */
function addObject(
  path: string,
  object: object,
  secondsAgo: number,
  getStatus: (time: string) => object,
): Scenario {
  return (gather) => {
    emitLogs(600, "up")(gather);
    const time = new Date(gather.capturedAt - secondsAgo * 1000).toISOString();
    gather.addFile(path, { ...object, status: getStatus(time) });
  };
}

const addOperator = (type: string, status: string, secondsAgo: number) =>
  addObject(
    "cluster-scoped-resources/config.openshift.io/clusteroperators/ingress.yaml",
    { apiVersion: "config.openshift.io/v1", kind: "ClusterOperator", metadata: { name: "ingress" } },
    secondsAgo,
    (lastTransitionTime) => ({ conditions: [{ type, status, lastTransitionTime, message: "canary fails" }] }),
  );

const addNode = (status: string, secondsAgo: number) =>
  addObject(
    "cluster-scoped-resources/core/nodes/worker-3.yaml",
    { apiVersion: "v1", kind: "Node", metadata: { name: "worker-3" } },
    secondsAgo,
    (lastTransitionTime) => ({ conditions: [{ type: "Ready", status, lastTransitionTime }] }),
  );

const addInstall = (phase: string) =>
  addObject(
    "namespaces/shop/operators.coreos.com/clusterserviceversions/ledger.v1.yaml",
    {
      apiVersion: "operators.coreos.com/v1alpha1",
      kind: "ClusterServiceVersion",
      metadata: { name: "ledger.v1", namespace: "shop" },
    },
    3000,
    (lastTransitionTime) => ({ phase, lastTransitionTime, message: "no operator group found" }),
  );

testRule("degraded-component", {
  finds: [
    [
      "a degraded operator",
      addOperator("Degraded", "True", 3000),
      "fix",
      "canary fails",
      "clusteroperator/ingress",
    ],
    ["an unavailable operator", addOperator("Available", "False", 3000), "fix", "unavailable", "50 min"],
    ["a node that stopped reporting", addNode("Unknown", 3000), "fix", "describe node/worker-3"],
    ["a failed install", addInstall("Failed"), "fix", "no operator group found", "ledger.v1 -n shop"],
  ],
  ignores: [
    ["a progressing operator", addOperator("Progressing", "True", 3000)],
    ["an operator that became degraded during a rollout", addOperator("Degraded", "True", 60)],
    ["a ready node", addNode("True", 3000)],
    ["a node that reboots", addNode("Unknown", 90)],
    ["a finished install", addInstall("Succeeded")],
  ],
});
