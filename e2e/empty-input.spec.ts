import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { type Page, expect } from "@playwright/test";
import { test as base, chooseFile, openPage } from "./fixtures";
import { ServerProcess } from "./server-process";

/** Responses by the last path segment, for a cluster whose only namespace, `shop`, is empty. */
const API_RESPONSES: Record<string, object> = {
  namespaces: { items: [{ metadata: { name: "shop" } }] },
  selfsubjectaccessreviews: { status: { allowed: true } },
  selfsubjectreviews: { status: { userInfo: { username: "reader" } } },
};
const EMPTY_RESPONSE = { groups: [], items: [], metadata: { resourceVersion: "1" } };

const test = base.extend({
  server: async ({ dataDir }, provide) => {
    const apiServer = createServer(({ url }, response) => {
      const { pathname, searchParams } = new URL(url!, "http://127.0.0.1");
      response.setHeader("Content-Type", "application/json");
      if (searchParams.has("watch")) return response.flushHeaders();
      response.end(JSON.stringify(API_RESPONSES[pathname.split("/").at(-1)!] ?? EMPTY_RESPONSE));
    }).listen(0, "127.0.0.1");
    await once(apiServer, "listening");
    const apiUrl = `http://127.0.0.1:${(apiServer.address() as AddressInfo).port}`;
    const KUBECONFIG = join(dataDir, "kubeconfig");
    writeFileSync(
      KUBECONFIG,
      JSON.stringify({
        "current-context": "empty",
        contexts: [{ name: "empty", context: { cluster: "c", user: "u" } }],
        clusters: [{ name: "c", cluster: { server: apiUrl, "insecure-skip-tls-verify": true } }],
        users: [{ name: "u", user: {} }],
      }),
    );
    const server = ServerProcess.fromCheckout(dataDir, { KUBECONFIG });
    await server.start();
    await provide(server);
    await server.kill();
    apiServer.close().closeAllConnections();
  },
});

async function pasteText(page: Page, text: string) {
  await openPage(page, "/");
  await page.getByRole("button", { name: "Paste text" }).click();
  await page.getByRole("textbox", { name: "Text" }).fill(text);
  await page.getByRole("button", { name: /Analyse|Explain/ }).click();
}

test("a missing namespace blocks a collection, and a selector without a match needs confirmation", async ({
  page,
}) => {
  await openPage(page, "/connect");
  const startButton = page.getByRole("button", { name: "Start collecting" });
  await page.getByLabel("Namespaces").fill("shpo");
  await startButton.click();
  await expect(page.getByRole("main")).toContainText("Namespace shpo does not exist");

  await page.getByLabel("Namespaces").fill("shop");
  await page.getByLabel(/selector/i).fill("app=api");
  await startButton.click();
  await expect(page.getByRole("region", { name: "Access" })).toContainText("app=api matches no pod in shop");
  await startButton.click();
  await expect(page).toHaveURL(/\/analyses\//);
});

test("a pasted kubectl error and an uploaded HTML page are refused with their cause", async ({ page }) => {
  await pasteText(page, 'Error from server (NotFound): pods "cart" not found');
  await expect(page.getByRole("dialog")).toContainText(/error message of kubectl.*pods "cart" not found/);
  await openPage(page, "/");
  await chooseFile(page, "gather.tar.gz", Buffer.from("<!DOCTYPE html><html><body>Sign in</body></html>"));
  await expect(page.getByRole("main")).toContainText("contains HTML, SVG or XML");
});

test("the overview of an event table without counts gives no all-clear", async ({ page }) => {
  await pasteText(
    page,
    "LAST SEEN   TYPE     REASON    OBJECT     MESSAGE\n2m   Normal   Started   pod/cart   Started\n",
  );
  await expect(page.getByRole("dialog").getByRole("status")).toContainText("Started");
  await page.getByRole("button", { name: "Analyse" }).click();
  await expect(page.getByRole("heading", { name: /cannot show repeats/ })).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText("No faults found");
});
