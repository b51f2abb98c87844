import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { buildDemoGather } from "../lib/demo/demo-gather";
import { createTar, createTempDirectory, createTempFile } from "../test/archives";
import { CAPTURED_AT } from "../test/gathers";

const DEMO_FILES = buildDemoGather(CAPTURED_AT).buildFiles();
const ARCHIVE = gzipSync(await createTar(DEMO_FILES));

function runCli(
  args: string[],
  options: { input?: Buffer | string; cwd?: string; env?: NodeJS.ProcessEnv } = {},
) {
  return spawnSync(process.execPath, [resolve("dist/kubehush.js"), ...args], {
    encoding: "utf8",
    ...options,
  });
}

test("analyze prints a report, and creates no file", () => {
  const home = createTempDirectory();
  const { status, stdout, stderr } = runCli(["analyze", createTempFile("gather.bin", ARCHIVE)], {
    cwd: home,
    env: { HOME: home, TMPDIR: home },
  });
  expect([status, stderr, readdirSync(home)]).toEqual([0, "", []]);
  expect(stdout).toContain("2 faults are still active");
  expect(stdout).toContain("oc delete deployment/service-ca -n openshift-service-ca");
});

test("analyze prints the sections of --expand, and rejects an unknown one", () => {
  const input = "E0304 11:00:00.000000       1 a.go:1] checksum differs\n".repeat(3);
  expect(runCli(["analyze", "-", "--expand", "history,errors"], { input }).stdout).toMatch(
    /\nOther errors\n.*\n +3 .*checksum differs/,
  );
  expect(runCli(["analyze", "-", "--expand", "error"], { input }).status).toBe(2);
});

test("analyze reads standard input, applies --top and saves to --data-dir", () => {
  const directory = createTempDirectory();
  const output = join(directory, "report.json");
  const { status, stdout } = runCli(
    ["analyze", "-", "--format", "json", "--top", "2", "--output", output, "--data-dir", directory],
    { input: ARCHIVE },
  );
  expect([status, stdout, readdirSync(directory).sort()]).toEqual([0, "", ["kubehush.db", "report.json"]]);
  expect(JSON.parse(readFileSync(output, "utf8"))).toMatchObject({
    patterns: { length: 2 },
    totals: { eventObjects: 689 },
  });
});

test("analyze applies known issues", () => {
  const knownIssuesFile = createTempFile(
    "known.yaml",
    "- {match: {message: order placed}, verdict: quiet, text: Audit trail.}",
  );
  const { findings } = JSON.parse(
    runCli(["analyze", createTempDirectory(DEMO_FILES), "-f", "json", "--known-issues", knownIssuesFile])
      .stdout,
  );
  expect(findings).toContainEqual(expect.objectContaining({ rule: "known-issue", cause: "Audit trail." }));
});

test("a truncated archive exits 3, with the report and a warning", () => {
  const { status, stdout, stderr } = runCli(["analyze", "-", "-f", "json"], {
    input: ARCHIVE.subarray(0, ARCHIVE.length >> 1),
  });
  expect([status, JSON.parse(stdout).complete]).toEqual([3, false]);
  expect(stderr).toContain("cut short");
});

test.each([
  [["analyze"], "missing required argument"],
  [["analyze", "no-such-file"], "no-such-file does not exist"],
  [["analyze", "package.json"], "package.json is not a bundle"],
  [["analyze", "docs"], "holds no events or logs"],
  [["analyze", "-", "--format", "pdf"], "pdf"],
  [["analyze", "-", "--top", "many"], "--top"],
  [["analyze", "-", "--output", "no-such-directory/report"], "no-such-directory/report"],
  [["analyze", "-", "--known-issues", "package.json"], "package.json:1: expected a list"],
  [["label", "docs"], "docs is a directory"],
  [["watch", "--for", "10"], "--for"],
  [["watch", "--kubeconfig", "no-such-file"], "Cannot read the kubeconfig"],
  [["serve", "--token", "same", "--metrics-token", "same"], "--metrics-token"],
  [["analyse", "gather.tar"], "analyse does not exist"],
])("%j exits 2 with an error message", (args, message) => {
  const { status, stdout, stderr } = runCli(args, { input: ARCHIVE });
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(message);
  expect(stderr).not.toContain("    at ");
});

test("label prints every line after its pattern's id", () => {
  const lines = ["synced 3 pods", "", "panic: nil map", "\tmain.go:1", "synced 12 pods"];
  const rows = runCli(["label", "-"], { input: lines.join("\n") })
    .stdout.trimEnd()
    .split("\n");
  const ids = rows.map((row) => row.split("\t")[0]);
  expect(rows.map((row) => row.slice(row.indexOf("\t") + 1))).toEqual(lines);
  expect(ids).toEqual([ids[4], "-", ids[3], ids[2], ids[0]]);
  expect(new Set(ids).size).toBe(3);
});
