import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import manifest from "#package" with { type: "json" };
import { generateAnalysisId } from "../../db/save-analysis";
import { listDirectory } from "../../lib/sources/directory";
import type { PathImportJob } from "./path-importer";

/**
 * Returns an id that changes only with the input files, the settings or the kubehush version. A client starts the
 * server for every conversation, so a random id would store one more copy each time.
 */
export function deriveAnalysisId({ path, knownIssues, fieldMapping }: PathImportJob): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  // The metadata of a pipe does not identify its content.
  if (!stats?.isFile() && !stats?.isDirectory()) return generateAnalysisId();
  const files = stats.isFile() ? [path] : [...listDirectory(path)].map((entry) => join(path, entry.path));
  const hash = createHash("sha256").update(JSON.stringify([manifest.version, path, fieldMapping]));
  for (const file of files.sort().concat(knownIssues ?? [])) hash.update(describeFileVersion(file));
  return hash.digest("hex").slice(0, 12);
}

function describeFileVersion(file: string): string {
  try {
    // Unlike mtime, ctime also changes when an archive is extracted over an older copy.
    const { size, ctimeMs } = statSync(file);
    return JSON.stringify([file, size, ctimeMs]);
  } catch {
    // The import reports the unreadable file.
    return JSON.stringify([file]);
  }
}
