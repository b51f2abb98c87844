import { fork } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import PQueue from "p-queue";
import { deleteAnalysis } from "../../db/analyses";
import { generateAnalysisId } from "../../db/save-analysis";
import type { Store } from "../../db/schema";
import { InputError } from "../../lib/core/errors";
import type { QueryPreview } from "../../lib/sources/log-store/log-store";
import type { LogStoreRequest } from "../../lib/sources/log-store/request";
import type { QueryProgress } from "../../lib/sources/log-store/volume";
import type { ImportResult, LogStoreAccess } from "../backend";

const MAX_CONCURRENT_QUERIES = 2;
const MAX_CONCURRENT_PREVIEWS = 4;
/** The time that a cancelled process has to release its scroll. */
const KILL_DELAY_MS = 6000;
const CANCELLED_RESULT: ImportResult = { error: "The query was cancelled.", isInputError: true };

export interface QueryJob {
  id: string;
  request: LogStoreRequest;
  location: string;
  knownIssues?: string;
}

export type QueryMessage = { progress: QueryProgress } | { result: ImportResult };

/** Runs each query in a child process, like an upload, but in its own queue: a query can take hours. */
export class QueryRunner implements LogStoreAccess {
  private readonly queries = new PQueue({ concurrency: MAX_CONCURRENT_QUERIES });
  private readonly previews = new PQueue({ concurrency: MAX_CONCURRENT_PREVIEWS });

  constructor(
    private readonly store: Store,
    private readonly settings: Pick<QueryJob, "location" | "knownIssues">,
  ) {}

  async previewQuery(
    request: LogStoreRequest,
    signal: AbortSignal,
  ): ReturnType<LogStoreAccess["previewQuery"]> {
    const { openLogStore } = await import("../../lib/sources/log-store/open-log-store");
    const loadPreview = (): Promise<QueryPreview> => openLogStore(request, signal).preview();
    try {
      return await this.previews.add(loadPreview, { throwOnTimeout: true });
    } catch (error) {
      if (signal.aborted) return { error: "The connection test was cancelled." };
      if (error instanceof InputError) return { error: error.message, code: error.code };
      throw error;
    }
  }

  runQuery(
    request: LogStoreRequest,
    signal: AbortSignal,
    onProgress: (progress: QueryProgress) => void,
  ): Promise<ImportResult> {
    return this.queries.add(() => this.runInChildProcess(request, signal, onProgress), {
      throwOnTimeout: true,
    });
  }

  private async runInChildProcess(
    request: LogStoreRequest,
    signal: AbortSignal,
    onProgress: (progress: QueryProgress) => void,
  ): Promise<ImportResult> {
    if (signal.aborted) return CANCELLED_RESULT;
    const job: QueryJob = { id: generateAnalysisId(), request, ...this.settings };
    const script = createRequire(import.meta.url).resolve("#query-process");
    const child = fork(script, { stdio: ["ignore", "inherit", "inherit", "ipc"] });
    // The job is sent over IPC, because it contains credentials.
    child.send(job, () => {});

    let result: ImportResult = {
      error: "The query process exited unexpectedly. See the server log.",
      isInputError: false,
    };
    child.on("message", (message: QueryMessage) => {
      if ("result" in message) ({ result } = message);
      else onProgress(message.progress);
    });
    const cancelQuery = (): void => {
      child.kill("SIGTERM");
      setTimeout(() => child.kill("SIGKILL"), KILL_DELAY_MS).unref();
    };
    signal.addEventListener("abort", cancelQuery);
    await once(child, "close").finally(() => signal.removeEventListener("abort", cancelQuery));

    // The child may have committed just before it was cancelled.
    if (signal.aborted) result = CANCELLED_RESULT;
    if ("error" in result) await deleteAnalysis(this.store, job.id);
    return result;
  }
}
