import { expect, test } from "vitest";
import { type Scenario, analyzeScenarios } from "../../../test/gathers";
import { testRule } from "../../../test/rule-table";
import { emitLogs } from "../../../test/scenarios";

const createOperand = (spec: object, container: object, conditions: object[] = []): Scenario[] => [
  emitLogs(600, "I a.go:1] up", { container }),
  (gather) => gather.addOperator("consoles", spec, { namespace: "shop", name: "api" }, conditions),
];

const staticPod: Scenario[] = [
  emitLogs(600, "I a.go:1] up"),
  (gather) => {
    const [namespace, name] = ["openshift-kube-scheduler", "openshift-kube-scheduler-master-0"];
    gather.addFile("cluster-scoped-resources/operator.openshift.io/kubeschedulers/cluster.yaml", {
      metadata: { name: "cluster" },
      spec: { logLevel: "Debug" },
    });
    gather.addFile(`namespaces/${namespace}/pods/${name}/${name}.yaml`, {
      metadata: { name, namespace, ownerReferences: [{ kind: "Node", name: "master-0", controller: true }] },
      spec: { nodeName: "master-0", containers: [{ name: "scheduler", args: ["-v=2"] }] },
      status: { phase: "Running" },
    });
  },
];

testRule("log-level-not-applied", {
  finds: [
    [
      "a raised level that was not rolled out",
      createOperand({ logLevel: "Trace" }, { args: ["-v=2"] }),
      "fix",
      "`-v=6`",
      "`-v=2`",
      "oc delete deployment/api -n shop",
      "upgrade",
    ],
    [
      "a lowered level that was not rolled out",
      createOperand({ logLevel: "Normal" }, { args: ["--v", "8"] }),
      "fix",
      "`--v=8`",
    ],
    [
      "a flag inside a script",
      createOperand(
        { logLevel: "Debug" },
        { command: ["sh", "-c", "grep -v x /etc/hosts\nexec api --v=${LEVEL:-2}"] },
      ),
      "fix",
    ],
    [
      "a rollout in progress",
      createOperand({ logLevel: "Debug" }, { args: ["-v=2"] }, [{ type: "Progressing", status: "True" }]),
      "review",
      "rollout",
    ],
    [
      "an unmanaged resource",
      createOperand({ logLevel: "Debug", managementState: "Unmanaged" }, { args: ["-v=2"] }),
      "review",
      "Unmanaged",
    ],
    ["a static pod", staticPod, "fix", "forceRedeploymentReason"],
  ],
  ignores: [
    ["a level that is applied", createOperand({ logLevel: "Trace" }, { args: ["-v=6"] })],
    [
      "the operator's own level",
      createOperand({ logLevel: "Normal", operatorLogLevel: "Debug" }, { args: ["-v=2"] }),
    ],
    [
      "an operator that runs at -v=4 itself",
      [
        ...createOperand({ logLevel: "Normal" }, { args: ["-v=2"] }),
        emitLogs(600, "I a.go:1] up", { workload: "api-operator", container: { args: ["-v=4"] } }),
      ],
    ],
    ["an operand that shows no level", createOperand({ logLevel: "Debug" }, {})],
  ],
});

test("names only the pods that run at the wrong level", async () => {
  const { findings } = await analyzeScenarios(
    ...createOperand({ logLevel: "Trace" }, { args: ["-v=2"] }),
    emitLogs(600, "I a.go:1] up", { replica: 1, container: { args: ["-v=6"] } }),
  );
  expect(findings).toHaveLength(1);
  expect(findings[0]!.evidence.join().match(/api-\w+-\w+/g)).toEqual(["api-6d4b7c9f58-x2k9q"]);
});
