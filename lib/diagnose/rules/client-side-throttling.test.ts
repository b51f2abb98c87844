import { testRule } from "../../../test/rule-table";
import { emitLogs, repeatTimes } from "../../../test/scenarios";

const THROTTLED_LINE =
  "I request.go:697] Waited for 1.1s due to client-side throttling, not priority and fairness, request: GET:https://10.96.0.1:443/api/v1/namespaces/shop/secrets/db";

testRule("client-side-throttling", {
  finds: [
    [
      "discovery, in the old message format",
      emitLogs(
        10,
        (tick) =>
          `I request.go:621] Throttling request took 2.5s, request: GET:https://10.96.0.1:443/apis/group${tick % 9}.example.test/v1?timeout=32s`,
      ),
      "fix",
      "discovery",
      "2.5 s",
    ],
    ["a loop over one resource", emitLogs(10, THROTTLED_LINE), "fix", "`secrets`", "informer"],
    [
      "the structured message format",
      emitLogs(
        10,
        'I request.go:752] "Waited before sending request" delay="1.2s" reason="client-side throttling, not priority and fairness" verb="GET" URL="https://10.96.0.1:443/api/v1/nodes"',
      ),
      "fix",
      "`nodes`",
    ],
    ["a single burst, for review", emitLogs(repeatTimes(40), THROTTLED_LINE), "review"],
    [
      "waits that only a raised verbosity prints",
      emitLogs(2, THROTTLED_LINE.replace("1.1s", "190ms")),
      "review",
      "`-v=3`",
    ],
  ],
  ignores: [
    [
      "the server's own limit",
      emitLogs(
        10,
        "I with_retry.go:234] Got a Retry-After 1s response for attempt 1 to https://10.96.0.1/api",
      ),
      "fault",
    ],
    ["a cloud API's limit", emitLogs(10, "E aws.go:3] Throttling: Rate exceeded"), "fault"],
  ],
});
