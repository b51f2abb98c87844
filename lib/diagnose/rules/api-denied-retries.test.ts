import {
  LEASE,
  LIST,
  OPERATOR,
  emitBackground,
  emitEvery,
  emitOperatorLog,
  emitRequests,
} from "../../../test/api-load";
import { testRule } from "../../../test/rule-table";

testRule("api-denied-retries", {
  finds: [
    [
      "a denied service account",
      emitEvery(30, { ...LIST, code: 403 }),
      "fix",
      `can-i --as=${OPERATOR} --namespace=shop -- list configmaps`,
    ],
    ["a denied lease", emitEvery(5, { target: LEASE, code: 403 }), "fix"],
    ["an invalid token", emitEvery(10, { code: 401, fields: { user: {} } }), "review", "401", "sourceIPs"],
    [
      "denials that stopped",
      [
        emitRequests({ everySeconds: 10, forSeconds: 600, endedSecondsAgo: 1800 }, { code: 403 }),
        emitBackground,
      ],
      "review",
      "change no permission",
    ],
  ],
  ignores: [
    ["denials at start-up", emitRequests({ everySeconds: 1, forSeconds: 30 }, { code: 403 })],
    ["missing objects", emitEvery(5, { verb: "get", code: 404 })],
    [
      "a denial that the client logs",
      [
        emitEvery(10, { ...LIST, code: 403 }),
        emitOperatorLog(
          `E reflector.go:9] failed to list *v1.ConfigMap: configmaps is forbidden: User "${OPERATOR}" cannot list resource "configmaps" in API group "" in the namespace "shop"`,
        ),
      ],
    ],
  ],
});
