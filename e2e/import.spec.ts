import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { request as httpRequest } from "node:http";
import { dirname, join } from "node:path";
import { type APIRequestContext, type Page, expect } from "@playwright/test";
import { PLAIN, STAMPED, WIDE_TABLE } from "../test/samples";
import { DEMO, createArchive, openPage, test } from "./fixtures";

/** Waits for the redirect to an analysis, and returns its report. */
async function getDisplayedReport(page: Page) {
  await page.waitForURL(/\/analyses\/\w+$/);
  return (await page.request.get(`/api${new URL(page.url()).pathname}/report`)).json();
}

async function listAnalysisNames(request: APIRequestContext) {
  return (await (await request.get("/api/analyses")).json()).map(({ name }: { name: string }) => name).sort();
}

function writeDemo(directory: string) {
  for (const [path, content] of DEMO) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), content);
  }
  return join(directory, "must-gather.local");
}

test("paste a log without timestamps, and open its pattern", async ({ page }) => {
  await openPage(page, "/");
  await page.getByRole("button", { name: "Paste text" }).click();
  await page.getByRole("textbox", { name: "Text" }).fill("キャッシュ miss for key 7\n".repeat(40));
  await page.getByRole("button", { name: "Analyse" }).click();
  const report = await getDisplayedReport(page);
  expect(report).toMatchObject({
    name: "Pasted text",
    window: null,
    patterns: [{ count: 40, ratePerMinute: null, workload: "unknown workload" }],
  });
  for (const path of ["", "/patterns", `/patterns/${report.patterns[0].id}`]) {
    await page.goto(`${page.url().replace(/(\/analyses\/\w+).*/, "$1")}${path}`);
    await expect(page.getByRole("main")).toContainText("40");
    await expect(page.getByRole("main")).not.toContainText(/NaN|1970|Invalid Date|Infinity/);
  }
});

test("a pasted line is explained and redacted, and is not stored", async ({ page, request }) => {
  await openPage(page, "/");
  await page.getByRole("button", { name: "Paste text" }).click();
  const answer = page.getByRole("dialog").getByRole("status");
  for (const [line, reason, expected] of [
    ["dial tcp 192.0.2.7:5432: connect: connection refused", "", /Catalog entry .*Upstream source/],
    ['announcing from node "worker-0"', "nodeAssigned", /Catalog entry metallb/],
    ["the segment has two headers password=correcthorse", "", /segment.*no entry/],
  ] as const) {
    await page.getByRole("textbox", { name: "Text" }).fill(`${line}\n`);
    await page.getByLabel("Event reason").fill(reason);
    await page.getByRole("button", { name: "Explain" }).click();
    await expect(answer).toContainText(expected);
  }
  await expect(answer).not.toContainText("correcthorse");
  expect(await (await request.get("/api/analyses")).json()).toEqual([]);
  expect((await request.post("/api/explain", { data: { text: "x".repeat(70_000) } })).status()).toBe(400);
});

test("choose several files, which become one analysis", async ({ page }) => {
  await openPage(page, "/");
  const files = {
    "api.log": PLAIN,
    "события.txt": WIDE_TABLE,
    "more.tgz": await createArchive([["web.log", STAMPED]]),
    "photo.png": Buffer.alloc(99, 1),
  };
  await page.getByLabel("Files", { exact: true }).setInputFiles(
    Object.entries(files).map(([name, content]) => ({
      name,
      mimeType: "application/octet-stream",
      buffer: Buffer.from(content),
    })),
  );
  expect(await getDisplayedReport(page)).toMatchObject({
    name: "api.log and 3 more",
    totals: { podLines: 40, eventOccurrences: 7 },
    skipped: [{ examples: ["photo.png"] }],
  });
});

for (const method of ["choose", "drop"]) {
  test(`${method} a directory, which produces the same report as its archive`, async ({
    page,
    context,
    request,
    demo,
  }, info) => {
    const directory = writeDemo(info.outputPath());
    await openPage(page, "/");
    if (method === "choose") {
      await page.getByLabel("Directory", { exact: true }).setInputFiles(directory);
    } else {
      // A page script cannot create a drop event with a real directory, so use the DevTools protocol.
      const cdpSession = await context.newCDPSession(page);
      const { x, y } = (await page.getByText("Drop a must-gather").boundingBox())!;
      for (const type of ["dragEnter", "dragOver", "drop"] as const)
        await cdpSession.send("Input.dispatchDragEvent", {
          type,
          x,
          y,
          data: { items: [], files: [directory], dragOperationsMask: 1 },
        });
    }
    const expected = await (await request.get(`/api${demo}/report`)).json();
    expect(await getDisplayedReport(page)).toEqual({ ...expected, name: "must-gather.local" });
  });
}

test("uploads are queued while the CLI writes to the same data directory", async ({ request, dataDir }) => {
  const uploads = ["a", "b", "c"].map((name) => request.post(`/api/analyses?name=${name}`, { data: PLAIN }));
  const command = spawnSync(process.execPath, ["dist/kubehush.js", "analyze", "-", "--data-dir", dataDir], {
    input: PLAIN,
  });
  expect([command.status, ...(await Promise.all(uploads)).map((response) => response.status())]).toEqual([
    0, 201, 201, 201,
  ]);
  expect(await listAnalysisNames(request)).toEqual(["a", "b", "c", "standard input"]);
});

test("a server killed during an upload restarts with no partial analysis", async ({
  request,
  server,
  demo,
}) => {
  const before = await (await request.get(`/api${demo}/report`)).text();
  const upload = httpRequest(`${server.url}api/analyses?name=broken`, { method: "POST" }).on(
    "error",
    () => {},
  );
  // Exceeds the socket and pipe buffers, so the import has started when the write completes.
  await new Promise((resolve) => upload.write(PLAIN.repeat(30_000), resolve));
  await server.kill();
  await server.start();
  expect(await listAnalysisNames(request)).toEqual(["Demo"]);
  expect(await (await request.get(`/api${demo}/report`)).text()).toBe(before);
});

test("the Content Security Policy blocks injected scripts and other origins", async ({
  browser,
  baseURL,
}) => {
  const page = await browser.newPage();
  const policy = (await page.goto(baseURL!))!.headers()["content-security-policy"];
  expect(policy).toMatch(
    /^default-src 'self'; script-src 'nonce-[^']+' 'strict-dynamic';.*frame-ancestors 'none'/,
  );
  const blocked = await page.evaluate(
    () =>
      new Promise((resolve) => {
        document.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        document.body.insertAdjacentHTML("beforeend", `<img src="/none" onerror="document.title = 'ran'">`);
      }),
  );
  expect([blocked, await page.title()]).toEqual(["script-src-attr", expect.not.stringContaining("ran")]);
  await page.close();
});
