import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { type Page, expect } from "@playwright/test";
import { buildGatherFiles } from "../test/gathers";
import { emitLogs, repeatTimes } from "../test/scenarios";
import { DEMO, chooseFile, createArchive, openPage, test } from "./fixtures";

async function downloadExport(page: Page, format: string, path: string) {
  await page.getByRole("button", { name: "Export" }).click();
  const downloadEvent = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: format }).click();
  await (await downloadEvent).saveAs(path);
  return readFileSync(path, "utf8");
}

test("upload an archive, open the top finding, read its samples and download reports", async ({
  page,
  context,
}, testInfo) => {
  const getOutputPath = (name: string) => testInfo.outputPath(name);
  await page.goto("/");
  await chooseFile(page, "prod.tar.gz", await createArchive(DEMO));
  await expect(page.getByRole("heading", { level: 1 })).toContainText("2 faults are still active");

  await page.getByRole("region", { name: "Fix" }).getByRole("listitem").first().click();
  await expect(page.getByRole("region", { name: "Cause" })).toContainText("cluster-scoped");
  await expect(page.getByRole("region", { name: "Fix" })).toContainText("ClusterRole/machine-config-daemon");
  const samples = page.getByRole("region", { name: "Samples" });
  await expect(samples).toContainText("because it changed");
  await expect(samples).toContainText(
    'changes: {"metadata":{"namespace":"openshift-machine-config-operator"}}',
  );
  await expect(samples).toContainText(/\d s before capture · 2021-08-03/);

  expect(JSON.parse(await downloadExport(page, "JSON", getOutputPath("report.json"))).findings[0].rule).toBe(
    "noop-update-loop",
  );
  expect(await downloadExport(page, "Markdown", getOutputPath("report.md"))).toContain(
    "# kubehush report: prod.tar.gz",
  );
  await downloadExport(page, "HTML", getOutputPath("report.html"));
  await context.setOffline(true);
  await page.goto(pathToFileURL(getOutputPath("report.html")).href);
  await expect(page.getByText("Remove the namespace from the manifests")).toBeVisible();
  await expect(page.getByRole("img", { name: "Events over time" })).toBeVisible();
});

test("the demo's overview shows the headline, findings, timeline and source coverage", async ({ page }) => {
  await openPage(page, "/");
  await page.getByRole("button", { name: "Try the demo" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(
    /^2 faults are still active\..* \d+% of log bytes are safe to quiet\.$/,
  );
  await expect(page.getByRole("region", { name: "Fix" })).toContainText("Log level Trace is not applied");
  await expect(
    page.getByRole("region", { name: "Logs by emitter" }).locator(".recharts-area").first(),
  ).toBeVisible();
  await expect(page.getByRole("region", { name: "What was read" })).toContainText(/OpenShift 4.*689 objects/);
  await page
    .getByRole("button", { name: /Noise score/ })
    .first()
    .hover();
  await expect(page.getByRole("tooltip")).toContainText("persistence");
});

test("a healthy overview expands its history, and links to exactly the errors in no action", async ({
  page,
  request,
}) => {
  const files = buildGatherFiles(
    emitLogs(
      { everySeconds: 5, endedSecondsAgo: 1800 },
      "E db.go:5] dial tcp 192.0.2.7:5432: connect: connection refused",
    ),
    emitLogs(repeatTimes(3), "E a.go:1] checksum differs", { workload: "ledger" }),
    emitLogs(repeatTimes(2), "I reflector.go:530] Watch close - *v1.Pod total 7 items received", {
      workload: "web",
    }),
  );
  const path = (await request.post("/api/analyses", { data: await createArchive(files) })).headers()
    .location!;
  expect(await (await request.get(`/api${path}/actions`)).json()).toMatchObject({
    fix: [],
    unlistedErrorCount: 2,
  });
  await openPage(page, path);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(/^No (?:active )?faults found\.$/);
  const history = page.getByRole("group").filter({ hasText: "History:" });
  await expect(history.getByRole("listitem")).toBeHidden();
  await history.getByText("History:").click();
  await expect(history.getByRole("listitem")).toContainText("shop/api");

  await page.getByText("Routine chatter:").click();
  await page.getByRole("link", { name: "1 explained pattern" }).click();
  await expect(page.locator("tbody tr")).toHaveText([/Watch close/]);
  await page.goBack();
  await page.getByRole("link", { name: /Other errors: 2 repeating patterns/ }).click();
  await expect(page.locator("tbody tr")).toHaveText([/checksum differs/, /connection refused/]);
  await page.getByRole("link", { name: "Show all patterns" }).click();
  await expect(page.locator("tbody tr")).toHaveCount(3);
});

test("HTML in a log line or analysis name is escaped", async ({ page, request }) => {
  const line = '2021-08-03T10:00:00.0Z E0803 10:00:00.000000 1 a.go:1] <img src=x onerror="throw 1"> broke\n';
  const data = await createArchive([["namespaces/a/pods/b/c/c/logs/current.log", line.repeat(20)]]);
  const { id } = await (
    await request.post(`/api/analyses?name=${encodeURIComponent('<b>"x"</b>')}`, { data })
  ).json();
  await page.goto(`/analyses/${id}`);
  await page.getByRole("region", { name: "Decide" }).getByRole("listitem").click();
  await expect(page.getByRole("region", { name: "Samples" })).toContainText('<img src=x onerror="throw 1">');
  await expect(page.locator("main img, main b")).toHaveCount(0);
  expect((await request.get(`/api/analyses/${id}/report`)).headers()["content-disposition"]).toBe(
    'attachment; filename="kubehush--b-x-b-.json"',
  );
});
