import { randomUUID } from "node:crypto";
import fc from "fast-check";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { type Interceptor, respond, startGateway } from "../../../test/log-stores/gateway";
import { type LokiStream, startLoki } from "../../../test/log-stores/loki";
import {
  analyzeStore,
  createReader,
  expectExactPatternQueries,
  readLines,
} from "../../../test/log-stores/queries";
import {
  END,
  type LogRecord,
  SHOP_RECORDS,
  START,
  createRecords,
  toLokiStreams,
  toViaqDocument,
} from "../../../test/log-stores/records";
import { DAY_MS } from "../../core/format";
import { isLargeRead } from "../../sources/log-store/volume";

const loki = await startLoki();
afterAll(() => loki.close());

/** Pushes `streams` to a new tenant, and returns the request for it. */
async function createTenant(streams: LokiStream[], intercept?: Interceptor) {
  const tenant = randomUUID();
  await loki.push(tenant, streams);
  const gateway = await startGateway(loki.url, intercept);
  onTestFinished(() => gateway.close());
  return { product: "loki", url: gateway.url, tenant };
}

function listLines(records: LogRecord[]) {
  return records.map(({ line }) => line);
}

function getPageParams({ url }: { url?: string }) {
  const { pathname, searchParams } = new URL(url!, "https://gateway");
  const [start, end, limit] = ["start", "end", "limit"].map((name) => Number(searchParams.get(name)));
  return pathname.endsWith("/query_range") && limit! > 1
    ? { rangeMs: (end! - start!) / 1e6, limit: limit! }
    : undefined;
}

const RECORDS = createRecords(100, (index) => ({ time: START + 30_000 * index }));
const STREAMS = toLokiStreams(RECORDS);

describe("reads each line once", () => {
  test.each<[string, LogRecord[], object]>([
    [
      "pages that end within a timestamp",
      createRecords(100, (index) => ({ time: START + (index >> 3), pod: `api-${index % 3}` })),
      { pageSize: 20 },
    ],
    ["12,000 lines of one stream at one timestamp", createRecords(12_000, () => ({ time: START })), {}],
    [
      "an identical line in many streams at one timestamp",
      createRecords(300, (index) => ({ time: START, pod: `api-${index}`, line: "ready" })),
      { pageSize: 20 },
    ],
    [
      "a query that ends with a comment",
      createRecords(50, () => ({ time: START })),
      { pageSize: 20, query: '{pod="api-0"} # all' },
    ],
    ["a page size above the server's limit", RECORDS, { pageSize: 10_000 }],
    ["a page size of 1", RECORDS.slice(0, 5), { pageSize: 1 }],
    ["a time range above the server's limit", RECORDS, { from: new Date(START - 40 * DAY_MS).toISOString() }],
  ])("%s", async (_name, records, fields) => {
    const { lines, problems } = await readLines({
      ...(await createTenant(toLokiStreams(records))),
      ...fields,
    });
    expect(problems).toEqual([]);
    expect(lines.sort()).toEqual(listLines(records).sort());
  });

  test("any lines, timestamps and page size", async () => {
    const entry = fc.record({
      time: fc.nat(3),
      pod: fc.constantFrom("a", "b", "ab"),
      line: fc.string({ unit: "binary", minLength: 1, maxLength: 4 }),
    });
    const entries = fc.uniqueArray(entry, {
      selector: (value) => JSON.stringify(value),
      minLength: 1,
      maxLength: 40,
      size: "max",
    });
    const property = fc.asyncProperty(entries, fc.integer({ min: 2, max: 9 }), async (values, pageSize) => {
      values.sort((a, b) => a.time - b.time);
      const records = createRecords(values.length, (index) => ({
        ...values[index],
        time: START + values[index]!.time,
      }));
      const { lines, problems } = await readLines({
        ...(await createTenant(toLokiStreams(records))),
        pageSize,
      });
      expect([lines.sort(), problems]).toEqual([listLines(records).sort(), []]);
    });
    await fc.assert(property, { numRuns: 20 });
  });

  test("the start of the range is inclusive, and its end exclusive", async () => {
    const times = [START - 1, START, END - 1, END];
    const request = await createTenant(toLokiStreams(createRecords(4, (index) => ({ time: times[index] }))));
    expect((await readLines(request)).lines).toEqual(["handled request 1", "handled request 2"]);
  });

  let requestCount = 0;
  test.each<[string, Interceptor]>([
    [
      "429",
      (request, response) =>
        !!getPageParams(request) &&
        ++requestCount % 2 === 0 &&
        respond(response, 429, "too many outstanding requests"),
    ],
    [
      "502",
      (request, response) => !!getPageParams(request) && ++requestCount % 3 > 0 && respond(response, 502),
    ],
    [
      "a connection that closes within a response",
      (request, response) => {
        if (!getPageParams(request) || ++requestCount % 3 > 0) return false;
        response.write('{"status":', () => response.destroy());
        return true;
      },
    ],
    [
      "a limit on the message size",
      (request, response) =>
        (getPageParams(request)?.limit ?? 0) > 12 &&
        respond(
          response,
          500,
          "rpc error: code = ResourceExhausted desc = grpc: received message larger than max (5000000 vs. 4194304)",
        ),
    ],
    [
      "a limit on the bytes of a query",
      (request, response) =>
        (getPageParams(request)?.rangeMs ?? 0) > 600_000 &&
        respond(response, 400, "the query would read too many bytes (query: 2 GB, limit: 1 GB)"),
    ],
  ])("after %s", async (_name, intercept) => {
    const request = await createTenant(STREAMS, intercept);
    expect(await readLines({ ...request, pageSize: 30 })).toEqual({
      lines: listLines(RECORDS),
      problems: [],
    });
  });
});

describe("the analysis is incomplete", () => {
  test("if no filter divides the lines of a timestamp", async () => {
    const records = createRecords(9, (index) => ({
      time: START + (index >> 3),
      line: `${"x".repeat(1100)} ${index}`,
    }));
    const { complete, problems, totals } = await analyzeStore({
      ...(await createTenant(toLokiStreams(records))),
      pageSize: 5,
    });
    expect([complete, totals.podLines]).toEqual([false, 6]);
    expect(problems[0]!.reason).toContain("at least 5 lines have the same timestamp");
  });

  test("if the server fails persistently, and keeps the earlier lines", async () => {
    let pageCount = 0;
    const request = await createTenant(
      STREAMS,
      (request, response) => !!getPageParams(request) && ++pageCount > 1 && respond(response, 503),
    );
    const { complete, problems, totals } = await analyzeStore({ ...request, pageSize: 30 });
    expect([complete, totals.podLines, pageCount]).toEqual([false, 29, 10]);
    expect(problems).toMatchObject([{ from: RECORDS[29]!.time, reason: expect.stringContaining("503") }]);
  });

  test.each([
    ["maximum number of series (500) reached for a single query; returning partial results", false],
    ["Query was executed using the new experimental query engine.", true],
  ])("depending on the warning: %s", async (warning, isComplete) => {
    const result = [{ stream: { pod: "api-0" }, values: [[`${START}000000`, "ready"]] }];
    const body = JSON.stringify({
      status: "success",
      warnings: [warning],
      data: { resultType: "streams", result },
    });
    const request = await createTenant(
      STREAMS,
      (request, response) => !!getPageParams(request) && respond(response, 200, body),
    );
    expect((await analyzeStore(request)).complete).toBe(isComplete);
  });
});

describe("the connection test", () => {
  test("selects a default query, and counts its lines", async () => {
    expect(await createReader(await createTenant(STREAMS)).preview()).toEqual({
      server: "Loki 3.7.2",
      query: '{namespace=~".+"}',
      volume: { lineCount: 100, bytes: listLines(RECORDS).join("").length, isFromIndex: false },
      warnings: [],
    });
  });

  test("requires a query if shippers name the namespace label differently", async () => {
    const streams = [...STREAMS, ...toLokiStreams(RECORDS, () => ({ k8s_namespace_name: "billing" }))];
    await expect(createReader(await createTenant(streams)).preview()).rejects.toMatchObject({
      code: "invalid-argument",
    });
  });

  test("uses only the index for a large volume", async () => {
    const stats = { entries: 9e6, bytes: 2e9 };
    const request = await createTenant(
      STREAMS,
      ({ url }, response) => url!.includes("/index/stats") && respond(response, 200, JSON.stringify(stats)),
    );
    const preview = await createReader(request).preview();
    expect([preview.volume, isLargeRead(preview)]).toEqual([
      { lineCount: 9e6, bytes: 2e9, isFromIndex: true },
      true,
    ]);
  });

  test.each([
    ["no tenant", { tenant: undefined }, "unauthorized", "requires a tenant"],
    ["an empty tenant", { tenant: "empty" }, "no-records", "no logs"],
    ["invalid LogQL", { query: '{pod="a"} |= x' }, "request-failed", "invalid at line 1, column"],
    ["no matching line", { query: '{pod="none"}' }, "no-records", "matches no lines"],
    [
      "another product",
      { product: "opensearch", tenant: undefined, index: "logs" },
      expect.any(String),
      "status 40",
    ],
  ])("explains %s", async (_name, fields, code, text) => {
    await expect(analyzeStore({ ...(await createTenant(STREAMS)), ...fields })).rejects.toMatchObject({
      code,
      message: expect.stringContaining(text),
    });
  });
});

describe("the query of a pattern finds exactly its lines", () => {
  test("with labels", async () => {
    const queries = await expectExactPatternQueries(await createTenant(toLokiStreams(SHOP_RECORDS)));
    expect(queries).toContain(
      '{namespace=~".+", namespace="shop", pod=~"worker-.*", container="worker"}\n  |= "was acknowledged by the broker"',
    );
  });

  test("with structured metadata and a pipeline", async () => {
    const streams = toLokiStreams(
      SHOP_RECORDS,
      ({ namespace, container }) => ({ k8s_namespace_name: namespace, k8s_container_name: container }),
      ({ line, pod }) => [line, { k8s_pod_name: pod }],
    );
    await expectExactPatternQueries({
      ...(await createTenant(streams)),
      query: '{k8s_namespace_name="shop"} != "7ms"',
    });
  });

  test("in LokiStack, whose lines are ViaQ documents", async () => {
    const streams = toLokiStreams(
      SHOP_RECORDS,
      ({ namespace, pod, container }) => ({
        log_type: "application",
        kubernetes_namespace_name: namespace,
        kubernetes_pod_name: pod,
        kubernetes_container_name: container,
      }),
      (record) => [JSON.stringify(toViaqDocument(record))],
    );
    await loki.push("application", streams);
    const { url } = await createTenant(STREAMS);
    expect(await expectExactPatternQueries({ product: "lokistack", url })).toHaveLength(9);
  });
});
