import { type RequestOptions, addRequestCount, emitEvery } from "../../../test/api-load";
import type { Scenario } from "../../../test/gathers";
import { testRule } from "../../../test/rule-table";

const callDeprecated = (annotations: object, client: RequestOptions = {}) =>
  emitEvery(600, {
    ...client,
    verb: "get",
    target: { resource: "cronjobs", apiGroup: "batch", apiVersion: "v1beta1" },
    fields: { annotations: { "k8s.io/deprecated": "true", ...annotations } },
  });
const REMOVAL = { "k8s.io/removed-release": "1.25" };
const setVersion =
  (version: string): Scenario =>
  (gather) =>
    gather.addFile("cluster-scoped-resources/config.openshift.io/clusterversions/version.yaml", {
      kind: "ClusterVersion",
      metadata: { name: "version" },
      status: { history: [{ version }] },
    });

testRule("api-deprecated-calls", {
  finds: [
    [
      "an audited call",
      [callDeprecated(REMOVAL), setVersion("4.9.0")],
      "review",
      "cronjobs.v1beta1.batch",
      "1.25",
    ],
    ["a removal in the next release", [callDeprecated(REMOVAL), setVersion("4.11.3")], "fix"],
    [
      "a counted call",
      addRequestCount("cronjobs.v1beta1.batch", { 11: 3 }, { removedInRelease: "1.25" }),
      "review",
    ],
  ],
  ignores: [
    ["a deprecation without a removal", callDeprecated({})],
    [
      "the garbage collector",
      callDeprecated(REMOVAL, {
        username: "system:kube-controller-manager",
        userAgent: "kube-controller-manager/v1.24.0",
      }),
    ],
  ],
});
