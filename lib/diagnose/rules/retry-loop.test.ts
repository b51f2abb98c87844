import type { Scenario } from "../../../test/gathers";
import { testRule } from "../../../test/rule-table";
import { emitLogs } from "../../../test/scenarios";
import { sumBy } from "../../core/arrays";

const FAILURE = "level=error msg=Kontostand stimmt nicht";

/** Logs `text` after each of `intervalsSeconds`, ending at the capture. */
function emitAtIntervals(intervalsSeconds: number[], text: string): Scenario {
  return (gather) => {
    const log = intervalsSeconds.map((_, index) => ({
      time: gather.capturedAt - 1000 * sumBy(intervalsSeconds.slice(index + 1), (seconds) => seconds),
      text,
    }));
    gather.addPod({ namespace: "shop", workload: "api", log });
  };
}

const BACK_OFF = [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300, 300, 300];
/** The quantiles of an exponential distribution with a mean of 30 s. */
const RANDOM_ARRIVALS = Array.from(
  { length: 100 },
  (_, index) => -30 * Math.log((((index * 37) % 100) + 0.5) / 100),
);

testRule("retry-loop", {
  finds: [
    [
      "a hot loop of errors that has just begun",
      emitLogs({ everySeconds: 0.02, forSeconds: 30 }, FAILURE),
      "fix",
    ],
    ["a failure every second", emitLogs(1, FAILURE), "fix", "without back-off"],
    [
      "a hot loop",
      emitLogs({ everySeconds: 0.05, forSeconds: 120 }, "warte auf Sperre"),
      "review",
      "hot loop",
    ],
    [
      "a back-off with no failure keyword",
      emitAtIntervals(BACK_OFF, "再試行します"),
      "review",
      "1.0 s",
      "5.0 min",
    ],
  ],
  ignores: [
    ["a frequent warning that states no failure", emitLogs(1, "W a.go:1] the label key is empty"), "fault"],
    ["a failure on a slow timer", emitLogs(30, FAILURE), "fault"],
    ["random arrivals", emitAtIntervals(RANDOM_ARRIVALS, FAILURE), "fault"],
    ["a busy access log", emitLogs({ everySeconds: 0.05, forSeconds: 120 }, '"POST /cart HTTP/1.1" 200')],
    ["a loop that has ended", emitLogs({ everySeconds: 1, forSeconds: 900, endedSecondsAgo: 1800 }, FAILURE)],
  ],
});
