import { testRule } from "../../../test/rule-table";
import { emitEvents, repeatTimes } from "../../../test/scenarios";

const emitNodeState = (schedule: Parameters<typeof emitEvents>[0], reason: string) =>
  emitEvents(schedule, reason, `Node worker-7 status is now: ${reason}`, { about: "Node/worker-7" });

testRule("node-registration-loop", {
  finds: [
    ["a healthy state with no opposite", emitNodeState(40, "NodeHasSufficientMemory"), "review", "worker-7"],
  ],
  ignores: [
    ["a new node", emitNodeState(repeatTimes(25), "NodeHasSufficientMemory")],
    [
      "a node that flaps",
      [emitNodeState(60, "NodeHasNoDiskPressure"), emitNodeState(60, "NodeHasDiskPressure")],
    ],
  ],
});
