import { fork } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { getErrorMessage, InputError } from "../../lib/core/errors";
import { sanitizeLines } from "../../lib/core/format";
import type { FieldMapping } from "../../lib/parse/exports/field-mapping";

/** Less than the 60 s after which the SDK's client abandons a request. */
const WAIT_TIMEOUT_MS = 50_000;

export interface PathImportJob {
  path: string;
  location: string;
  knownIssues?: string;
  fieldMapping?: FieldMapping;
}

export type PathImportResult = { analysisId: string } | { error: string };

export interface PathImport {
  path: string;
  state: "pending" | "imported" | "failed";
  analysisId?: string;
  error?: string;
  finishedAt?: number;
}

/** Imports paths serially, each in a child process, so that the server answers requests meanwhile. */
export class PathImporter {
  readonly imports: PathImport[];
  private readonly finished: Promise<void>;

  constructor(
    paths: string[],
    private readonly settings: Omit<PathImportJob, "path">,
    private readonly waitTimeoutMs = WAIT_TIMEOUT_MS,
  ) {
    this.imports = paths.map((path) => ({ path, state: "pending" }));
    this.finished = this.runImports();
  }

  /** Throws an InputError if an import is still pending after `waitTimeoutMs`. */
  async waitForImports(): Promise<void> {
    await Promise.race([this.finished, once(AbortSignal.timeout(this.waitTimeoutMs), "abort")]);
    const pending = this.imports.find(({ state }) => state === "pending");
    if (pending)
      throw new InputError(
        "timeout",
        `The import of ${pending.path} is still running after a wait of ${this.waitTimeoutMs} ms. Repeat the call, or pass an id from list_analyses.`,
      );
  }

  private async runImports(): Promise<void> {
    for (const pathImport of this.imports) {
      const result = await importInChildProcess({ path: pathImport.path, ...this.settings }).catch(
        (error: unknown) => ({ error: getErrorMessage(error) }),
      );
      const state = "error" in result ? "failed" : "imported";
      Object.assign(pathImport, result, { state, finishedAt: Date.now() });
      if ("error" in result)
        console.error(sanitizeLines(`kubehush: Cannot import ${pathImport.path}: ${result.error}`));
    }
  }
}

async function importInChildProcess(job: PathImportJob): Promise<PathImportResult> {
  const script = createRequire(import.meta.url).resolve("#path-import-process");
  // Standard input and output carry the protocol, so the child inherits neither.
  const child = fork(script, { stdio: ["ignore", "ignore", "inherit", "ipc"] });
  child.send(job, () => {});
  let result: PathImportResult = { error: "The import process exited unexpectedly. See the server log." };
  child.on("message", (message: PathImportResult) => (result = message));
  // The child saves in one transaction, so a kill leaves no partial analysis.
  const killChild = (): void => void child.kill("SIGKILL");
  process.once("exit", killChild);
  await once(child, "close").finally(() => process.off("exit", killChild));
  return result;
}
