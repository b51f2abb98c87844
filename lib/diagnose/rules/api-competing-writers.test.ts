import { DEPLOYMENT, LEASE, RIVAL, emitEvery, emitInTurn } from "../../../test/api-load";
import { testRule } from "../../../test/rule-table";

testRule("api-competing-writers", {
  finds: [
    ["two writers in turn", emitInTurn(2, {}, RIVAL), "fix", "operator and applier", "15/min"],
    [
      "a scale subresource against its object",
      emitInTurn(2, { target: { ...DEPLOYMENT, subresource: "scale" } }, { ...RIVAL, target: DEPLOYMENT }),
      "fix",
      "shop/web",
    ],
    ["two slow writers", emitInTurn(20, {}, RIVAL), "review"],
  ],
  ignores: [
    ["a successor", emitEvery(2, (tick) => (tick < 300 ? {} : RIVAL))],
    [
      "a spec and its status",
      emitInTurn(2, { target: DEPLOYMENT }, { ...RIVAL, target: { ...DEPLOYMENT, subresource: "status" } }),
    ],
    ["two holders of a lease", emitInTurn(2, { target: LEASE }, { ...RIVAL, target: LEASE })],
  ],
});
