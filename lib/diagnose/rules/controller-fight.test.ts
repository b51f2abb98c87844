import { testRule } from "../../../test/rule-table";
import { emitEvents, emitLogs } from "../../../test/scenarios";

const SCALED = { about: "Deployment/api", reporter: "deployment-controller" };
const HPA = { about: "HorizontalPodAutoscaler/api", reporter: "horizontal-pod-autoscaler" };

const CONFIG_WRITE = 'I apply.go:3] ConfigMap "shop/routes" changes: {"data":{"default":"web"}}';

testRule("controller-fight", {
  finds: [
    [
      "two workloads that write one object in turn",
      [emitLogs(30, CONFIG_WRITE), emitLogs(30, CONFIG_WRITE, { workload: "syncer" })],
      "fix",
      "api 120 times",
      "syncer 120 times",
      "configmap/routes -n shop",
    ],
    [
      "a controller that repeatedly reverts a change",
      emitLogs(10, 'W lease.go:2] Resetting endpoints for service "gateway" to [10.0.0.4]'),
      "review",
      "`managedFields`",
    ],
    [
      "one ReplicaSet scaled up and down",
      [
        emitEvents(30, "ScalingReplicaSet", "Scaled up replica set api-6d4b7c9f58 to 4", SCALED),
        emitEvents(30, "ScalingReplicaSet", "Scaled down replica set api-6d4b7c9f58 to 1", SCALED),
      ],
      "fix",
      "`spec.replicas`",
      "--show-managed-fields",
    ],
    [
      "an autoscaler whose size is overwritten",
      emitEvents(
        15,
        "SuccessfulRescale",
        "New size: 3; reason: Current number of replicas below Spec.MinReplicas",
        HPA,
      ),
      "fix",
    ],
    [
      "a field that a CA injector owns",
      emitLogs(
        10,
        'I admission.go:61] ValidatingWebhookConfiguration "guard" changes: {"webhooks":[{"clientConfig":{"caBundle":null}}]}',
      ),
      "fix",
      "webhooks[].clientConfig.caBundle",
      "CA injector",
    ],
    [
      "two alternating patches",
      emitLogs(
        20,
        (tick) =>
          `I core.go:7] ConfigMap "shop/flags" changes: {"data":{"mode":"${tick % 2 ? "fast" : "safe"}"}}`,
      ),
      "fix",
      "`data.mode`",
    ],
    [
      "a repeated change from the same old value",
      emitLogs(20, 'level=info msg="scaling deployment from 5 to 2" deployment=shop/web'),
      "fix",
      "`5` to `2`",
    ],
  ],
  ignores: [
    [
      "a successor that takes over an object",
      [
        emitLogs({ everySeconds: 30, forSeconds: 1500, endedSecondsAgo: 1500 }, CONFIG_WRITE),
        emitLogs({ everySeconds: 30, forSeconds: 1500 }, CONFIG_WRITE, { workload: "syncer" }),
      ],
    ],
    [
      "a rolling update",
      [
        emitEvents(300, "ScalingReplicaSet", "Scaled up replica set api-6d4b7c9f58 to 4", SCALED),
        emitEvents(300, "ScalingReplicaSet", "Scaled down replica set api-5c7d8b9f4d to 1", SCALED),
      ],
    ],
    [
      "real autoscaling",
      [
        emitEvents(
          900,
          "SuccessfulRescale",
          "New size: 6; reason: cpu resource utilization above target",
          HPA,
        ),
        emitEvents(900, "SuccessfulRescale", "New size: 2; reason: All metrics below target", HPA),
      ],
    ],
    ["a counter", emitLogs(20, (tick) => `I raft.go:3] changed term from ${tick} to ${tick + 1}`)],
  ],
});
