import { expect } from "@playwright/test";
import { DEMO, createArchive, openPage, test } from "./fixtures";

test("a pattern's page shows its slots, patch, pods, nodes, correlated patterns and commands", async ({
  page,
  context,
  demo,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openPage(page, `${demo}/patterns?search=rbac.go:49`);
  await page.getByRole("link", { name: /changes:/ }).click();
  await expect(page.getByRole("list", { name: "Slot values" }).getByRole("listitem")).toHaveText(
    Array(4).fill(/machine-config-.*106.*25%/),
  );
  await expect(
    page.getByRole("region", { name: "What each write changes" }).locator("pre").first(),
  ).toHaveText(/metadata:\s*\+\s*namespace: openshift-machine-config-operator/);
  await expect(page.getByRole("region", { name: "Intervals" })).toContainText("every 7.1 s");
  await expect(page.getByRole("list", { name: "By pod" })).toContainText(
    "machine-config-operator-6d4b7c9f58-x2k9q",
  );
  await expect(page.getByRole("list", { name: "By node" })).toContainText("worker-0");
  await expect(page.getByRole("region", { name: "Samples" })).toContainText(
    /rbac\.go:104.*logs\/current\.log:\d+/,
  );
  await expect(page.getByRole("region", { name: "Correlated patterns" })).toContainText("ClusterRoleUpdated");

  await page.getByRole("region", { name: "Finding" }).getByRole("button", { name: "Copy" }).first().click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/^oc get /);
});

test("clicking a slot shows its values, and is stored in the URL", async ({ page, demo }) => {
  await openPage(page, `${demo}/patterns?search=placed`);
  await page.getByRole("link", { name: /order placed/ }).click();
  await page.getByRole("heading", { level: 1 }).getByRole("link", { name: "<duration>" }).click();
  await expect(page).toHaveURL(/slot=\d/);
  await page.reload();
  await expect(page.getByRole("list", { name: "Slot values" }).getByRole("listitem").first()).toContainText(
    /\d+ms/,
  );
});

test("a muted pattern stays in the totals, is muted in a later analysis, and can be unmuted", async ({
  page,
  request,
  demo,
}) => {
  await openPage(page, demo);
  const headline = await page.getByRole("heading", { level: 1 }).innerText();
  await page
    .getByRole("region", { name: "Noisiest patterns" })
    .getByRole("link", { name: /renewed lease/ })
    .click();
  await page.getByRole("button", { name: "Mute" }).click();
  await page.getByLabel("Note").fill("Fixed in the next release");
  await page.getByLabel("Bug link").fill("javascript:alert(1)");
  await page.getByRole("dialog").getByRole("button", { name: "Mute" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("http or https");
  await page.getByLabel("Bug link").fill("https://bugs.example/42");
  await page.getByRole("dialog").getByRole("button", { name: "Mute" }).click();
  await expect(page.getByRole("note")).toContainText("Fixed in the next release https://bugs.example/42");

  const renamedFiles = [...DEMO].map(
    ([path, content]) => [path, content].map((text) => text.replaceAll("x2k9q", "b8d4f")) as [string, string],
  );
  const laterPath = `/analyses/${(await (await request.post("/api/analyses", { data: await createArchive(renamedFiles) })).json()).id}`;
  await openPage(page, laterPath);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(headline);
  await expect(page.getByRole("region", { name: "Quiet" })).not.toContainText("lease");
  await expect(page.getByRole("link", { name: "1 muted finding" })).toBeVisible();
  await openPage(page, `${laterPath}/patterns?search=lease`);
  await expect(page.getByRole("note")).toContainText("1 muted pattern hidden");
  await page.getByRole("link", { name: "Show", exact: true }).click();
  await expect(page.locator("tbody tr")).toContainText("Muted");

  await page.getByRole("link", { name: "Triage" }).click();
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(page.getByText("Nothing is triaged yet")).toBeVisible();
});

test("an acknowledged finding stays in the list, marked", async ({ page, demo }) => {
  await openPage(page, `${demo}/findings?group=fix`);
  await page.getByRole("link", { name: /rewrit/ }).click();
  await page.getByRole("button", { name: "Acknowledge" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Acknowledge" }).click();
  await expect(page.getByRole("button", { name: "Edit note" })).toBeVisible();
  await page.goBack();
  await expect(page.getByRole("link", { name: /rewrit/ })).toContainText("Acknowledged");
});
