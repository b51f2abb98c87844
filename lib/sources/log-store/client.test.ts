import { describe, expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { GATEWAY_CA, type Interceptor, respond, startGateway } from "../../../test/log-stores/gateway";
import { RANGE } from "../../../test/log-stores/records";
import { LogStoreClient } from "./client";
import { parseLokiError } from "./loki-errors";
import { parseOpenSearchError } from "./opensearch-api";
import { LogStoreRequest, RemoteLogStoreRequest } from "./request";

const SECRET = "swordfish";
const BEARER = { type: "bearer", token: SECRET };

async function startServer(intercept: Interceptor) {
  const server = await startGateway("", intercept);
  onTestFinished(() => server.close());
  return server;
}

function fetchJson(url: string, fields: object = {}, parseError = parseLokiError) {
  const request = LogStoreRequest.parse({
    product: "loki",
    url,
    ca: GATEWAY_CA,
    credentials: BEARER,
    ...RANGE,
    ...fields,
  });
  const client = new LogStoreClient(request, new AbortController().signal, parseError);
  return client.fetchJson({ path: "/api", schema: z.object({ ok: z.boolean() }) });
}

const respondOk: Interceptor = (_, response) => respond(response, 200, '{"ok":true}');

test.each([
  [BEARER, "Bearer swordfish"],
  [{ type: "basic", username: "åsa", password: "a:b c" }, "Basic w6VzYTphOmIgYw=="],
  [{ type: "api-key", apiKey: "aWQ6a2V5" }, "ApiKey aWQ6a2V5"],
  [{ type: "api-key", apiKey: "id:key" }, "ApiKey aWQ6a2V5"],
  [undefined, undefined],
])("sends the credentials %j", async (credentials, expected) => {
  const { url, requests } = await startServer(respondOk);
  await fetchJson(`${url}/prefix/`, { credentials });
  expect(requests.map(({ url, headers }) => [url, headers.authorization])).toEqual([
    ["/prefix/api", expected],
  ]);
});

test("verifies the certificate unless insecure is set", async () => {
  const { url, requests } = await startServer(respondOk);
  await expect(fetchJson(url, { ca: "" })).rejects.toMatchObject({ code: "tls-failed" });
  expect(requests).toEqual([]);
  expect(await fetchJson(url, { ca: "", insecure: true })).toEqual({ ok: true });
});

describe("a redirect", () => {
  test("is followed within the origin", async () => {
    const { url } = await startServer((request, response, forward) =>
      request.url === "/api"
        ? respond(response, 307, "", { Location: "/moved" })
        : respondOk(request, response, forward),
    );
    expect(await fetchJson(url)).toEqual({ ok: true });
  });

  test("is not followed to another origin", async () => {
    const target = await startServer(respondOk);
    const { url } = await startServer((_, response) => respond(response, 302, "", { Location: target.url }));
    await expect(fetchJson(url)).rejects.toMatchObject({ code: "request-failed" });
    expect(target.requests).toEqual([]);
  });

  test("loop ends", async () => {
    const { url } = await startServer((_, response) => respond(response, 302, "", { Location: "/api" }));
    await expect(fetchJson(url)).rejects.toMatchObject({ values: { status: 302 } });
  });
});

test.each([
  [429, 3],
  [503, 3],
  [400, 1],
  [401, 1],
])("status %i is requested %i times by a connection test", async (status, requestCount) => {
  const { url, requests } = await startServer((_, response) => respond(response, status));
  await expect(fetchJson(url)).rejects.toMatchObject({ values: { status } });
  expect(requests).toHaveLength(requestCount);
});

describe.each([parseLokiError, parseOpenSearchError])("an error does not quote", (parseError) => {
  const cause = { type: "security_exception", reason: `rejected ${SECRET}` };
  test.each([
    ["a page", 200, `<html>${SECRET}</html>`],
    ["other JSON", 200, `{"ok":"${SECRET}"}`],
    ["an unknown error", 500, `{"error":"${SECRET}"}`],
    ["text after a known error", 400, `parse error : ${SECRET}`],
    [
      "the credentials in an error of the API",
      403,
      JSON.stringify({ status: 403, error: { ...cause, root_cause: [cause] } }),
    ],
  ])("%s", async (_name, status, body) => {
    const { url } = await startServer((_, response) => respond(response, status, body));
    const error = await fetchJson(url, {}, parseError).catch((cause) => cause);
    expect(error.message).toContain(url);
    expect(JSON.stringify([error.message, error])).not.toContain(SECRET);
  });
});

test.each([
  ["no TLS", { url: "http://logs.example.test" }, "url"],
  ["another scheme", { url: "file:///logs" }, "url"],
  ["credentials in the URL", { url: "https://user:pass@logs.example.test" }, "url"],
  ["a query in the URL", { url: "https://logs.example.test/?" }, "url"],
  ["a file name as the CA", { ca: "/etc/ca.pem" }, "ca"],
  ["a line feed in the tenant", { tenant: "a\nb" }, "tenant"],
  ["a path as LokiStack's tenant", { product: "lokistack", tenant: ".." }, "tenant"],
  ["a path as the index", { product: "opensearch", index: "logs/_close" }, "index"],
  ["a parent directory as the index", { product: "opensearch", index: ".." }, "index"],
  ["an API as the index", { product: "opensearch", index: "_template" }, "index"],
  ["no index", { product: "opensearch" }, "index"],
  ["a metric query", { query: 'rate({pod="a"}[1m])' }, "query"],
  ["an empty time range", { to: RANGE.from }, "to"],
  ["an unknown field", { fields: "colour=red" }, "fields"],
])("a request over HTTP is invalid with %s", (_name, fields, path) => {
  const { error } = RemoteLogStoreRequest.safeParse({
    product: "loki",
    url: "https://logs.example.test",
    ...RANGE,
    ...fields,
  });
  expect(error?.issues[0]!.path).toEqual([path]);
});
