import { testRule } from "../../../test/rule-table";
import { emitLogs, repeatTimes } from "../../../test/scenarios";

testRule("lost-leadership", {
  finds: [
    [
      "a failed renewal at info level, with the exit that follows",
      emitLogs(repeatTimes(1), [
        "I leaderelection.go:285] failed to renew lease shop/api-leader: timed out waiting for the condition",
        "F main.go:88] leaderelection lost",
      ]),
      "review",
      "`shop/api-leader`",
    ],
    [
      "renewals that keep failing",
      emitLogs(400, "E leaderelection.go:285] failed to renew lease shop/api-leader: timeout"),
      "fix",
    ],
  ],
  ignores: [
    ["a standby", emitLogs(4, "I leaderelection.go:253] failed to acquire lease shop/api-leader")],
    ["a graceful shutdown", emitLogs(repeatTimes(1), "W leaderelection.go:85] leader election lost")],
  ],
});
