import { expect } from "@playwright/test";
import { applyObjects, buildDeployment, buildPodSpec, buildShellContainer } from "../../test/cluster/kubectl";
import { getClusterDetails, startCollection, test } from "./fixtures";

const FAULT_LINE = "ERROR dial tcp 192.0.2.7:5432: connect: connection refused";

const deployEmitter = (namespace: string, name: string, line: string) =>
  applyObjects(
    buildDeployment(
      namespace,
      name,
      buildPodSpec([buildShellContainer(name, `while :; do echo ${line}; sleep 0.2; done`)]),
    ),
  );

test("a flood is marked new and dated by its rollout, across a restart", async ({
  page,
  request,
  server,
  namespace,
}) => {
  deployEmitter(namespace, "web", "served a page");
  const collection = await startCollection(request, { namespaces: [namespace] });
  const path = `/analyses/${collection.id}`;
  await expect.poll(() => collection.getPatternCount("served a page")).toBeGreaterThan(50);
  const deployedAt = new Date().toISOString();
  deployEmitter(namespace, "api", FAULT_LINE);

  await page.goto(path);
  const changed = page.getByRole("region", { name: "Changed in the last hour" });
  await expect(changed.getByRole("row").filter({ hasText: "connection refused" })).toContainText(
    /New\s+since/,
  );
  await expect(page.getByRole("link", { name: "Last 5 minutes" })).toHaveAttribute("aria-current", "true");
  await page.getByRole("link", { name: "Patterns", exact: true }).click();
  await page.getByRole("button", { name: "Last 5 minutes" }).click();
  await page.getByRole("button", { name: "Last hour" }).click();
  await expect(page).toHaveURL(/patterns\?last=1h$/);

  const findFault = async () =>
    (await collection.getReport()).findings.find(({ rule }) => rule === "unreachable-dependency");
  await expect.poll(findFault).toMatchObject({ activity: { change: "new" } });
  const finding = (await findFault())!;
  await page.goto(`${path}/findings/${finding.id}`);
  const history = page.getByRole("region", { name: "History" });
  await expect(history).toContainText(/Opened\s*Began .* after the rollout of revision 1: \S*busybox/);

  await page.goto(`${path}/compare?at=${deployedAt}`);
  await expect(page.getByRole("region", { name: "New", exact: true })).toContainText("connection refused");
  await page.goto(`${path}/compare`);
  await page.waitForResponse(/\/compare\?_rsc/);
  const endField = page.getByLabel("After, to");
  await endField.fill("2031-02-03T04:05:06");
  for (let refresh = 0; refresh < 5; refresh++) await page.waitForResponse(/\/compare\?_rsc/);
  await expect(endField).toHaveValue("2031-02-03T04:05:06");
  await expect(endField).toBeFocused();

  const bar = page.getByRole("region", { name: "Collection" });
  await server.kill();
  await expect(bar).toContainText("State unknown");
  await expect(bar).not.toContainText("lines/s");
  await server.start();
  await expect(bar).toContainText(/Live.*2 followed/);
  await expect(endField).toHaveValue("2031-02-03T04:05:06");
  const timeline = await (await request.get(`/api${path}/history/${finding.id}`)).json();
  expect(timeline.transitions).toMatchObject([{ change: "opened" }]);

  await page.goto("/", { waitUntil: "networkidle" });
  await page.getByRole("button", { name: /^Rename/ }).click();
  await page.getByLabel("Name", { exact: true }).fill("Production");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("link", { name: /^Production/ })).toContainText(
    `${getClusterDetails().server} · ${namespace} · logs and events · started`,
  );
});
