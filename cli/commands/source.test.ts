import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { createTar } from "../../test/archives";
import { buildGatherFiles } from "../../test/gathers";
import { formatKlogLine } from "../../test/mining";
import { emitLogs } from "../../test/scenarios";
import { STRAY_NAMESPACE_LOOP, writeSourceTree } from "../../test/source-trees";

const ARCHIVE = await createTar(
  buildGatherFiles(STRAY_NAMESPACE_LOOP, emitLogs(2, formatKlogLine("synced cart [a](b)", "sync.go:40"))),
);
const FILES = {
  "private dir/sync.go": 'klog.V(2).Infof("synced cart %s", privateName)',
  "private dir/role.yaml": "kind: ClusterRole\nmetadata:\n  name: cart-reader\n  namespace: shop\n",
  "budgets.yaml": "budgets:\n  - per: pattern\n    lines: 10\n",
};

function runCli(command: string, args: string[], input: Buffer | string = ARCHIVE) {
  return spawnSync(process.execPath, [resolve("dist/kubehush.js"), command, "-", ...args], {
    encoding: "utf8",
    input,
  });
}

test("analyze prints the statement, its gate, the manifest and the call sites", () => {
  const { stdout } = runCli("analyze", ["--source", writeSourceTree(FILES), "--format", "md"]);
  for (const text of [
    "private dir/sync.go:1",
    "gated by V(2)",
    "privateName",
    "private dir/role.yaml:4",
    "sync.go:40",
  ])
    expect(stdout).toContain(text);
});

test("--anonymise removes the locations of a saved report", () => {
  const savedReport = runCli("analyze", ["--source", writeSourceTree(FILES), "--format", "json"]).stdout;
  expect(savedReport).toContain("private dir/role.yaml:4");
  for (const [command, format] of [
    ["analyze", "json"],
    ["analyze", "html"],
    ["check", "sarif"],
  ] as const) {
    const { stdout } = runCli(command, ["--anonymise", "--format", format], savedReport);
    expect(stdout).toContain("ClusterRole");
    expect(stdout).not.toMatch(/private ?(?:dir|Name)|role\.yaml/);
  }
});

test("check writes SARIF results at the statement and the manifest", () => {
  const directory = writeSourceTree(FILES);
  const sarifFile = join(writeSourceTree({}), "check.sarif");
  const { status, stdout } = runCli("check", [
    "--source",
    directory,
    "-c",
    join(directory, "budgets.yaml"),
    "--sarif",
    sarifFile,
  ]);
  expect(status).toBe(1);
  expect(stdout).toContain("role.yaml:4");
  const { results } = JSON.parse(readFileSync(sarifFile, "utf8")).runs[0];
  const expectResult = (uri: string, startLine: number, text: string) =>
    expect(results).toContainEqual(
      expect.objectContaining({
        level: "error",
        message: { text: expect.stringContaining(text) },
        locations: [
          expect.objectContaining({
            physicalLocation: { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region: { startLine } },
          }),
        ],
      }),
    );
  expectResult("private%20dir/sync.go", 1, String.raw`\[a\](b)`);
  expectResult("private%20dir/role.yaml", 4, "ClusterRoleUpdated");
});
