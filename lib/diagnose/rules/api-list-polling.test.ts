import { LIST, addRequestCount, emitEvery } from "../../../test/api-load";
import { testRule } from "../../../test/rule-table";

testRule("api-list-polling", {
  finds: [
    ["audited lists", emitEvery(5, LIST), "review", "configmaps in namespace shop", "12/min"],
    [
      "counted lists",
      addRequestCount("pods.v1", { 10: 1800, 11: 2400 }),
      "review",
      "at least 4,200",
      "30/min",
    ],
  ],
  ignores: [
    ["the pages of a list", emitEvery(5, { ...LIST, query: "?continue=abc&limit=500" })],
    [
      "one list in each namespace",
      emitEvery(2, (tick) => ({ verb: "list", target: { namespace: `team-${tick}` } })),
    ],
    ["one busy hour", addRequestCount("pods.v1", { 10: 9000, 11: 20 })],
  ],
});
