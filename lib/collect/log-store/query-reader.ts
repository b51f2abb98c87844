import { InputError } from "../../core/errors";
import { formatTime } from "../../core/format";
import { redact } from "../../parse/secrets/redact";
import type { Chunks } from "../../sources/chunks";
import type { LogStore, QueryPreview } from "../../sources/log-store/log-store";
import { openLogStore } from "../../sources/log-store/open-log-store";
import { LOKISTACK_TENANTS, PRODUCT_TITLES } from "../../sources/log-store/products";
import type { LogStoreRequest } from "../../sources/log-store/request";
import type { QueryProgress } from "../../sources/log-store/volume";
import type { Problem } from "../collected-data";
import { FieldUsage } from "./field-usage";
import type { QuerySource } from "./query-source";

const MAX_LOSS_COUNT = 20;

/** Converts a query of a log store to the bytes of an export, and records what is missing from them. */
export class QueryReader {
  /** The name of the analysis. */
  readonly name: string;
  lineCount = 0;
  /** The error that ended the read early. */
  failure?: InputError;
  private readonly store: LogStore;
  private readonly fieldUsage: FieldUsage;
  private readonly losses = new Set<string>();
  private readUntil: number;
  private previewResult?: Promise<QueryPreview>;

  /** When `signal` aborts, the read ends as if it had failed. */
  constructor(
    readonly request: LogStoreRequest,
    private readonly signal: AbortSignal,
  ) {
    const {
      product,
      url,
      index,
      tenant = product === "lokistack" ? LOKISTACK_TENANTS[0] : undefined,
    } = request;
    this.name = [PRODUCT_TITLES[product], new URL(url).hostname, index ?? tenant].filter(Boolean).join(" ");
    this.store = openLogStore(request, signal);
    this.fieldUsage = new FieldUsage(request.fields);
    this.readUntil = request.from;
  }

  /** True if lines are missing before the last line that was read. */
  get hasGaps(): boolean {
    return this.losses.size > 0;
  }

  preview(): Promise<QueryPreview> {
    return (this.previewResult ??= this.store.preview());
  }

  async *readChunks(onProgress?: (progress: QueryProgress) => void): Chunks {
    const { from, to } = this.request;
    const { volume } = await this.preview();
    try {
      for await (const { documents, readUntil, loss } of this.store.readPages()) {
        if (loss && this.losses.size < MAX_LOSS_COUNT) this.losses.add(loss);
        this.lineCount += documents.length;
        this.readUntil = readUntil;
        for (const document of documents) this.fieldUsage.addDocument(document);
        const fraction =
          volume?.lineCount && !volume.isFromIndex
            ? this.lineCount / volume.lineCount
            : (readUntil - from) / (to - from);
        onProgress?.({ lineCount: this.lineCount, readUntil, fraction: Math.min(fraction, 0.99) });
        if (documents.length > 0)
          yield Buffer.from(documents.map((document) => `${JSON.stringify(document)}\n`).join(""));
      }
    } catch (error) {
      if (this.signal.aborted) this.failure = new InputError("request-failed", "The query was cancelled.");
      else if (error instanceof InputError) this.failure = error;
      else throw error;
    }
    onProgress?.({ lineCount: this.lineCount, readUntil: this.readUntil, fraction: 1 });
  }

  listProblems(): Problem[] {
    const { name: path, failure, readUntil } = this;
    const problems: Problem[] = [...this.losses].map((reason) => ({ path, reason }));
    if (failure)
      problems.push({
        path,
        reason: `lines from ${formatTime(readUntil)} on are missing. ${failure.message}`,
        from: readUntil,
      });
    return problems;
  }

  async describeSource(): Promise<QuerySource> {
    const { product, index, from: start, to: end } = this.request;
    const query = redact((await this.preview()).query);
    return { product, index, query, start, end, ...this.fieldUsage.describeFields(this.store) };
  }
}
