import { buffer } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { type Interceptor, respond, startGateway } from "../../../test/log-stores/gateway";
import {
  HAS_OPENSEARCH,
  OPENSEARCH_START_TIMEOUT_MS,
  type OpenSearchServer,
  startOpenSearch,
} from "../../../test/log-stores/opensearch";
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
  toFluentBitDocument,
  toViaqDocument,
} from "../../../test/log-stores/records";
import { runAnalysis } from "../../analysis/analyze";
import { analyzeQuery } from "../../analysis/analyze-query";
import { groupBy } from "../../core/arrays";
import { packTar } from "../../demo/gather-builder";

/** 3000 lines share the first timestamp, and each later one has 7. */
const RECORDS = createRecords(4000, (index) => ({
  time: START + (index < 3000 ? 0 : Math.floor(index / 7)),
}));
const LINES = RECORDS.map(({ line }) => line).sort();
const KEYWORD = { type: "keyword" };

describe.skipIf(!HAS_OPENSEARCH)("OpenSearch", () => {
  let server: OpenSearchServer;
  beforeAll(async () => {
    server = await startOpenSearch();
    await server.createIndex("requests", RECORDS.map(toFluentBitDocument));
    await server.createIndex("shop", SHOP_RECORDS.map(toFluentBitDocument));
  }, OPENSEARCH_START_TIMEOUT_MS);
  afterAll(() => server?.stop());

  async function createRequest(index: string, intercept?: Interceptor) {
    const gateway = await startGateway(server.url, intercept);
    onTestFinished(() => gateway.close());
    return { product: "opensearch", url: gateway.url, index, pageSize: 900 };
  }

  /** Applies `intercept` to the continuations of a scroll whose numbers are in `numbers`. */
  function interceptScroll(numbers: number[], intercept: Interceptor): Interceptor {
    let count = 0;
    return (request, ...rest) =>
      request.method === "POST" &&
      request.url === "/_search/scroll" &&
      numbers.includes(++count) &&
      intercept(request, ...rest);
  }

  async function expectAllLines(request: object) {
    const { lines, problems } = await readLines(request);
    expect(problems).toEqual([]);
    expect(lines.sort()).toEqual(LINES);
    expect(await server.countOpenScrolls()).toBe(0);
  }

  const dropResponse: Interceptor = async (_, response, forward) => {
    await buffer(await forward());
    return respond(response, 504);
  };

  test.each<[string, Interceptor]>([
    ["no failure", () => false],
    ["429", interceptScroll([1, 3], (_, response) => respond(response, 429))],
    ["responses that are lost after the scroll has advanced", interceptScroll([2, 6], dropResponse)],
    [
      "an expired scroll",
      interceptScroll([3], async () => !(await server.call("DELETE", "/_search/scroll/_all"))),
    ],
    ["no permission for the server's version", ({ url }, response) => url === "/" && respond(response, 403)],
  ])("reads each line once after %s", async (_name, intercept) => {
    await expectAllLines(await createRequest("requests", intercept));
  });

  test("reads indices with milliseconds and with nanoseconds together, and resumes in them", async () => {
    const documents = RECORDS.map(toFluentBitDocument);
    const addNanoseconds = (document: (typeof documents)[0]) => ({
      ...document,
      "@timestamp": document["@timestamp"].replace("Z", "999999Z"),
    });
    await server.createIndex(
      "mixed-ms",
      documents.filter((_, index) => index % 2 === 0),
    );
    await server.createIndex(
      "mixed-ns",
      documents.filter((_, index) => index % 2 === 1).map(addNanoseconds),
      {
        mappings: { properties: { "@timestamp": { type: "date_nanos" } } },
      },
    );
    await expectAllLines(await createRequest("mixed-*", interceptScroll([2, 6], dropResponse)));
  });

  test("reduces the page size to max_result_window", async () => {
    await server.createIndex("small", RECORDS.map(toFluentBitDocument), {
      settings: { max_result_window: 500 },
    });
    await expectAllLines(await createRequest("small"));
  });

  test("the start of the range is inclusive, and its end exclusive", async () => {
    const times = [START - 1, START, END - 1, END];
    await server.createIndex(
      "bounds",
      createRecords(4, (index) => ({ time: times[index] })).map(toFluentBitDocument),
    );
    expect((await readLines(await createRequest("bounds"))).lines).toEqual([
      "handled request 1",
      "handled request 2",
    ]);
  });

  test("gives the patterns and findings of the same lines in pod logs", async () => {
    const getPath = ({ namespace, pod, container }: LogRecord) =>
      `namespaces/${namespace}/pods/${pod}/${container}/${container}/logs/current.log`;
    const files = groupBy(SHOP_RECORDS, getPath).map((records): [string, string] => [
      getPath(records[0]),
      records.map(({ time, line }) => `${new Date(time).toISOString()} ${line}\n`).join(""),
    ]);
    const reports = [
      await analyzeStore(await createRequest("shop")),
      (await runAnalysis([{ name: "logs", open: () => packTar(files) }])).report,
    ];
    const [actual, expected] = reports.map(({ patterns, findings }) => [
      patterns.map(({ id, count }) => `${id} ${count}`).sort(),
      findings.map(({ title }) => title),
    ]);
    expect(actual).toEqual(expected);
  });

  test("an unassigned shard makes the analysis incomplete, and no pattern ends", async () => {
    await server.call("PUT", "/shop-lost?wait_for_active_shards=0", {
      settings: { number_of_shards: 1, "routing.allocation.require._name": "none" },
    });
    onTestFinished(() => server.call("DELETE", "/shop-lost"));
    const request = await createRequest("shop,shop-lost");
    expect((await createReader(request).preview()).warnings).toEqual([
      expect.stringContaining("1 of 3 shards"),
    ]);
    const { complete, totals, patterns } = await analyzeStore(request);
    expect([complete, totals.podLines]).toEqual([false, SHOP_RECORDS.length]);
    expect(patterns.filter(({ active }) => !active)).toEqual([]);
  });

  test.each([
    ["a timeout", { timed_out: true }, "timed out"],
    ["a skipped cluster", { _clusters: { total: 2, successful: 1 } }, "1 of 2 clusters"],
    ["an early end", {}, "3,100 more documents"],
  ])("%s makes the analysis incomplete", async (_name, fields, text) => {
    const body = JSON.stringify({
      timed_out: false,
      _shards: { total: 2, successful: 2 },
      hits: { total: 4000, hits: [] },
      ...fields,
    });
    const request = await createRequest(
      "requests",
      interceptScroll([1], (_, response) => respond(response, 200, body)),
    );
    expect((await readLines(request)).problems).toEqual([expect.stringContaining(text)]);
    expect(await server.countOpenScrolls()).toBe(0);
  });

  test("a scroll that never advances ends the read", async () => {
    const request = await createRequest(
      "requests",
      ({ url, method }, response) => url === "/_search/scroll" && method === "POST" && respond(response, 404),
    );
    expect((await readLines(request)).problems).toEqual([expect.stringContaining("at the same position")]);
  });

  test("a cancellation keeps the lines so far, and clears the scroll", async () => {
    const controller = new AbortController();
    const reader = createReader(await createRequest("requests"), controller.signal);
    const { report } = await analyzeQuery(reader, { onProgress: () => controller.abort() });
    expect([report.complete, report.totals.podLines, await server.countOpenScrolls()]).toEqual([
      false,
      900,
      0,
    ]);
  });

  test("the connection test counts the lines of the query", async () => {
    const preview = await createReader({ ...(await createRequest("shop")), query: "log:lease" }).preview();
    expect(preview).toMatchObject({
      server: expect.stringMatching(/^OpenSearch \d/),
      volume: { lineCount: 600 },
    });
  });

  test.each([
    ["a missing index", { index: "none" }, "not-found", "no such index"],
    ["a pattern without an index", { index: "none-*" }, "not-found", "No index matches"],
    ["an invalid query", { query: "log:(" }, "request-failed", "Failed to parse query"],
    [
      "a missing time field",
      { fields: "time=created" },
      "invalid-argument",
      "Its date fields are: @timestamp",
    ],
  ])("the connection test explains %s", async (_name, fields, code, text) => {
    await expect(
      createReader({ ...(await createRequest("shop")), ...fields }).preview(),
    ).rejects.toMatchObject({ code, message: expect.stringContaining(text) });
  });

  const mergeJson = (record: LogRecord) => {
    const { log, ...document } = toFluentBitDocument(record);
    return { ...document, ...(log.startsWith("{") ? JSON.parse(log) : { log }) };
  };
  const keywordNames = {
    properties: { namespace_name: KEYWORD, pod_name: KEYWORD, container_name: KEYWORD },
  };
  test.each<[string, (record: LogRecord) => object, object, string?]>([
    ["a dynamic mapping", toFluentBitDocument, {}],
    ["merged JSON lines", mergeJson, {}],
    ["keyword names", toViaqDocument, { kubernetes: keywordNames }],
    ["keyword text", toFluentBitDocument, { kubernetes: keywordNames, log: KEYWORD }],
    [
      "custom fields",
      ({ time, line, namespace, pod, container }) => ({
        at: new Date(time),
        "raw line": line,
        k8s: { namespace, pod, container },
      }),
      {},
      "time=at,text=raw line,namespace=k8s.namespace,pod=k8s.pod,container=k8s.container",
    ],
  ])(
    "the query of a pattern finds exactly its lines, with %s",
    async (name, toDocument, properties, fields) => {
      const index = name.toLowerCase().replaceAll(" ", "-");
      await server.createIndex(index, SHOP_RECORDS.map(toDocument), { mappings: { properties } });
      expect(await expectExactPatternQueries({ ...(await createRequest(index)), fields })).toHaveLength(9);
    },
  );
});
