import { expect, test } from "vitest";
import { readVerbosity } from "./verbosity";

test.each([
  ["api -v=4", {}, 4],
  ["api --v 6 --port 80", {}, 6],
  ["api --v=2 --v=5", {}, 5],
  ["exec api \\\n  --v=${LEVEL:-3} \\\n  --port=80", {}, 3],
  ["api --v=$(LEVEL)", { LEVEL: "7" }, 7],
  ['api --loglevel="${LOGLEVEL}"', { LOGLEVEL: "4" }, 4],
  ["etcd --log-level=debug", {}, 4],
  ["api", { LOG_LEVEL: "TRACE" }, 6],
  ["start-node ${OVN_KUBE_LOG_LEVEL}", { OVN_LOG_LEVEL: "info", OVN_KUBE_LOG_LEVEL: "5" }, 5],
  ["start-northd", { OVN_LOG_LEVEL: "dbg" }, 4],
  ["api", { LOG_LEVEL: "5" }, undefined],
  ['grep -v "^;" hosts; unset -v NODE', {}, undefined],
  ["api --v=${UNSET}", {}, undefined],
  ["api --log-level=constructor", {}, undefined],
])("reads %j", (commandLine, env, level) => {
  expect(readVerbosity(commandLine, new Map(Object.entries(env)))?.level).toBe(level);
});
