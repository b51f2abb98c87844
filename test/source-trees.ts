import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { Report } from "../lib/analysis/report";
import { locateInSourceTree } from "../lib/source-tree/locate";
import { SourceTree } from "../lib/source-tree/source-tree";
import { emitSingleEvents } from "./scenarios";

/** An update loop on the cluster-scoped ClusterRole/cart-reader. */
export const STRAY_NAMESPACE_LOOP = emitSingleEvents(
  10,
  "ClusterRoleUpdated",
  () => "Updated ClusterRole.rbac.authorization.k8s.io/cart-reader -n shop because it changed",
);

/** Writes `files` to a temporary directory, which is removed after the current test. */
export function writeSourceTree(files: Record<string, string>) {
  const directory = mkdtempSync(join(tmpdir(), "kubehush-test-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), text);
  }
  return directory;
}

export function locateInFiles(report: Report, files: Record<string, string>) {
  return locateInSourceTree(report, new SourceTree(writeSourceTree(files)));
}

/** Returns a file that has each value of `codeByLine` at its line number. */
export function placeAtLines(codeByLine: Record<number, string>) {
  const lineCount = Math.max(...Object.keys(codeByLine).map(Number));
  return Array.from({ length: lineCount }, (_, index) => codeByLine[index + 1] ?? "").join("\n");
}
