import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createAlertAccess } from "../../server/alerts/alert-access";
import { setBackend } from "../../server/backend";
import { findProgram } from "../../test/alert-receivers";
import { createTempFile } from "../../test/archives";
import { openTestStore } from "../../test/stores";
import { GET } from "./route";

const PROMTOOL_BIN = findProgram("promtool");
const readExample = (name: string) => readFileSync(`deploy/monitoring/${name}`, "utf8");
const runPromtool = (...args: string[]) =>
  execFileSync(PROMTOOL_BIN!, args, { cwd: "deploy/monitoring", encoding: "utf8" });

test.each(["grafana-dashboard.json", "prometheus-rules.yaml"])(
  "%s names only metrics that exist",
  async (name) => {
    const store = await openTestStore();
    setBackend({ store, alerts: createAlertAccess(store, undefined) } as Parameters<typeof setBackend>[0]);
    const metricNames = (await (await GET()).text()).match(/(?<=^# TYPE )\w+/gm);
    const queries = readExample(name).match(/(?:expr"?: |label_values).*/g)!;
    // A metric name is an identifier that is neither a function, an aggregation nor a label.
    const usedNames = queries.flatMap(
      (query) =>
        query.replace(/^expr"?:|\w+ by \(.*?\)|\{.*?\}|\[.*?\]|, \w+\)|\w+\(/g, "").match(/[a-z]\w+/g) ?? [],
    );
    expect(usedNames).toHaveLength(queries.length);
    expect(metricNames).toEqual(expect.arrayContaining(usedNames));
  },
);

describe.skipIf(!PROMTOOL_BIN)("promtool", () => {
  test("accepts the example rules, which fire as their tests expect", () => {
    expect(runPromtool("check", "rules", "prometheus-rules.yaml")).toContain("SUCCESS: 6 rules found");
    expect(runPromtool("test", "rules", "prometheus-rules.test.yaml")).toContain("SUCCESS");
  });

  test("parses each query of the Grafana dashboard", () => {
    const { panels } = JSON.parse(readExample("grafana-dashboard.json"));
    const rules = panels.map(({ id, targets: [{ expr }] }) => ({ record: `panel_${id}`, expr }));
    const file = createTempFile("rules.yaml", JSON.stringify({ groups: [{ name: "panels", rules }] }));
    expect(runPromtool("check", "rules", file)).toContain(`SUCCESS: ${panels.length} rules found`);
  });
});
