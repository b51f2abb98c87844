import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { createTempDirectory } from "../../test/archives";
import { GATEWAY_CA, type Interceptor, respond, startGateway } from "../../test/log-stores/gateway";
import { startLoki } from "../../test/log-stores/loki";
import { RANGE, SHOP_RECORDS, toLokiStreams } from "../../test/log-stores/records";

const TOKEN = "swordfish";
const loki = await startLoki();
await loki.push("payroll", toLokiStreams(SHOP_RECORDS));
afterAll(() => loki.close());

function writeTempFile(content: string) {
  const path = join(createTempDirectory(), "file");
  writeFileSync(path, content);
  return path;
}

async function runQuery(args: string[], env: object = {}, onRequest = (_url: string, _pid: number) => false) {
  const intercept: Interceptor = ({ headers, url }, response) =>
    headers.authorization === `Bearer ${TOKEN}` ? onRequest(url!, pid) : respond(response, 401);
  const gateway = await startGateway(loki.url, intercept);
  onTestFinished(() => gateway.close());
  const command = [
    "dist/kubehush.js",
    "query",
    "loki",
    gateway.url,
    "--tenant",
    "payroll",
    "--ca-file",
    writeTempFile(GATEWAY_CA),
    "--from",
    RANGE.from,
    "--to",
    RANGE.to,
    ...args,
  ];
  let pid: number;
  return new Promise<{ status: unknown; stdout: string; stderr: string }>((resolve) => {
    pid = execFile(process.execPath, command, { env: { ...process.env, ...env } }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    ).pid!;
  });
}

test("prints the volume and then the report, without the token", async () => {
  const { status, stdout, stderr } = await runQuery([
    "--token-file",
    writeTempFile(`${TOKEN}\n`),
    "-f",
    "json",
  ]);
  expect(stderr).toContain(`Expected volume: ${SHOP_RECORDS.length} lines`);
  expect([status, JSON.parse(stdout)]).toMatchObject([
    0,
    { complete: true, totals: { podLines: SHOP_RECORDS.length }, querySource: { start: RANGE.from } },
  ]);
  expect(stdout + stderr).not.toContain(TOKEN);
});

test("--anonymise omits the tenant, the host and the query", async () => {
  const { status, stdout } = await runQuery(
    ["--query", '{pod!="ledger", container="api"}', "--anonymise", "-f", "json"],
    { KUBEHUSH_QUERY_TOKEN: TOKEN },
  );
  expect([status, stdout]).toEqual([0, expect.not.stringMatching(/payroll|ledger|127\.0\.0\.1/)]);
});

test("--dry-run reads no page", async () => {
  const urls: string[] = [];
  const { status, stdout } = await runQuery(
    ["--dry-run"],
    { KUBEHUSH_QUERY_TOKEN: TOKEN },
    (url) => !urls.push(url),
  );
  expect([status, stdout]).toEqual([0, expect.stringContaining("Expected volume")]);
  expect(urls.filter((url) => url.includes("limit=5000"))).toEqual([]);
});

test("Ctrl-C prints an incomplete report of the lines so far", async () => {
  let pageCount = 0;
  const { status, stdout } = await runQuery(
    ["--page-size", "100", "-f", "json"],
    { KUBEHUSH_QUERY_TOKEN: TOKEN },
    (url, pid) => url.includes("limit=100") && ++pageCount === 2 && process.kill(pid, "SIGINT"),
  );
  expect([status, JSON.parse(stdout)]).toMatchObject([
    3,
    { complete: false, problems: [{ reason: expect.stringContaining("cancelled") }] },
  ]);
});

test.each([
  ["no credentials", [], {}, "status 401"],
  ["a token as the file name", ["--token-file", TOKEN], {}, "--token-file"],
  ["a user without a password", ["--username", "reader"], {}, "--password-file"],
  ["two credentials", [], { KUBEHUSH_QUERY_TOKEN: TOKEN, KUBEHUSH_QUERY_API_KEY: TOKEN }, "only one"],
  ["an index for Loki", ["--index", "logs"], {}, "--index: applies only"],
  ["an invalid time", ["--to", "yesterday"], {}, "--to: expected a time"],
])("exits with 2 for %s", async (_name, args, env, text) => {
  const { status, stderr } = await runQuery(args, env);
  expect([status, stderr]).toEqual([2, expect.stringContaining(text)]);
  expect(stderr).not.toContain(TOKEN);
});
