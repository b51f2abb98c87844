import * as z from "zod";
import { InputError } from "../../core/errors";
import { DAY_MS, HOUR_MS, formatCount, formatTime } from "../../core/format";
import { LogStoreClient, LogStoreError, exceedsLimit } from "./client";
import type { LogStore, Page, QueryField, QueryPreview, Volume } from "./log-store";
import { type LokiEntry, partitionEntries, splitLogQuery } from "./logql";
import { parseLokiError } from "./loki-errors";
import { LOKISTACK_TENANTS, PRODUCT_TITLES } from "./products";
import type { LogStoreRequest } from "./request";

const NANOSECONDS_PER_MS = 1_000_000n;
/** A request covers an interval, since Loki plans all of its time range however few lines a page takes. */
const INITIAL_INTERVAL = toNanoseconds(HOUR_MS);
const MAX_INTERVAL = toNanoseconds(DAY_MS);
const MIN_INTERVAL = toNanoseconds(1000);
/** A metric query reads every line, so above this size only the index is used for the expected volume. */
const MAX_COUNTED_BYTES = 256 << 20;
const MAX_PARTITION_DEPTH = 24;
const NAMESPACE_LABELS = ["namespace", "k8s_namespace_name", "kubernetes_namespace_name"];
/** The only warning that does not mean a partial result. */
const ENGINE_NOTICE = /^Query was executed using/;

const Labels = z.record(z.string(), z.string());
const Success = z.object({ status: z.literal("success") });
const LabelNames = Success.extend({ data: z.array(z.string()).nullish() });
const BuildInfo = z.object({ version: z.string().regex(/^[\w.+-]{1,40}$/) });
const IndexStats = z.object({ entries: z.number(), bytes: z.number() });
const Vector = Success.extend({
  data: z.object({ result: z.array(z.object({ value: z.tuple([z.number(), z.coerce.number()]) })) }),
});
const Metadata = z.object({ structuredMetadata: Labels.optional(), parsed: Labels.optional() });
const Streams = Success.extend({
  warnings: z.array(z.string()).nullish(),
  data: z.object({
    resultType: z.literal("streams"),
    result: z.array(
      z.object({
        stream: Labels,
        values: z.array(z.tuple([z.string().regex(/^\d{1,19}$/), z.string(), Metadata.optional()])),
      }),
    ),
  }),
});

interface EntryPage {
  /** Oldest first. */
  entries: LokiEntry[];
  /** True if the range may have more entries. */
  isFull: boolean;
  loss?: string;
}

/** Reads Loki, or one tenant of a LokiStack gateway, as the JSON lines of logcli. */
export class Loki implements LogStore {
  private readonly client: LogStoreClient;
  private readonly apiPath: string;
  private readonly range: { start: bigint; end: bigint };
  private readonly streamLabels = new Set<string>();
  private query = "";
  private pageSize: number;
  private maxInterval = MAX_INTERVAL;

  constructor(
    private readonly request: LogStoreRequest,
    signal: AbortSignal,
  ) {
    const { product, tenant, from, to, pageSize } = request;
    const isGateway = product === "lokistack";
    this.apiPath = `${isGateway ? `/api/logs/v1/${tenant ?? LOKISTACK_TENANTS[0]}` : ""}/loki/api/v1`;
    this.range = { start: toNanoseconds(from), end: toNanoseconds(to) };
    this.pageSize = pageSize;
    this.client = new LogStoreClient(request, signal, parseLokiError, {
      // Without this flag, structured metadata splits a stream, and lines with equal timestamps lose their order.
      "X-Loki-Response-Encoding-Flags": "categorize-labels",
      ...(tenant !== undefined && !isGateway && { "X-Scope-OrgID": tenant }),
    });
  }

  async preview(): Promise<QueryPreview> {
    this.query = this.request.query ?? (await this.findDefaultQuery());
    const { start, end } = this.range;
    // Only a log query verifies both the syntax and the permission. The range is minimal, so that it costs nothing.
    await this.fetchStreams(this.query, end - start > MIN_INTERVAL ? end - MIN_INTERVAL : start, end, 1);
    const buildInfo = await this.client.fetchOptionalJson({
      path: `${this.apiPath}/status/buildinfo`,
      schema: BuildInfo,
    });
    return {
      server: `${PRODUCT_TITLES[this.request.product]} ${buildInfo?.version ?? ""}`.trimEnd(),
      query: this.query,
      volume: await this.estimateVolume(),
      warnings: [],
    };
  }

  /**
   * A full page can end within a timestamp, and Loki has no cursor. The entries of that timestamp are therefore
   * discarded, and the next page starts at it.
   */
  async *readPages(): AsyncGenerator<Page> {
    let { start } = this.range;
    let interval = INITIAL_INTERVAL;
    while (start < this.range.end) {
      const end = findMinimum(start + interval, start + this.maxInterval, this.range.end);
      const page = await this.fetchEntries(this.query, start, end).catch((error: unknown) => {
        if (!exceedsLimit(error, "time-range") || end - start <= MIN_INTERVAL) throw error;
        this.maxInterval = (end - start) / 2n;
      });
      if (!page) continue;
      const { entries, isFull, loss } = page;
      const lastTimestamp = entries.at(-1)?.timestamp ?? start;
      if (!isFull) {
        yield createPage(entries, (start = end), loss);
        interval = findMinimum(2n * interval, MAX_INTERVAL);
      } else if (entries[0]!.timestamp < lastTimestamp) {
        const earlierEntries = entries.filter(({ timestamp }) => timestamp < lastTimestamp);
        yield createPage(earlierEntries, (start = lastTimestamp), loss);
      } else {
        yield* this.readTimestamp(this.query, lastTimestamp, page, 0);
        start = lastTimestamp + 1n;
      }
    }
  }

  describeField(path: string): QueryField | undefined {
    const name = /^labels\.(\w+)$/.exec(path)?.[1];
    return name === undefined ? undefined : { name, kind: this.streamLabels.has(name) ? "label" : "keyword" };
  }

  /** Reads a timestamp that has more entries than fit in a page, by dividing `query` until each part fits. */
  private async *readTimestamp(
    query: string,
    timestamp: bigint,
    { entries, isFull, loss }: EntryPage,
    depth: number,
  ): AsyncGenerator<Page> {
    const stages = isFull && depth < MAX_PARTITION_DEPTH && partitionEntries(entries);
    if (!stages) {
      const time = formatTime(toMilliseconds(timestamp));
      const overflow = `at least ${formatCount(entries.length)} lines have the same timestamp at ${time}, and no filter divides them, so any further ones are missing`;
      yield createPage(entries, timestamp, isFull ? overflow : loss);
      return;
    }
    for (const stage of stages) {
      // The line feed ends a trailing comment.
      const part = `${query}\n${stage}`;
      const page = await this.fetchEntries(part, timestamp, timestamp + 1n);
      yield* this.readTimestamp(part, timestamp, page, depth + 1);
    }
  }

  /** Reduces `pageSize` until the server accepts it. */
  private async fetchEntries(query: string, start: bigint, end: bigint): Promise<EntryPage> {
    // One entry can neither be divided, nor show that its timestamp has no other entry.
    const limit = Math.max(this.pageSize, 2);
    try {
      const { data, warnings } = await this.fetchStreams(query, start, end, limit);
      for (const { stream } of data.result) for (const name in stream) this.streamLabels.add(name);
      const entries = data.result.flatMap(({ stream, values }) =>
        values.map(([timestamp, line, metadata]) => ({
          timestamp: BigInt(timestamp),
          line,
          labels: metadata ? { ...stream, ...metadata.structuredMetadata, ...metadata.parsed } : stream,
        })),
      );
      // A proxy that ignores the range would otherwise cause duplicates, or an endless loop.
      if (entries.some(({ timestamp }) => timestamp < start || timestamp >= end))
        throw new LogStoreError(
          "request-failed",
          "The server returned lines outside the requested time range.",
        );
      entries.sort((a, b) => (a.timestamp < b.timestamp ? -1 : a.timestamp > b.timestamp ? 1 : 0));
      const warning = warnings?.find((text) => !ENGINE_NOTICE.test(text));
      const loss =
        warning && `the server warned of a partial result: ${this.client.sanitizeServerText(warning)}`;
      return { entries, isFull: entries.length >= limit, loss };
    } catch (error) {
      if (!exceedsLimit(error, "page-size") || limit === 2) throw error;
      this.pageSize = Math.min(error.values.maximum ?? limit >> 1, limit - 1);
      return this.fetchEntries(query, start, end);
    }
  }

  private fetchStreams(
    query: string,
    start: bigint,
    end: bigint,
    limit: number,
  ): Promise<z.output<typeof Streams>> {
    return this.client.fetchJson({
      path: `${this.apiPath}/query_range`,
      params: { query, start: String(start), end: String(end), limit: String(limit), direction: "forward" },
      schema: Streams,
    });
  }

  private async findDefaultQuery(): Promise<string> {
    const { start, end } = this.range;
    const { data: names } = await this.client.fetchJson({
      path: `${this.apiPath}/labels`,
      // The default max_query_length is 30 days and 1 hour.
      params: { start: String(end - findMinimum(end - start, 30n * MAX_INTERVAL)), end: String(end) },
      schema: LabelNames,
    });
    if (!names?.length) throw new InputError("no-records", "The tenant has no logs in this time range.");
    // In LokiStack, the journal has `log_type` but no namespace.
    const candidates = this.request.product === "lokistack" ? ["log_type"] : NAMESPACE_LABELS;
    const labels = candidates.filter((name) => names.includes(name));
    if (labels.length === 1) return `{${labels[0]}=~".+"}`;
    throw new InputError(
      "invalid-argument",
      `A query is required, because no single label selects all namespaces. The labels are: ${this.client.sanitizeServerText(names.join(", "))}.`,
    );
  }

  private async estimateVolume(): Promise<Volume | undefined> {
    const { start, end } = this.range;
    const stats = await this.client.fetchOptionalJson({
      path: `${this.apiPath}/index/stats`,
      params: { query: splitLogQuery(this.query).selector, start: String(start), end: String(end) },
      schema: IndexStats,
    });
    if (!stats) return undefined;
    const indexVolume = { lineCount: stats.entries, bytes: stats.bytes, isFromIndex: true };
    if (stats.bytes > MAX_COUNTED_BYTES) return indexVolume;
    const lineCount = await this.fetchSum("count_over_time");
    const bytes = lineCount === undefined ? undefined : await this.fetchSum("bytes_over_time");
    // The index omits the chunks that are still in an ingester, so its 0 does not mean that the range is empty.
    if (lineCount === undefined || bytes === undefined) return stats.entries > 0 ? indexVolume : undefined;
    return { lineCount, bytes, isFromIndex: false };
  }

  private async fetchSum(aggregation: string): Promise<number | undefined> {
    const { from, to } = this.request;
    const vector = await this.client.fetchOptionalJson({
      path: `${this.apiPath}/query`,
      // A range vector excludes its start and includes its end.
      params: {
        query: `sum(${aggregation}(${this.query}\n[${to - from}ms]))`,
        time: String(this.range.end - 1n),
      },
      schema: Vector,
    });
    return vector && (vector.data.result[0]?.value[1] ?? 0);
  }
}

function createPage(entries: LokiEntry[], readUntil: bigint, loss: string | undefined): Page {
  const documents = entries.map(({ labels, line, timestamp }) => ({
    labels,
    line,
    timestamp: String(timestamp),
  }));
  return { documents, readUntil: toMilliseconds(readUntil), loss };
}

function toNanoseconds(milliseconds: number): bigint {
  return BigInt(milliseconds) * NANOSECONDS_PER_MS;
}

function toMilliseconds(nanoseconds: bigint): number {
  return Number(nanoseconds / NANOSECONDS_PER_MS);
}

function findMinimum(...values: bigint[]): bigint {
  return values.reduce((minimum, value) => (value < minimum ? value : minimum));
}
