import { testRule } from "../../../test/rule-table";
import { emitEvents, emitKubeletLogs, emitLogs, emitWarnings, repeatTimes } from "../../../test/scenarios";

testRule("probe-failure", {
  finds: [
    [
      "a timeout, with the share of runs that fail",
      [
        emitWarnings(
          20,
          "Unhealthy",
          'Readiness probe failed: Get "http://10.1.0.4:8080/ready": context deadline exceeded',
        ),
        emitLogs(3600, "up", { container: { readinessProbe: { httpGet: { path: "/ready" } } } }),
      ],
      "fix",
      "`timeoutSeconds`",
      "50%",
    ],
    [
      "one finding for events and kubelet lines",
      [
        emitWarnings(10, "Unhealthy", "Readiness probe failed: HTTP probe failed with statuscode: 404"),
        emitKubeletLogs(
          10,
          'I prober.go:107] "Probe failed" probeType="Readiness" pod="shop/api-6d4b7c9f58-x2k9q" probeResult="failure"',
        ),
      ],
      "fix",
      "HTTP 403 or 404",
    ],
    [
      "the cause of the restarts that follow",
      [
        emitWarnings(
          30,
          "Unhealthy",
          "Liveness probe failed: dial tcp 10.1.0.4:80: connect: connection refused",
        ),
        emitEvents(90, "Killing", "Container api failed liveness probe, will be restarted"),
        emitWarnings(20, "BackOff", "Back-off restarting failed container"),
      ],
      "fix",
      "liveness",
      "restarted",
    ],
    [
      "a redirect",
      emitWarnings(10, "ProbeWarning", "Readiness probe warning: Probe terminated redirects"),
      "review",
      "redirected",
    ],
  ],
  ignores: [
    [
      "a few failures at startup",
      emitWarnings(
        repeatTimes(4),
        "Unhealthy",
        "Readiness probe failed: HTTP probe failed with statuscode: 503",
      ),
    ],
  ],
});
