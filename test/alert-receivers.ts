import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type IncomingHttpHeaders, type ServerResponse, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import which from "which";
import { findFreePort } from "./postgres";

/** Returns the path of the first of `names` on `PATH`. If there is none: undefined, or an error when `CI` is set. */
export function findProgram(...names: string[]): string | undefined {
  const path = names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (path) return path;
  if (process.env.CI) throw new Error(`${names[0]} is not on PATH.`);
  console.warn(`\nTESTS THAT NEED ${names[0]} DID NOT RUN: it is not on PATH.\n`);
}

export const ALERTMANAGER_BIN = findProgram("prometheus-alertmanager", "alertmanager");
export const URL_SECRET = "s3cr3t-path";

/** Starts an HTTP server on loopback that records JSON requests. Replace `respond` to make it fail. */
export async function startWebhookServer() {
  const webhookServer = {
    url: "",
    requests: [] as { path: string; headers: IncomingHttpHeaders; body: WebhookBody }[],
    respond: (response: ServerResponse): unknown => response.end("ok"),
    listAlerts: () => webhookServer.requests.flatMap(({ body }) => body.alerts),
    stop: () => void server.close().closeAllConnections(),
  };
  const server = createServer(async (request, response) => {
    const body = (await json(request)) as WebhookBody;
    webhookServer.requests.push({ path: request.url!, headers: request.headers, body });
    webhookServer.respond(response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  webhookServer.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${URL_SECRET}`;
  return webhookServer;
}

interface WebhookBody {
  alerts: Record<string, string>[];
}

/** Starts Alertmanager on loopback, without clustering. It passes each notification on to `webhookUrl`. */
export async function startAlertmanager(webhookUrl: string) {
  const directory = mkdtempSync(join(tmpdir(), "kubehush-alertmanager-"));
  const config = {
    route: { receiver: "test", group_by: ["..."], group_wait: "0s", group_interval: "1s" },
    receivers: [{ name: "test", webhook_configs: [{ url: webhookUrl }] }],
  };
  writeFileSync(join(directory, "config.yaml"), JSON.stringify(config));
  const address = `127.0.0.1:${await findFreePort()}`;
  const child = spawn(
    ALERTMANAGER_BIN!,
    [
      "--config.file=config.yaml",
      "--storage.path=data",
      `--web.listen-address=${address}`,
      "--cluster.listen-address=",
    ],
    { cwd: directory },
  );
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const url = `http://${address}`;
  while (!(await fetch(`${url}/-/ready`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null) throw new Error(log);
    await sleep(50);
  }
  return {
    url,
    listActiveAlerts: async () => (await fetch(`${url}/api/v2/alerts`)).json(),
    async stop() {
      child.kill("SIGKILL");
      await once(child, "exit");
      rmSync(directory, { recursive: true });
    },
  };
}
