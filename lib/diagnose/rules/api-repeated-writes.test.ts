import { DEPLOYMENT, LEASE, OPERATOR, emitBackground, emitEvery, emitRequests } from "../../../test/api-load";
import { testRule } from "../../../test/rule-table";

testRule("api-repeated-writes", {
  finds: [
    [
      "a steady update",
      emitEvery(10),
      "review",
      "configmaps shop/settings",
      "120 times",
      "6.0/min",
      OPERATOR,
    ],
    ["a hot loop in a short log", emitRequests({ everySeconds: 0.1, forSeconds: 40 }), "review", "600/min"],
    [
      "a hot status loop",
      emitEvery(2, { target: { ...DEPLOYMENT, subresource: "status" } }),
      "review",
      "deployments.apps/web",
    ],
  ],
  ignores: [
    ["lease renewals", emitEvery(2, { target: LEASE })],
    [
      "node heartbeats",
      emitEvery(2, { verb: "patch", target: { resource: "nodes", subresource: "status" } }),
    ],
    ["a ConfigMap lock", emitEvery(2, { target: { name: "shop-operator-lock" } })],
    ["Event counts", emitEvery(2, { verb: "patch", target: { resource: "events" } })],
    ["a status on a timer", emitEvery(15, { target: { ...DEPLOYMENT, subresource: "status" } })],
    ["dry runs", emitEvery(5, { query: "?dryRun=All" })],
    ["one write to each of many objects", emitEvery(2, (tick) => ({ target: { name: `settings-${tick}` } }))],
    [
      "a burst that ended",
      [emitRequests({ everySeconds: 1, forSeconds: 90, endedSecondsAgo: 900 }), emitBackground],
    ],
  ],
});
