import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { parse } from "yaml";
import { createTar } from "../../test/archives";
import { DEMO_AFTER_FIX, DEMO_BEFORE_FIX } from "../../test/fixed-demo";

const directory = mkdtempSync(join(tmpdir(), "kubehush-test-"));
afterAll(() => rmSync(directory, { recursive: true }));

function writeFixture(name: string, content: string | Buffer) {
  writeFileSync(join(directory, name), content);
  return join(directory, name);
}

const ARCHIVE = gzipSync(await createTar(DEMO_AFTER_FIX));
const [before, after] = [
  writeFixture("before.tar", await createTar(DEMO_BEFORE_FIX)),
  writeFixture("after.tgz", ARCHIVE),
];
const LOOP_NAMESPACE = "openshift-machine-config-operator";

function runCli(args: string[], input?: Buffer | string) {
  return spawnSync(process.execPath, [resolve("dist/kubehush.js"), ...args], {
    encoding: "utf8",
    // Colour libraries enable colour when CI is set, even without a TTY.
    env: { ...process.env, CI: "true", NO_COLOR: undefined },
    input,
    maxBuffer: Infinity,
  });
}

const savedText = runCli(["analyze", before, "-f", "json"]).stdout;
const savedReport = writeFixture("before.json", savedText);

test("diff reports fixed findings between a saved report and an archive on standard input", () => {
  const { status, stdout } = runCli(["diff", savedReport, "-"], ARCHIVE);
  expect(status).toBe(0);
  expect(stdout).toContain("Findings: 2 fixed, 0 introduced");
  expect(stdout).toMatch(/424 → 0 .* ClusterRoleUpdated[^]*260 → 0 .* ClusterRoleBindingUpdated/);
  expect(stdout).toMatch(/Not collected\n.*\nopenshift-csi-operator\/csi-operator/);
});

test("trend names the first run of a finding, by path if file names repeat", () => {
  const getLoop = (paths: string[]) =>
    JSON.parse(runCli(["trend", ...paths, "--search", "rewriting", "-f", "json"]).stdout).findings;
  expect(getLoop([after, savedReport])).toMatchObject([{ runCount: 1, firstRun: "before.json" }]);
  expect(getLoop([savedReport, savedReport])).toMatchObject([{ runCount: 2, firstRun: savedReport }]);
});

test.each([
  ["analyze", savedReport],
  ["check", savedReport],
  ["diff", savedReport, savedReport],
])("%s writes no colour to a pipe", (...args) => {
  const { stdout } = runCli(args);
  expect([stdout.length > 100, stdout.includes("\x1b")]).toEqual([true, false]);
});

test("diff compares two time ranges of one input, with a filter", () => {
  const rangeFlags = ["--before", "..2025-03-04T11:00:00Z", "--after", "2025-03-04T11:30:00Z.."];
  const { patterns } = JSON.parse(
    runCli(["diff", "-", ...rangeFlags, "--workload", "checkout", "--kind", "log", "-f", "json"], savedText)
      .stdout,
  );
  expect(patterns).toMatchObject([{ change: "gone", before: { count: 480 }, after: { count: 0 } }]);
});

test("check fails before the fix, writes JUnit XML, and passes after the fix", () => {
  const junit = join(directory, "junit.xml");
  const { status, stdout } = runCli(["check", before, "--junit", junit, "-f", "md"]);
  expect([status, runCli(["check", after]).status]).toEqual([1, 0]);
  expect(stdout).toContain("**Failed: 2 violations");
  expect(readFileSync(junit, "utf8")).toContain('failures="2"');
});

test("a gzipped report is detected in a file and on standard input", () => {
  const compressed = gzipSync(savedText);
  expect([
    runCli(["check", writeFixture("before.json.gz", compressed)]).status,
    runCli(["check", "-"], compressed).status,
  ]).toEqual([1, 1]);
});

test("check accepts a baseline and a config", () => {
  const config = writeFixture("budgets.yaml", "budgets: [{ per: pattern, events: 1000/h }]");
  expect(runCli(["check", before, "--baseline", savedReport]).status).toBe(0);
  expect(runCli(["check", savedReport, "--baseline", after]).status).toBe(1);
  expect(runCli(["check", savedReport, "--config", config]).status).toBe(0);
});

test.each([[["check", "-"]], [["diff", savedReport, "-"]]])("%j exits 3 on a truncated archive", (args) => {
  const { status, stdout } = runCli(args, ARCHIVE.subarray(0, ARCHIVE.length >> 1));
  expect([status, stdout]).toEqual([3, expect.stringContaining("Incomplete")]);
});

test("analyze filters and anonymises a saved report", () => {
  const { stdout } = runCli([
    "analyze",
    savedReport,
    "-n",
    LOOP_NAMESPACE,
    "--kind",
    "event",
    "--anonymize",
    "-f",
    "json",
  ]);
  expect(JSON.parse(stdout).patterns.map(({ count }) => count)).toEqual([424, 260]);
  expect(stdout).not.toContain(LOOP_NAMESPACE);
});

test("bug-report writes one finding", () => {
  const { id } = JSON.parse(savedText).findings.find(({ rule }) => rule === "log-level-not-applied");
  const { stdout } = runCli(["bug-report", savedReport, "--finding", id]);
  expect(stdout).toMatch(/^# Log level Trace is not applied[^]*oc delete deployment\/service-ca/);
  expect(stdout).not.toContain("ClusterRole");
});

test("savings projects the cost of active patterns only", () => {
  const { stdout } = runCli(["savings", savedReport, "--price", "2.5", "--verdict", "quiet"]);
  expect(stdout).toMatch(/Safe to quiet: 0\.00\d+ GiB a day, costing 0\.\d\d a month/);
  expect(stdout).toContain("Projected from 2.0 h up to 2025-03-04 12:00:00 UTC");
  expect(runCli(["savings", savedReport, "-f", "csv"]).stdout).not.toContain("price list");
});

test("drop-rules lists the dropped lines, or prints only the config with --shipper", () => {
  expect(runCli(["drop-rules", savedReport]).stdout).toMatch(
    /Drops 3,600 lines[^]*\] successfully renewed lease/,
  );
  const { stdout, stderr } = runCli([
    "drop-rules",
    savedReport,
    "--shipper",
    "fluent-bit",
    "--field",
    "message=message",
  ]);
  expect(parse(stdout).pipeline.filters.map(({ exclude }) => exclude[3].slice(0, 10))).toEqual([
    "message \\A",
    "message \\A",
  ]);
  expect(stderr).toContain("2 rules would have dropped");
});

test("drop-rules exits 2 when a --pattern is refused", () => {
  const { id } = JSON.parse(savedText).patterns.find(({ template }) => template.includes("changes:"));
  const { status, stderr } = runCli(["drop-rules", savedReport, "--shipper", "vector", "--pattern", id]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("would hide a fault")]);
});

test("schema prints the published schema", () => {
  expect(runCli(["schema"]).stdout).toBe(readFileSync("docs/report.schema.json", "utf8"));
});

test.each([
  [["diff", savedReport], "Give a second input"],
  [["diff", savedReport, "--at", "noon"], "--at: expected a time"],
  [["diff", savedReport, "--before", "2025-03-04T11:00:00Z", "--after", ".."], "--before: expected FROM..TO"],
  [["check", savedReport, after], "before.json is a saved report"],
  [["check", writeFixture("fenced.json", `\`\`\`json\n${savedText}`)], "not valid JSON"],
  [["diff", "-", "-"], "standard input"],
  [["check", savedReport, "--config", writeFixture("empty.yaml", "")], "empty.yaml is empty"],
  [["check", savedReport, "--config", "no-such-file"], "Cannot read no-such-file"],
  [["check", savedReport, "--baseline", "no-such-file"], "does not exist"],
  [["check", savedReport, "--verdict", "bad"], "--verdict: expected fix"],
  [["savings", savedReport, "--price", "0,50"], "--price: expected a price"],
  [["bug-report", savedReport, "--finding", "nope"], "has no finding nope"],
  [["drop-rules", savedReport, "--pattern", "nope"], "has no pattern nope"],
])("%j exits 2 with an error message", (args, message) => {
  const { status, stdout, stderr } = runCli(args, "");
  expect([status, stdout, stderr]).toEqual([2, "", expect.stringContaining(message)]);
});
