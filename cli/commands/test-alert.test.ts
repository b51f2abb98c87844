import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { URL_SECRET } from "../../test/alert-receivers";
import { startTestWebhook } from "../../test/alerts";

function spawnTestAlert(args: string[], env: object = {}) {
  const child = spawn(process.execPath, ["dist/kubehush.js", "test-alert", ...args], {
    env: { ...process.env, ...env },
  });
  const result = Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]).then(
    ([stdout, stderr, [status]]) => ({ stdout, stderr, status }),
  );
  return { pid: child.pid, result };
}

test("test-alert reports each receiver, and exits 1 if one fails", async () => {
  const [working, failing] = [await startTestWebhook(), await startTestWebhook()];
  failing.respond = (response) => response.writeHead(404).end();
  const { result } = spawnTestAlert(["--external-url", "https://kubehush.example"], {
    KUBEHUSH_WEBHOOK_URL: working.url,
    KUBEHUSH_SLACK_URL: failing.url,
  });
  expect(await result).toEqual({
    stdout: "slack: failed: HTTP status 404\nwebhook: sent\n",
    stderr: "",
    status: 1,
  });
  expect(working.listAlerts()).toMatchObject([
    { condition: "test", link: "https://kubehush.example/alerts" },
  ]);
});

test.runIf(process.platform === "linux")("a URL flag is removed from the process list", async () => {
  const server = await startTestWebhook();
  const { pid, result } = spawnTestAlert([`--webhook-url=${server.url}`]);
  let commandLine = "";
  server.respond = (response) => response.end((commandLine = readFileSync(`/proc/${pid}/cmdline`, "utf8")));
  expect(await result).toMatchObject({ status: 0 });
  expect(commandLine).toContain("kubehush");
  expect(commandLine).not.toContain(URL_SECRET);
});

test.each([
  ["no receiver", []],
  ["an invalid URL", ["--slack-url", URL_SECRET]],
])("test-alert exits 2 for %s", async (_name, args) => {
  const { status, stderr } = await spawnTestAlert(args).result;
  expect(status).toBe(2);
  expect(stderr).toMatch(/^kubehush: .*receiver/);
  expect(stderr).not.toContain(URL_SECRET);
});
