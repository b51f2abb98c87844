import { testRule } from "../../../test/rule-table";
import { emitEvents, emitWarnings, repeatTimes } from "../../../test/scenarios";

testRule("node-pressure", {
  finds: [
    [
      "a failed image clean-up",
      emitWarnings(300, "FreeDiskSpaceFailed", "failed to garbage collect required amount of images", {
        about: "Node/worker-0",
      }),
      "fix",
      "low on disk\n",
    ],
    [
      "an eviction",
      emitWarnings(repeatTimes(1), "Evicted", "The node was low on resource: ephemeral-storage."),
      "fix",
      "ephemeral-storage",
    ],
    [
      "pressure reported as a Normal event",
      emitEvents(repeatTimes(1), "NodeHasDiskPressure", "Node worker-0 status is now: NodeHasDiskPressure", {
        about: "Node/worker-0",
      }),
      "fix",
      "disk\n",
    ],
  ],
  ignores: [
    [
      "a report of health",
      emitEvents(
        repeatTimes(1),
        "NodeHasNoDiskPressure",
        "Node worker-0 status is now: NodeHasNoDiskPressure",
        {
          about: "Node/worker-0",
        },
      ),
    ],
  ],
});
