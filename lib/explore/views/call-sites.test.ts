import { expect, test } from "vitest";
import { analyzeFiles, buildGatherFiles } from "../../../test/gathers";
import { formatKlogLine } from "../../../test/mining";
import { queryView } from "../../../test/query-view";
import { emitLogs, repeatTimes } from "../../../test/scenarios";
import { callSitesView } from "./call-sites";

const analysis = await analyzeFiles(
  buildGatherFiles(
    emitLogs(repeatTimes(10), [
      formatKlogLine("cache hit", "sync.go:40"),
      formatKlogLine("the lock was released early", "sync.go:40"),
      formatKlogLine(`cart dump ${"lorem ipsum ".repeat(30)}`, "dump.go:7"),
      "INFO:shop.worker:a logger is not a call site",
    ]),
    emitLogs(repeatTimes(5), formatKlogLine("cache hit", "sync.go:40"), { workload: "web" }),
  ),
);

test.each([
  [{}, ["api dump.go:7 10", "api sync.go:40 20", "web sync.go:40 5"]],
  [{ sort: "count" }, ["api sync.go:40 20", "api dump.go:7 10", "web sync.go:40 5"]],
  [{ workload: "web" }, ["web sync.go:40 5"]],
])("ranks the call sites of each workload with %o", async (params, expected) => {
  const { rows } = (await queryView(callSitesView, analysis, params))!;
  expect(rows.map(({ workload, source, count }) => `${workload} ${source} ${count}`)).toEqual(expected);
});
