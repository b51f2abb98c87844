import * as z from "zod";
import { sumBy } from "../../core/arrays";
import { InputError } from "../../core/errors";
import { formatCount } from "../../core/format";
import { LogStoreClient, LogStoreError, exceedsLimit } from "./client";
import type { LogStore, Page, QueryField, QueryPreview } from "./log-store";
import {
  FieldCapabilities,
  type Hit,
  SearchResponse,
  ServerInfo,
  describePartialResponse,
  parseOpenSearchError,
} from "./opensearch-api";
import { PRODUCT_TITLES } from "./products";
import type { LogStoreRequest } from "./request";

const DEFAULT_TIME_FIELD = "@timestamp";
const SCROLL_KEEP_ALIVE = "2m";
const MAX_SCROLLS_WITHOUT_PROGRESS = 8;
const CLEAR_SCROLL_TIMEOUT_MS = 5000;
/** The documents whose mean size estimates the bytes of a query. */
const SAMPLE_SIZE = 100;
const KEYWORD_TYPES = ["keyword", "constant_keyword", "wildcard"];
/** Sorted nanoseconds exceed 2^53, so a time that is derived from them can be 1 ms too high. */
const OVERLAP_MS = 1;

/**
 * Reads OpenSearch or Elasticsearch with a scroll, as JSON lines of hits. Every version of both has scrolls, and they
 * need no permission beyond `read`, unlike a point in time with a tiebreaker.
 */
export class OpenSearch implements LogStore {
  private readonly client: LogStoreClient;
  private readonly indexPath: string;
  private readonly timeField: string;
  private fields: z.output<typeof FieldCapabilities>["fields"] = {};
  private pageSize: number;
  private scrollId?: string;

  constructor(
    private readonly request: LogStoreRequest,
    signal: AbortSignal,
  ) {
    this.client = new LogStoreClient(request, signal, parseOpenSearchError);
    this.indexPath = `/${encodeURIComponent(request.index!)}`;
    this.timeField = request.fields.time?.replace(/^_source\./, "") ?? DEFAULT_TIME_FIELD;
    this.pageSize = request.pageSize;
  }

  async preview(): Promise<QueryPreview> {
    const { product, query = "", from } = this.request;
    await this.loadFields();
    const sample = await this.client.retry(() => this.search(from, Math.min(SAMPLE_SIZE, this.pageSize)));
    const { total, hits } = sample.hits;
    const sampleBytes = sumBy(hits, ({ _source = {} }) => Buffer.byteLength(JSON.stringify(_source)));
    const loss = describePartialResponse(sample);
    // A user who may read an index need not be allowed to monitor the cluster.
    const version = (await this.client.fetchOptionalJson({ path: "/", schema: ServerInfo }))?.version;
    const title = PRODUCT_TITLES[version?.distribution === "opensearch" ? "opensearch" : product];
    return {
      server: `${title} ${version?.number ?? ""}`.trimEnd(),
      query,
      volume: {
        lineCount: total,
        bytes: Math.round((total * sampleBytes) / (hits.length || 1)),
        isFromIndex: false,
      },
      warnings: loss ? [this.client.sanitizeServerText(loss)] : [],
    };
  }

  /**
   * A scroll advances even if its response is lost, so a failed request is never repeated. A new scroll starts at the
   * time of the last hit instead, and skips the hits that were already returned.
   */
  async *readPages(): AsyncGenerator<Page> {
    const returnedTimes = new Map<string, number>();
    let resumeTime = this.request.from;
    let remainingCount = 0;
    let isPartial = false;
    let scrollCount = 0;
    try {
      for (;;) {
        const response = await this.client.retry(async () => {
          const nextPage = await this.continueScroll();
          if (nextPage) return nextPage;
          const firstPage = await this.search(resumeTime, this.pageSize, SCROLL_KEEP_ALIVE);
          remainingCount = firstPage.hits.total;
          scrollCount++;
          return firstPage;
        });
        this.scrollId = response._scroll_id ?? this.scrollId;
        const { hits } = response.hits;
        remainingCount -= hits.length;
        const documents = hits.filter((hit) => !returnedTimes.has(getHitKey(hit)));
        if (documents.length > 0) scrollCount = 0;
        if (scrollCount > MAX_SCROLLS_WITHOUT_PROGRESS)
          throw new InputError(
            "request-failed",
            `The scroll failed ${scrollCount} times at the same position.`,
          );
        if (hits.length > 0) resumeTime = Math.max(resumeTime, this.getTime(hits.at(-1)!) - OVERLAP_MS);
        for (const [key, time] of returnedTimes) if (time < resumeTime) returnedTimes.delete(key);
        for (const hit of documents)
          if (this.getTime(hit) >= resumeTime) returnedTimes.set(getHitKey(hit), this.getTime(hit));

        const isLast = hits.length === 0 || !this.scrollId;
        let loss = describePartialResponse(response);
        isPartial ||= loss !== undefined;
        if (isLast && !isPartial && remainingCount > 0)
          loss = `the server counted ${formatCount(remainingCount)} more documents than it returned`;
        const readUntil = isLast ? this.request.to : resumeTime;
        yield { documents, readUntil, loss: loss && this.client.sanitizeServerText(loss) };
        if (isLast) return;
      }
    } finally {
      await this.clearScroll();
    }
  }

  /** A dynamic mapping indexes a string both as words, and whole in the subfield `keyword`. */
  describeField(name: string, isIdentifier: boolean): QueryField | undefined {
    const isKeyword = (candidate: string): boolean =>
      this.listTypes(candidate).some((type) => KEYWORD_TYPES.includes(type));
    if (isKeyword(name) && !this.listTypes(name).includes("text")) return { name, kind: "keyword" };
    if (isIdentifier && !isKeyword(name) && isKeyword(`${name}.keyword`))
      return { name: `${name}.keyword`, kind: "keyword" };
    return this.listTypes(name).length > 0 ? { name, kind: "text" } : undefined;
  }

  private listTypes(name: string): string[] {
    return Object.entries(this.fields[name] ?? {}).flatMap(([type, { searchable }]) =>
      searchable ? type : [],
    );
  }

  private async loadFields(): Promise<void> {
    const { index } = this.request;
    const path = `${this.indexPath}/_field_caps`;
    ({ fields: this.fields } = await this.client.fetchJson({
      path,
      params: { fields: "*" },
      schema: FieldCapabilities,
    }));
    const names = Object.keys(this.fields);
    if (names.length === 0) throw new InputError("not-found", `No index matches ${index}.`, { index });
    const dateNames = names.filter((name) =>
      this.listTypes(name).some((type) => /^date(?:_nanos)?$/.test(type)),
    );
    if (!dateNames.includes(this.timeField))
      throw new InputError(
        "invalid-argument",
        `${index} has no date field ${this.timeField}. Map the field with time=NAME. Its date fields are: ${this.client.sanitizeServerText(dateNames.join(", ")) || "none"}.`,
        { index, field: this.timeField },
      );
  }

  private get hasNanoseconds(): boolean {
    return "date_nanos" in this.fields[this.timeField]!;
  }

  private getTime({ sort: [time] }: Hit): number {
    return this.hasNanoseconds ? Math.floor(time / 1e6) : time;
  }

  /** Reduces `size` until the server accepts it. */
  private async search(from: number, size: number, scroll?: string): Promise<SearchResponse> {
    const { query, to } = this.request;
    const range = { [this.timeField]: { gte: from, lt: to, format: "epoch_millis" } };
    // Indices with `date` and with `date_nanos` sort together only in one unit.
    const order = {
      order: "asc",
      unmapped_type: "date",
      ...(this.hasNanoseconds && { numeric_type: "date_nanos" }),
    };
    try {
      return await this.client.fetchJsonOnce({
        method: "POST",
        path: `${this.indexPath}/_search`,
        params: scroll ? { scroll } : {},
        body: {
          size,
          track_total_hits: true,
          query: { bool: { filter: [{ range }, ...(query ? [{ query_string: { query } }] : [])] } },
          sort: [{ [this.timeField]: order }],
        },
        schema: SearchResponse,
      });
    } catch (error) {
      if (!exceedsLimit(error, "page-size") || size === 1) throw error;
      this.pageSize = Math.max(1, Math.min(error.values.maximum ?? size >> 1, size - 1));
      return this.search(from, this.pageSize, scroll);
    }
  }

  /** Returns undefined if a new scroll must be opened. */
  private async continueScroll(): Promise<SearchResponse | undefined> {
    if (!this.scrollId) return undefined;
    try {
      return await this.client.fetchJsonOnce({
        method: "POST",
        path: "/_search/scroll",
        body: { scroll: SCROLL_KEEP_ALIVE, scroll_id: this.scrollId },
        schema: SearchResponse,
      });
    } catch (error) {
      await this.clearScroll();
      if (exceedsLimit(error, "page-size") && this.pageSize > 1) this.pageSize >>= 1;
      // 404 means that the scroll has expired, or its node has restarted.
      else if (!(error instanceof LogStoreError && error.values.status === 404)) throw error;
      return undefined;
    }
  }

  /** Frees the scroll's resources on the server, also after a cancellation. If this fails, the scroll expires. */
  private async clearScroll(): Promise<void> {
    const { scrollId } = this;
    this.scrollId = undefined;
    if (!scrollId) return;
    await this.client
      .fetchJsonOnce({
        method: "DELETE",
        path: "/_search/scroll",
        body: { scroll_id: [scrollId] },
        schema: z.unknown(),
        signal: AbortSignal.timeout(CLEAR_SCROLL_TIMEOUT_MS),
      })
      .catch(() => {});
  }
}

function getHitKey({ _index, _id }: Hit): string {
  return `${_index}/${_id}`;
}
