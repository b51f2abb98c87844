import {
  DEPLOYMENT,
  OPERATOR,
  RIVAL,
  addRequestCount,
  emitEvery,
  emitInTurn,
  emitOperatorLog,
} from "../../../test/api-load";
import { testRule } from "../../../test/rule-table";

const logRewrite = emitOperatorLog('I apply.go:5] ConfigMap "shop/settings" changes: {"data":{"mode":"a"}}');

testRule("noop-update-loop", {
  finds: [
    ["the audited rate and caller", [logRewrite, emitEvery(10)], "fix", OPERATOR, "6.0/min"],
    [
      "the counted rate and caller",
      [logRewrite, addRequestCount("configmaps.v1", { 11: 360 }, { verb: "update" })],
      "fix",
      OPERATOR,
      "at least 360",
    ],
  ],
  ignores: [["audited writes without a message", emitEvery(10)]],
});

testRule("controller-fight", {
  finds: [
    [
      "both audited writers",
      [
        emitOperatorLog('I apply.go:5] Deployment "shop/web" changes: {"spec":{"replicas":2}}'),
        emitInTurn(5, { target: DEPLOYMENT }, { ...RIVAL, target: DEPLOYMENT }),
      ],
      "fix",
      "shop-manager and applier",
      RIVAL.username,
    ],
  ],
  ignores: [["audited writers without a message", emitInTurn(5, {}, RIVAL)]],
});
