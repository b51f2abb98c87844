import { addRequestCount, emitEvery } from "../../../test/api-load";
import { testRule } from "../../../test/rule-table";

testRule("api-watch-restarts", {
  finds: [
    ["short watches", emitEvery(10, { verb: "watch", durationMs: 9000 }), "review", "120 times"],
    [
      "very many counted watches",
      addRequestCount("pods.v1", { 10: 9000, 11: 9000 }, { verb: "watch" }),
      "review",
    ],
  ],
  ignores: [
    ["many concurrent watches", emitEvery(5, { verb: "watch", durationMs: 420_000 })],
    [
      "a kubelet's watches",
      addRequestCount("secrets.v1", { 10: 9000, 11: 9000 }, { verb: "watch", username: "system:node:a" }),
    ],
  ],
});
