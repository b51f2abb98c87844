import type { Scenario } from "../../../test/gathers";
import { testRule } from "../../../test/rule-table";
import { emitEvents, emitLogs, emitWarnings, repeatTimes } from "../../../test/scenarios";

/** Adds a pod in back-off, with no events, whose previous log is `lines`. */
function addCrashedPod(lines: string[], role = "container"): Scenario {
  return (gather) => {
    const directory = "namespaces/shop/pods/api-0";
    const status = { name: "api", restartCount: 6, state: { waiting: { reason: "CrashLoopBackOff" } } };
    gather.addFile(`${directory}/api-0.yaml`, {
      apiVersion: "v1",
      kind: "Pod",
      metadata: { name: "api-0", namespace: "shop" },
      spec: { [`${role}s`]: [{ name: "api" }] },
      status: { [`${role}Statuses`]: [status] },
    });
    const entries = gather.generateLog(repeatTimes(1), () => lines);
    gather.addFile(
      `${directory}/api/api/logs/previous.log`,
      entries.map(({ time, text }) => `${new Date(time).toISOString()} ${text}\n`).join(""),
    );
  };
}

testRule("crash-loop", {
  finds: [
    [
      "the cause at the end of the previous log",
      addCrashedPod([
        "ERROR cache is cold",
        "Traceback (most recent call last):",
        '  File "app.py", line 3, in <module>',
        "KeyError: 'QUEUE_URL'",
      ]),
      "fix",
      "KeyError: 'QUEUE_URL'",
    ],
    [
      "the catalog entry of that cause",
      addCrashedPod(["E main.go:4] write /data/lock: no space left on device"]),
      "fix",
      "inode",
    ],
    [
      "no cause in an error that the container survived",
      addCrashedPod(["ERROR cache is cold", "INFO ready"]),
      "fix",
      "an OOM kill leaves no log line",
    ],
    [
      "an init container",
      addCrashedPod(["FATAL schema is newer"], "initContainer"),
      "fix",
      "init container api",
      "schema is newer",
    ],
    [
      "recurring startup messages without an error",
      emitLogs(300, [
        "INFO Starting billing server",
        "INFO Loading the configuration",
        "INFO Listening on port 8080",
      ]),
      "fix",
      "OOM kill",
    ],
    [
      "back-off, with the fatal message and the restart count",
      [
        emitWarnings(20, "BackOff", "Back-off restarting failed container api in pod api-6d4b7c9f58-x2k9q"),
        emitEvents(300, "Started", "Started container api"),
        emitLogs(repeatTimes(1), "F main.go:31] DATABASE_URL is not set", {
          status: { restartCount: 12, lastState: { terminated: { reason: "Error", exitCode: 255 } } },
        }),
      ],
      "fix",
      "DATABASE_URL is not set",
      "12 restarts",
      "-c api --previous",
    ],
    [
      "a panic that recurs",
      emitLogs(300, [
        "I main.go:9] api 2.4.1",
        "panic: assignment to entry in nil map",
        "goroutine 1 [running]:",
      ]),
      "fix",
      "nil map",
    ],
    [
      "a banner that recurs with an error",
      emitLogs(300, [
        'level=info msg="Starting billing server" version=2.4.1',
        'level=error msg="cannot open the ledger"',
      ]),
      "fix",
    ],
  ],
  ignores: [
    [
      "a reload that fails",
      emitLogs(60, ["INFO Loading the configuration", "ERROR the configuration is broken"]),
      "fault",
    ],
    [
      "back-off from a pull",
      emitEvents(20, "BackOff", 'Back-off pulling image "example.test/api:9"'),
      "fault",
    ],
    [
      "a sync that starts and fails",
      emitLogs(60, ["I sync.go:3] Starting sync", "E sync.go:9] cannot open the ledger"]),
      "fault",
    ],
    [
      "fatal lines in a container that never restarted",
      emitLogs(60, 'level=fatal msg="worker gave up"', { status: { restartCount: 0 } }),
      "fault",
    ],
  ],
});
