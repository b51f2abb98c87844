import { expect, test } from "vitest";
import { formatKlogLine, minePatterns } from "../../../test/mining";

test.each([
  [
    "klog",
    formatKlogLine("synced 12 pods", "sync.go:40", "W"),
    "warning",
    "sync.go:40",
    "synced <number> pods",
  ],
  [
    "structured klog",
    formatKlogLine('"Pod updated" pod="shop/api-0" took="1.5s"'),
    "info",
    "main.go:12",
    "Pod updated pod=shop/api-0 took=<duration>",
  ],
  [
    "klogr",
    formatKlogLine('certs/issuer "level"=0 "msg"="syncing item" "took"="1.5s"'),
    "info",
    "main.go:12",
    "syncing item logger=certs/issuer level=<number> took=<duration>",
  ],
  [
    "logrus",
    'time="2025-03-04T11:00:00Z" level=error msg="sync failed" error="disk is full"',
    "error",
    null,
    'sync failed error="disk is full"',
  ],
  [
    "logfmt",
    "ts=2025-03-04T11:00:00Z caller=db.go:9 level=debug msg=compacted blocks=3",
    "debug",
    "db.go:9",
    "compacted blocks=<number>",
  ],
  [
    "JSON",
    '{"level":"warn","ts":1741.5,"caller":"raft/node.go:7","msg":"slow \\"apply\\"","peer":{"id":1}}',
    "warning",
    "raft/node.go:7",
    'slow "apply" peer={"id":1}',
  ],
  ["truncated JSON", '{"severity":"ERROR","message":"out of disk', "error", null, "out of disk"],
  [
    "zap console",
    '2025/03/04 11:00:00\tINFO\tsetup/main.go:3\tstarting manager\t{"port": 8080}',
    "info",
    "setup/main.go:3",
    "starting manager port=<number>",
  ],
  [
    "Go's log",
    "2025/03/04 11:00:00 server.go:31: listening on 10.0.0.1:80",
    "none",
    "server.go:31",
    "listening on <ip>",
  ],
  ["a bracketed level", "[WARNING] no files match", "warning", null, "no files match"],
  [
    "a level after bracketed fields",
    "[2025-03-04 11:00:00] [7] [ERROR ] worker died",
    "error",
    null,
    "worker died",
  ],
  [
    "Python's warnings",
    "/app/lib/pool.py:12: UserWarning: no limit",
    "warning",
    "pool.py:12",
    "UserWarning: no limit",
  ],
  ["capnslog", "2025-03-04 11:00:00.123456 E | rafthttp: peer lost", "error", null, "rafthttp: peer lost"],
  [
    "an access line",
    '10.0.0.1 - - [04/Mar/2025:11:00:00 +0000] "GET /healthz HTTP/1.1" 200 2 "-" "kube-probe/1.31"',
    "none",
    null,
    "GET /healthz HTTP/1.1 status=200 size=<number> client=<ip> agent=kube-probe/1.31",
  ],
  ["colour codes", "\x1b[32mready\x1b[0m in 12 ms", "none", null, "ready in <duration>"],
  [
    "non-Latin text",
    formatKlogLine("同期が完了しました 12"),
    "info",
    "main.go:12",
    "同期が完了しました <number>",
  ],
])("reads %s", (_name, line, level, source, template) => {
  expect(minePatterns([line])).toMatchObject([{ level, source, template }]);
});
