import { expect, test } from "vitest";
import { analyzeFileContent } from "../../test/gathers";
import { formatKlogLine } from "../../test/mining";
import { compareInputs } from "./compare";
import { describeComparison } from "./describe";

async function analyzeMessages(day: string, messagesByCallSite: Record<string, string>) {
  const lines = Object.entries(messagesByCallSite).map(
    ([callSite, message]) => `2025-03-${day}T11:00:00Z ${formatKlogLine(message, callSite)}\n`,
  );
  return { report: await analyzeFileContent(lines.join("").repeat(20), "app.log") };
}

test("call sites are paired by message, also if another statement takes the old line", async () => {
  const comparison = compareInputs({
    before: await analyzeMessages("03", {
      "sync.go:40": "synced the cart with the store",
      "sync.go:52": "lock released",
    }),
    after: await analyzeMessages("04", {
      "sync.go:52": "synced the cart with the store",
      "sync.go:40": "cache hit",
    }),
  });
  expect(
    comparison.callSites.map(({ before, after }) => [before.source, before.count, after.source, after.count]),
  ).toEqual([
    ["sync.go:40", 20, "sync.go:52", 20],
    ["sync.go:52", 20, null, 0],
    [null, 0, "sync.go:40", 20],
  ]);
  expect(JSON.stringify(describeComparison(comparison, 10))).toContain("sync.go:40 → 52");
});
