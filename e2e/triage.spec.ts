import { readFileSync } from "node:fs";
import { type APIRequestContext, type Page, expect } from "@playwright/test";
import { parse } from "yaml";
import { GatherBuilder } from "../lib/demo/gather-builder";
import { emitLogs } from "../test/scenarios";
import { createArchive, openPage, test } from "./fixtures";

const LINES = ["I rates.go:10] refreshed exchange rates", "I stock.go:20] counted the shelves"];

/** Imports two periodic patterns of shop/api, which form one `review` finding, and a fault of shop/cart. */
async function importGather(request: APIRequestContext) {
  const gather = new GatherBuilder(Date.parse("2025-03-04T12:00:00Z"));
  emitLogs(5, LINES)(gather);
  emitLogs(5, "E db.go:5] dial tcp 10.0.0.7:5432: connect: connection refused", { workload: "cart" })(gather);
  const response = await request.post("/api/analyses?name=shop", {
    data: await createArchive(gather.buildFiles()),
  });
  const { id } = await response.json();
  const { findings, patterns } = await (await request.get(`/api/analyses/${id}/report`)).json();
  const findFinding = (verdict: string) => findings.find((finding) => finding.verdict === verdict);
  const ratesId = patterns.find(({ template }) => template.includes("rates")).id;
  return { id, path: `/analyses/${id}`, timer: findFinding("review"), fault: findFinding("fix"), ratesId };
}

async function submitDecision(page: Page, verb: string, fields: Record<string, string> = {}) {
  await page.getByRole("button", { name: verb }).click();
  for (const [label, value] of Object.entries(fields))
    await page.getByLabel(label, { exact: true }).fill(value);
  await page.getByRole("dialog").locator("[type=submit]").click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

test("the decisions about a finding and its pattern are independent", async ({ page, request }) => {
  const { path, timer, ratesId } = await importGather(request);
  await openPage(page, `${path}/patterns/${ratesId}`);
  await submitDecision(page, "Mute", { Note: "Pattern note", "Bug link": "https://bugs.example/1" });
  const expected = await (await request.get("/api/triage")).json();

  await openPage(page, `${path}/findings/${timer.id}`);
  await submitDecision(page, "Mute", { Note: "Finding note", "Bug link": "https://bugs.example/2" });
  await expect(page.getByRole("note")).toContainText("Finding note");
  await submitDecision(page, "Acknowledge");
  await expect(page.getByRole("note")).toContainText(/acknowledged.*Finding note https:\/\/bugs.example\/2/);
  await submitDecision(page, "Edit note", { "Bug link": "" });
  await expect(page.getByRole("note")).toHaveText(/Finding note\s*Undo/);

  await page.getByRole("link", { name: "Triage" }).click();
  await expect(page.getByRole("region", { name: "Patterns" })).toContainText(/Pattern note.*Muted/);
  await page.getByRole("region", { name: "Findings" }).getByRole("link", { name: timer.title }).click();
  await page.getByRole("note").getByRole("button", { name: "Undo" }).click();
  await expect(page.getByRole("note")).toBeHidden();
  expect(await (await request.get("/api/triage")).json()).toEqual(expected);
  expect(await (await request.get("/api/triage/findings")).json()).toEqual([]);
});

test("one click marks a finding as routine for the headline, drop rules and known issues", async ({
  page,
  request,
}) => {
  const { path, timer } = await importGather(request);
  await openPage(page, path);
  const heading = page.getByRole("heading", { level: 1 });
  await expect(heading).not.toContainText("safe to quiet");
  // The fault's row has no such button, or this locator would be ambiguous.
  await page.getByRole("button", { name: "Mark 2 patterns as routine" }).click();
  await expect(heading).toHaveText(/^1 fault is still active\. \d+% of log bytes are safe to quiet\.$/);
  const { rules } = await (await request.get(`/api${path}/drop-rules`)).json();
  expect(rules.map(({ id }) => id).sort()).toEqual(timer.patternIds.toSorted());

  await page.getByRole("link", { name: "Triage" }).click();
  const marks = page.getByRole("region", { name: "Marked as routine" }).locator("tbody tr");
  await expect(marks).toHaveText([/Safe to quiet/, /Safe to quiet/]);
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download known issues" }).click();
  const entries = parse(readFileSync(await (await download).path(), "utf8"));
  expect(entries.map(({ match }) => match.message).sort()).toEqual([
    "^counted the shelves$",
    "^refreshed exchange rates$",
  ]);
  await marks.first().getByRole("button", { name: "Undo" }).click();
  await expect(marks).toHaveCount(1);

  await openPage(page, `${path}/findings/${timer.id}`);
  await page.getByRole("button", { name: "Mark as routine" }).click();
  await page.getByRole("button", { name: "Unmark as routine" }).click();
  await expect(heading).toHaveText(timer.title);
  expect(await (await request.get("/api/triage/routine")).json()).toEqual([]);
});

test("marking one pattern splits its finding, in a later analysis too", async ({ page, request }) => {
  const { path, timer, ratesId } = await importGather(request);
  await openPage(page, `${path}/patterns/${ratesId}`);
  await page.getByRole("button", { name: "Mark as routine" }).click();
  await expect(page.getByRole("region", { name: "Finding" })).toContainText("Safe to quiet");
  await expect(page.getByRole("region", { name: "Cost and drop rule" })).toContainText("Drops 720 lines");

  const later = await importGather(request);
  expect(later.timer.patternIds).toEqual(timer.patternIds.filter((id) => id !== ratesId));
  await openPage(page, `${later.path}/findings?group=quiet`);
  await page.getByRole("link", { name: /routine message/ }).click();
  await expect(page).toHaveURL(/-routine$/);
  await page.getByRole("button", { name: "Unmark as routine" }).click();
  await expect(page).toHaveURL(`${later.path}/findings/${timer.id}`);
  await expect(page.getByRole("region", { name: "2 patterns" })).toBeVisible();
});

test("the triage API keeps omitted fields, and rejects faults and unknown ids", async ({ request }) => {
  const { id: analysisId, fault, ratesId } = await importGather(request);
  const put = (path: string, data: object) =>
    request.put(`/api/triage${path}`, { data: { analysisId, ...data } });
  await put("", { patternIds: [ratesId], state: "muted", note: "known", link: "https://bugs.example/1" });
  await put("", { patternIds: [ratesId], state: "acknowledged" });
  expect(await (await request.get("/api/triage")).json()).toMatchObject([
    { state: "acknowledged", note: "known", link: "https://bugs.example/1" },
  ]);

  for (const [response, status, error] of [
    [await put("/routine", { patternIds: [ratesId, ...fault.patternIds] }), 422, "part of a fault"],
    [await put("/routine", { patternIds: ["none"] }), 404, "no pattern none"],
    [await put("/routine", { patternIds: [] }), 400, "patternIds"],
    [await put("/findings", { findingId: "none", state: "muted" }), 404, "no finding none"],
    [await put("/findings", { findingId: fault.id, state: "routine" }), 400, "state"],
    [await request.get(`/api/analyses/${analysisId}/known-issues?namespace=shop`), 422, "no filter"],
    [await request.get("/api/analyses/none/known-issues"), 404, "no such analysis"],
  ] as const)
    expect([response.status(), (await response.json()).error]).toEqual([
      status,
      expect.stringContaining(error),
    ]);
  expect(await (await request.get("/api/triage/routine")).json()).toEqual([]);
});
