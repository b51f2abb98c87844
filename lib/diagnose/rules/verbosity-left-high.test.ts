import { testRule } from "../../../test/rule-table";
import { emitLogs, repeatTimes } from "../../../test/scenarios";

testRule("verbosity-left-high", {
  finds: [
    [
      "a loop that reports each step",
      emitLogs(
        10,
        Array.from({ length: 9 }, (_, step) => `I step${step}.go:1] entering the next phase`),
      ),
      "review",
      "9 different lines",
    ],
    [
      "debug lines",
      emitLogs(1, (tick) => `time="2025-03-04T11:00:00Z" level=debug msg="cache lookup" key=item-${tick}x`),
      "quiet",
      "debug level",
    ],
    [
      "gRPC tracing",
      emitLogs(10, [
        "I connection.go:183] GRPC call: /csi.v1.Identity/Probe",
        "I connection.go:184] GRPC request: {}",
        "I connection.go:187] GRPC error: <nil>",
      ]),
      "quiet",
      "`-v=5`",
    ],
    [
      "a level that prints tokens",
      emitLogs(10, `I round_trippers.go:466] curl -v -XGET 'https://10.96.0.1/api'`),
      "quiet",
      "tokens and Secrets",
    ],
    [
      "a level raised at the operator's resource",
      [
        emitLogs(1, (tick) => `I cache.go:3] storing item-${tick}x`, { container: { args: ["-v=4"] } }),
        (gather) => gather.addOperator("consoles", { logLevel: "Debug" }, { namespace: "shop", name: "api" }),
      ],
      "review",
      `oc patch consoles.operator.openshift.io/cluster --type=merge -p '{"spec":{"logLevel":"Normal"}}'`,
    ],
    [
      "debug lines that report failures",
      emitLogs(1, 'level=debug msg="token refresh failed, using the old one"'),
      "review",
      "`token refresh failed, using the old one`,",
    ],
  ],
  ignores: [
    [
      "a verbose message that the container also prints at its default level",
      emitLogs(10, "I reflector.go:530] Watch close - *v1.Pod total 7 items received", {
        container: { args: ["-v=2"] },
      }),
    ],
    [
      "the word debug in a message",
      emitLogs(1, (tick) => `I serve.go:4] served /debug/pprof to client-${tick}x`),
    ],
    [
      "a dump of flags",
      emitLogs(
        repeatTimes(1),
        Array.from({ length: 90 }, (_, flag) => `I flags.go:64] FLAG: --option-${flag}x="debug"`),
      ),
    ],
    [
      "a high flag on a silent container",
      emitLogs(60, "I main.go:4] tick", { container: { args: ["-v=6"] } }),
    ],
  ],
});
