import { expect } from "@playwright/test";
import { Collector } from "../../lib/collect/live/collector";
import { CollectionScope } from "../../lib/collect/live/settings";
import { ClusterClient } from "../../lib/sources/cluster/client";
import {
  KUBECONFIG,
  applyObjects,
  buildDeployment,
  buildPodSpec,
  buildShellContainer,
  runKubectl,
} from "../../test/cluster/kubectl";
import { getClusterDetails, test } from "./fixtures";

const PANIC_SCRIPT = String.raw`echo 'panic: no config'; for id in $(seq 500); do printf '\ngoroutine %s [select]:\nmain.run()\n\t/src/main.go:7 +0x1d\n' $id; done; exit 2`;

test("reads the cluster state and the cause of a crash, as far as the user is permitted", async ({
  namespace,
}) => {
  const initContainers = [
    buildShellContainer("migrate", "true"),
    buildShellContainer("proxy", "sleep 1d", { restartPolicy: "Always" }),
  ];
  applyObjects(
    buildDeployment(
      namespace,
      "web",
      buildPodSpec([buildShellContainer("app", "sleep 1d")], { initContainers }),
    ),
    buildDeployment(namespace, "worker", buildPodSpec([buildShellContainer("app", PANIC_SCRIPT)])),
  );
  runKubectl(`expose deployment web -n ${namespace} --port=80`);
  runKubectl(`create serviceaccount reader -n ${namespace}`);
  runKubectl(
    `create role reader -n ${namespace} --verb=get,list,watch --resource=pods,pods/log,events,services,endpoints`,
  );
  runKubectl(`create rolebinding reader -n ${namespace} --role=reader --serviceaccount=${namespace}:reader`);
  runKubectl(`rollout status -n ${namespace} deployment/web`);

  const stopController = new AbortController();
  const startCollector = (client: ClusterClient) =>
    new Collector(
      client,
      CollectionScope.parse({ namespaces: [namespace] }),
      { since: 0, checkpoints: new Map() },
      stopController.signal,
    );
  const { context, server, ca } = getClusterDetails();
  const admin = startCollector(new ClusterClient({ type: "context", context, kubeconfig: KUBECONFIG }));
  const reader = startCollector(
    new ClusterClient({ type: "token", server, ca }, runKubectl(`create token reader -n ${namespace}`)),
  );
  try {
    const services = [{ name: "web", readyEndpointCount: 1, clusterIps: [expect.any(String)] }];
    await expect
      .poll(() => admin.statePoller.state)
      .toMatchObject({
        services,
        namespaces: [{ name: namespace, phase: "Active" }],
        controllers: [{ name: "web", desiredReplicas: 1, readyReplicas: 1 }, { name: "worker" }],
        rollouts: [{ workload: "web", revision: 1 }, { workload: "worker" }],
      });
    expect(admin.statePoller.state.nodes[0]!.conditions).toContainEqual(
      expect.objectContaining({ type: "Ready", status: "True" }),
    );
    expect(admin.pods.find(({ labels }) => labels.app === "web")).toMatchObject({
      ready: true,
      containers: [
        { name: "app", startedAt: expect.any(Number) },
        { role: "init", lastExit: { code: 0 } },
        { role: "sidecar" },
      ],
    });

    await expect.poll(() => reader.statePoller.state).toMatchObject({ services, nodes: [], controllers: [] });
    await expect.poll(() => reader.previousLogPoller.tails[0]?.lines[0]).toBe("panic: no config");
    expect(reader.problems).toEqual([]);
  } finally {
    stopController.abort();
  }
});
