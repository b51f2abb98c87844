import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { deleteAnalysis } from "../../db/analyses";
import { setFindingTriage } from "../../db/finding-triage";
import { openStore } from "../../db/open-store";
import { addRoutineMarks } from "../../db/routine-marks";
import { saveAnalysis, updateAnalysis } from "../../db/save-analysis";
import { createTempDirectory, createTempFile } from "../../test/archives";
import { DEMO_AFTER_FIX, DEMO_BEFORE_FIX } from "../../test/fixed-demo";
import { analyzeFiles, buildGatherFiles } from "../../test/gathers";
import { formatKlogLine } from "../../test/mining";
import { emitLogs } from "../../test/scenarios";
import { STRAY_NAMESPACE_LOOP, locateInFiles } from "../../test/source-trees";
import { openTestStore } from "../../test/stores";

const CLI = resolve("dist/kubehush.js");
const LOG = "I0304 11:00:00.000000       1 cache.go:7] flushed the cache\n".repeat(3);
const [BEFORE, AFTER] = [await analyzeFiles(DEMO_BEFORE_FIX), await analyzeFiles(DEMO_AFTER_FIX)];
const LOOP = BEFORE.report.findings.find(({ rule }) => rule === "noop-update-loop")!;

async function connectClient(dataDirectory: string, ...paths: string[]) {
  const client = new Client({ name: "test", version: "1" });
  const args = [CLI, "mcp", ...paths, "--data-dir", dataDirectory];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, stderr: "ignore" }));
  // The client validates each result against the output schema of a listed tool.
  const { tools } = await client.listTools();
  return {
    tools,
    close: () => client.close(),
    async callTool(name: string, values = {}) {
      const result = await client.callTool({ name, arguments: values });
      const [{ text }] = result.content as [{ type: "text"; text: string }];
      expect(result.isError, text).toBeUndefined();
      expect(JSON.parse(text)).toEqual(result.structuredContent);
      expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThan(
        "maxBytes" in values ? Number(values.maxBytes) : 40_000,
      );
      return JSON.parse(text);
    },
    async getToolError(name: string, values = {}) {
      const { isError, content } = await client.callTool({ name, arguments: values });
      expect(isError).toBe(true);
      return (content[0] as { text: string }).text;
    },
  };
}

async function connectTestClient(dataDirectory: string, ...paths: string[]) {
  const client = await connectClient(dataDirectory, ...paths);
  onTestFinished(client.close);
  return client;
}

function createNamedPipe() {
  const path = join(createTempDirectory(), "pipe.log");
  execFileSync("mkfifo", [path]);
  return path;
}

const getIds = (rows: { id: string }[]) => rows.map(({ id }) => id);
const omitUntrusted = (result: unknown) =>
  JSON.stringify(result, (key, value) => (key === "untrusted" ? undefined : value));

describe("with two stored analyses", () => {
  const dataDirectory = mkdtempSync(join(tmpdir(), "kubehush-mcp-"));
  let client: Awaited<ReturnType<typeof connectClient>>;
  beforeAll(async () => {
    const store = await openStore(dataDirectory);
    await saveAnalysis(store, AFTER, "fixed");
    await saveAnalysis(store, BEFORE, "noisy");
    await store.destroy();
    client = await connectClient(dataDirectory);
  }, 60_000);
  afterAll(async () => {
    await client.close();
    rmSync(dataDirectory, { recursive: true });
  });

  test("seven read-only tools have schemas that mark untrusted data", () => {
    expect(client.tools.map(({ name }) => name).join(" ")).toBe(
      "list_analyses list_findings get_finding search_patterns get_pattern compare_analyses explain_message",
    );
    for (const { annotations, inputSchema, outputSchema } of client.tools) {
      expect(annotations).toMatchObject({ readOnlyHint: true, openWorldHint: false });
      expect(inputSchema.properties).toHaveProperty("offset");
      expect(JSON.stringify(outputSchema)).toContain("Untrusted data");
    }
  });

  test("list_findings defaults to the latest analysis, and get_finding returns the cause and the fix", async () => {
    expect(getIds((await client.callTool("list_analyses")).rows)).toEqual(["noisy", "fixed"]);
    const { analysis, rows } = await client.callTool("list_findings");
    expect(analysis.id).toBe("noisy");
    expect(getIds(rows)).toContain(LOOP.id);
    const result = await client.callTool("get_finding", { findingId: LOOP.id, limit: 20 });
    expect(result.finding.untrusted).toMatchObject({ title: LOOP.title, cause: LOOP.cause, fix: LOOP.fix });
    expect(getIds(result.rows).sort()).toEqual(LOOP.patternIds.toSorted());
  });

  test("the pages of search_patterns hold each pattern once, in order", async () => {
    const ids = [];
    for (let offset = 0; offset !== null;) {
      const page = await client.callTool("search_patterns", { offset, limit: 200, maxBytes: 20_000 });
      ids.push(...getIds(page.rows));
      offset = page.nextOffset;
    }
    expect(ids).toEqual(getIds(BEFORE.report.patterns));
    expect(await client.callTool("search_patterns", { offset: ids.length })).toMatchObject({
      rows: [],
      nextOffset: null,
    });
  });

  test("get_pattern returns the call site and the samples of a search result", async () => {
    const { rows } = await client.callTool("search_patterns", { search: '"renewed lease"', kind: ["log"] });
    const { pattern, finding } = await client.callTool("get_pattern", { patternId: rows[0].id });
    expect(pattern.untrusted.callSite).toMatch(/^leaderelection\.go:\d+$/);
    expect(pattern.untrusted.samples[0].text).toContain("renewed lease");
    expect(finding.verdict).toBe("quiet");
  });

  test("compare_analyses reports the fix, in each section", async () => {
    const values = { beforeId: "noisy", afterId: "fixed" };
    const readRows = async (section: string) =>
      (await client.callTool("compare_analyses", { ...values, section })).rows;
    expect(await readRows("findings")).toContainEqual(
      expect.objectContaining({ change: "fixed", finding: expect.objectContaining({ id: LOOP.id }) }),
    );
    expect(await readRows("patterns")).toContainEqual(expect.objectContaining({ change: "gone" }));
    expect((await readRows("callSites"))[0].untrusted.beforeCallSite).toMatch(/\.go:\d+$/);
    expect(await readRows("notCollected")).toContainEqual(expect.objectContaining({ missingFrom: "after" }));
    const { before, after } = await client.callTool("compare_analyses", { at: "2025-03-04T11:50:00Z" });
    expect([before.id, after.id, after.timeRange.start]).toEqual([
      "noisy",
      "noisy",
      "2025-03-04T11:50:00.000Z",
    ]);
  });

  test.each([
    [
      "a catalog message",
      "dial tcp 192.0.2.7:5432: connect: connection refused",
      expect.objectContaining({ text: expect.any(String) }),
    ],
    ["an unknown message", "the ledger has been rotated", null],
  ])("explain_message handles %s", async (_name, text, explanation) => {
    expect((await client.callTool("explain_message", { text })).rows).toMatchObject([{ explanation }]);
  });

  test.each([
    ["list_findings", { analysisId: "absent" }, 'analysisId "absent" was not found'],
    ["list_findings", { limit: 0 }, "Invalid limit 0"],
    ["list_findings", { namespaces: ["shop"] }, 'Unknown parameter namespaces ["shop"]'],
    ["get_finding", {}, "Invalid findingId (missing)"],
    ["get_finding", { findingId: "absent" }, 'findingId "absent" was not found'],
    ["get_pattern", { patternId: "absent" }, 'patternId "absent" was not found'],
    ["search_patterns", { finding: "absent" }, 'finding "absent" was not found'],
    ["search_patterns", { from: "yesterday" }, 'Invalid from "yesterday"'],
    [
      "search_patterns",
      { from: "2025-03-04T12:00:00Z", to: "2025-03-04T11:00:00Z" },
      'Invalid to "2025-03-04T11:00:00Z"',
    ],
    ["compare_analyses", {}, "expected beforeId"],
    ["compare_analyses", { beforeId: "absent" }, 'beforeId "absent" was not found'],
    ["explain_message", { text: "\n" }, String.raw`Invalid text "\n"`],
  ])("%s rejects %j", async (name, values, expected) => {
    expect(await client.getToolError(name, values)).toContain(expected);
  });
});

test("each call sees the triage, updates and deletions of another process", async () => {
  const dataDirectory = createTempDirectory();
  const [client, store] = [await connectTestClient(dataDirectory), await openTestStore(dataDirectory)];
  expect(await client.getToolError("list_findings")).toContain("no analyses");
  const id = await saveAnalysis(store, BEFORE);
  await setFindingTriage(store, BEFORE.report, LOOP, { state: "muted", note: "fixed upstream" });
  expect(getIds((await client.callTool("list_findings")).rows)).not.toContain(LOOP.id);
  expect((await client.callTool("list_findings", { group: "muted" })).rows).toMatchObject([
    { id: LOOP.id, triage: "muted" },
  ]);
  expect(await client.callTool("search_patterns", { finding: LOOP.id })).toMatchObject({
    total: 0,
    mutedCount: LOOP.patternIds.length,
  });
  const { finding } = await client.callTool("get_finding", { findingId: LOOP.id });
  expect(finding.untrusted.decisions).toEqual([{ state: "muted", note: "fixed upstream" }]);

  const countCompared = async () =>
    (await client.callTool("compare_analyses", { beforeId: id })).unchangedPatternCount;
  expect(await countCompared()).toBeGreaterThan(1);
  const update = await analyzeFiles([["app.log", LOG]]);
  await updateAnalysis(store, id, update, { settled: new Map() });
  expect(await countCompared()).toBe(1);
  await addRoutineMarks(store, update.report.patterns);
  await store.transaction().execute(async (transaction) => {
    await transaction.updateTable("analyses").set({ name: "uncommitted" }).execute();
    expect((await client.callTool("search_patterns")).rows).toMatchObject([
      { count: 3, finding: { verdict: "quiet" } },
    ]);
  });
  await deleteAnalysis(store, id);
  expect(await client.getToolError("list_findings", { analysisId: id })).toContain("was not found");
});

test("an analysis made with --source returns its statements and manifest lines", async () => {
  const dataDirectory = createTempDirectory();
  const analysis = await analyzeFiles(
    buildGatherFiles(STRAY_NAMESPACE_LOOP, emitLogs(2, formatKlogLine("synced cart 7", "sync.go:40"))),
  );
  const report = locateInFiles(analysis.report, {
    "pkg/sync.go": 'klog.V(2).Infof("synced cart %d", cartId)',
    "role.yaml": "kind: ClusterRole\nmetadata:\n  name: cart-reader\n  namespace: shop\n",
  });
  await saveAnalysis(await openTestStore(dataDirectory), { ...analysis, report });
  const client = await connectTestClient(dataDirectory);
  const { rows } = await client.callTool("search_patterns", { search: "sync.go" });
  const { pattern } = await client.callTool("get_pattern", { patternId: rows[0].id });
  for (const { untrusted } of [rows[0], pattern])
    expect(untrusted.sourceLocation).toMatchObject({ path: "pkg/sync.go", line: 1, gate: "V(2)" });
  const findingId = report.findings.find(({ rule }) => rule === "noop-update-loop")!.id;
  const { finding } = await client.callTool("get_finding", { findingId });
  expect(finding.untrusted.manifestLocations).toMatchObject([{ path: "role.yaml", line: 4 }]);
});

test("log text is redacted, bounded, and only in untrusted fields", async () => {
  const fields = Array.from({ length: 300 }, (_, index) => `ключ${index}="значение ${index}"`).join(" ");
  const text = Array.from({ length: 400 }, (_, index) => {
    const time = new Date(Date.UTC(2025, 2, 4, 11, 0, index)).toISOString();
    return `${time} E0304 11:00:00.000000 1 job${index % 40}.go:1] sentinel failed password=Zq8vT3xk29Lm ${fields}\n`;
  }).join("");
  const client = await connectTestClient(createTempDirectory(), createTempFile("jobs.log", text));
  const patterns = await client.callTool("search_patterns", { limit: 200 });
  const findings = await client.callTool("list_findings", { group: "all" });
  const results = [
    patterns,
    findings,
    await client.callTool("get_pattern", { patternId: patterns.rows[0].id }),
    await client.callTool("get_finding", { findingId: findings.rows[0].id }),
    await client.callTool("explain_message", { text: text.slice(0, text.indexOf("\n")) }),
  ];
  for (const result of results) {
    expect(JSON.stringify(result)).toContain("sentinel");
    expect(JSON.stringify(result)).not.toContain("Zq8vT3xk29Lm");
    expect(omitUntrusted(result)).not.toMatch(/sentinel|ключ|jobs\.log/);
  }
  expect(patterns.truncatedFields).toEqual(["rows[].untrusted.template"]);
  expect(patterns.nextOffset).toBe(patterns.rows.length);
});

test("a path is imported again only if it changed, and the last path is the default", async () => {
  const [dataDirectory, file, directory] = [
    createTempDirectory(),
    createTempFile("a.log", LOG),
    createTempDirectory(),
  ];
  await writeFile(join(directory, "b.log"), LOG);
  const importPaths = async (...paths: string[]) => {
    const client = await connectTestClient(dataDirectory, ...paths);
    const { rows } = await client.callTool("search_patterns");
    return { recordCount: rows[0].count, analysisCount: (await client.callTool("list_analyses")).total };
  };
  expect(await importPaths(file, directory)).toEqual({ recordCount: 3, analysisCount: 2 });
  appendFileSync(join(directory, "b.log"), LOG);
  expect(await importPaths(directory)).toEqual({ recordCount: 6, analysisCount: 3 });
  expect(await importPaths(directory, file)).toEqual({ recordCount: 3, analysisCount: 3 });
});

test("a pending import delays neither the handshake nor list_analyses", async () => {
  const pipe = createNamedPipe();
  const client = await connectTestClient(createTempDirectory(), pipe);
  const pendingCall = client.callTool("search_patterns");
  expect(await client.callTool("list_analyses")).toMatchObject({ imports: [{ state: "pending" }], rows: [] });
  await writeFile(pipe, LOG);
  expect((await pendingCall).rows).toMatchObject([{ count: 3 }]);
});

test("a failed import is an error, even if the store has an older analysis", async () => {
  const dataDirectory = createTempDirectory();
  await saveAnalysis(await openTestStore(dataDirectory), BEFORE);
  const client = await connectTestClient(dataDirectory, createTempFile("empty.log", ""));
  expect(await client.getToolError("list_findings")).toContain("empty.log failed");
  expect((await client.callTool("list_analyses")).imports).toMatchObject([
    { state: "failed", untrusted: { error: "empty.log is empty." } },
  ]);
});

test("standard output has only JSON-RPC, and the end of standard input stops the server and its import", async () => {
  const server = spawn(process.execPath, [
    CLI,
    "mcp",
    createNamedPipe(),
    "--data-dir",
    createTempDirectory(),
  ]);
  onTestFinished(() => void server.kill());
  const lines: string[] = [];
  const output = createInterface(server.stdout).on("line", (line) => lines.push(line));
  server.stderr.resume();
  const params = {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "test", version: "1" },
  };
  server.stdin.write(
    `not JSON\n${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`,
  );
  await once(output, "line");
  server.stdin.end();
  // The import process inherits standard error, so "close" also proves that it exited.
  expect(await once(server, "close")).toEqual([0, null]);
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([{ jsonrpc: "2.0", id: 1, result: {} }]);
});

test.each([
  ["-", "standard input carries the MCP requests"],
  ["absent.tar.gz", "absent.tar.gz does not exist"],
])("the path %s is rejected before the store is created", (path, expected) => {
  const dataDirectory = join(createTempDirectory(), "data");
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [CLI, "mcp", path, "--data-dir", dataDirectory],
    { encoding: "utf8" },
  );
  expect([status, stdout, existsSync(dataDirectory)]).toEqual([2, "", false]);
  expect(stderr).toContain(expected);
});
