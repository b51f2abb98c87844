import { fork } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { deleteAnalysis } from "../../db/analyses";
import { generateAnalysisId } from "../../db/save-analysis";
import type { Store } from "../../db/schema";
import { formatSeconds } from "../../lib/core/format";
import type { FieldMapping } from "../../lib/parse/exports/field-mapping";
import type { ImportResult, Upload } from "../backend";

export interface ImportJob {
  id: string;
  name: string;
  multipartType?: string;
  fieldMapping?: FieldMapping;
  location: string;
  knownIssues?: string;
}

/** Imports run serially, so a stalled upload would otherwise block the queue. */
const STALL_TIMEOUT_MS = 120_000;

/**
 * Imports uploads serially, each in a child process. This keeps the server responsive, makes cancellation a
 * SIGKILL, and returns the import's memory to the operating system.
 */
export class Importer {
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly store: Store,
    private readonly settings: Pick<ImportJob, "location" | "knownIssues">,
    private readonly stallTimeoutMs = STALL_TIMEOUT_MS,
  ) {}

  importUpload(upload: Upload): Promise<ImportResult> {
    // `body` can emit an error while it is queued.
    upload.body.on("error", () => {});
    const result = this.queue.then(() => this.importInChildProcess(upload));
    this.queue = result.catch(() => {});
    return result;
  }

  private async importInChildProcess({
    name,
    body,
    multipartType,
    fieldMapping,
    signal,
  }: Upload): Promise<ImportResult> {
    const cancelledResult: ImportResult = { error: "The upload was cancelled.", isInputError: true };
    if (signal.aborted || body.errored) return cancelledResult;
    const job: ImportJob = { id: generateAnalysisId(), name, multipartType, fieldMapping, ...this.settings };
    const script = createRequire(import.meta.url).resolve("#import-process");
    const child = fork(script, { stdio: ["pipe", "inherit", "inherit", "ipc"] });
    // The job is sent over IPC, because a database password in the arguments would be visible in the process list.
    child.send(job, () => {});

    let result: ImportResult = {
      error: "The import process exited unexpectedly. See the server log.",
      isInputError: false,
    };
    let abortResult: ImportResult | undefined;
    const abortImport = (outcome: ImportResult): void => {
      abortResult ??= outcome;
      child.kill("SIGKILL");
    };
    const cancelImport = (): void => abortImport(cancelledResult);
    // A body that is paused by backpressure, or has ended, is not stalled.
    const watchdog = setTimeout(() => {
      if (body.isPaused() || body.readableEnded) watchdog.refresh();
      else
        abortImport({
          error: `The upload timed out after ${formatSeconds(this.stallTimeoutMs / 1000)} without data.`,
          isInputError: true,
        });
    }, this.stallTimeoutMs);
    child.on("message", (message: ImportResult) => (result = message));
    signal.addEventListener("abort", cancelImport);
    body.on("error", cancelImport);
    // Ignores EPIPE: the child stops reading when it rejects the input.
    body.pipe(child.stdin!.on("error", () => {}));
    for (const event of ["data", "resume"]) body.on(event, () => watchdog.refresh());
    await once(child, "close").finally(() => clearTimeout(watchdog));
    signal.removeEventListener("abort", cancelImport);

    // The child may have committed just before it was killed.
    if (abortResult ?? "error" in result) await deleteAnalysis(this.store, job.id);
    return abortResult ?? result;
  }
}
