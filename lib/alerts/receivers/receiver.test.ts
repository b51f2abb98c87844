import { writeFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { ALERTMANAGER_BIN, URL_SECRET, startAlertmanager } from "../../../test/alert-receivers";
import { buildAlert, startTestWebhook } from "../../../test/alerts";
import { createTempFile } from "../../../test/archives";
import { createNotification } from "./notification";
import { Receiver, type SendFailure } from "./receiver";
import { slack } from "./slack";

const MARKUP = "<!channel> <@U1> <https://other.example|click> *bold* & <ip>\u001b[31m\0";
const EXTERNAL_URL = "https://kubehush.example/?token=dashboard-token";
const ALERT = buildAlert("a1", {}, { title: MARKUP, cause: MARKUP, fix: MARKUP });
const FIRING = createNotification(ALERT, EXTERNAL_URL);
const LINK = "https://kubehush.example/analyses/prod/patterns/a1";

test("a webhook gets JSON, with the current content of the token file", async () => {
  const server = await startTestWebhook();
  const tokenFile = createTempFile("token", "first\n");
  const receiver = new Receiver("hook", "webhook", { url: server.url, tokenFile });
  expect(await receiver.send([FIRING])).toBeUndefined();
  writeFileSync(tokenFile, "second");
  await receiver.send([createNotification({ ...ALERT, end: { time: 0, reason: "muted" } }, undefined)]);
  expect(server.requests.map(({ headers }) => headers.authorization)).toEqual([
    "Bearer first",
    "Bearer second",
  ]);
  expect(server.listAlerts()).toMatchObject([
    {
      id: "a1",
      status: "firing",
      rate: "1,200 log records/min",
      link: LINK,
      cause: MARKUP.replace(/\p{Cc}/gu, " "),
    },
    { id: "a1", status: "closed", endReason: "muted", endedAt: "1970-01-01T00:00:00.000Z" },
  ]);
});

test("a Slack message has no markup from log text, and is within Slack's limits", () => {
  const long = createNotification(
    buildAlert("a2", {}, { title: "<".repeat(5000), cause: "&".repeat(5000) }),
    EXTERNAL_URL,
  );
  const payload = slack.buildPayload([FIRING, ...Array(99).fill(long)], 0);
  const { text, blocks } = JSON.parse(JSON.stringify(payload));
  const sections = blocks.filter(({ type }) => type === "section").map((block) => block.text);
  expect(text).toContain("[Firing] &lt;!channel&gt; &lt;@U1&gt;");
  expect(blocks.length).toBeLessThanOrEqual(50);
  for (const section of sections) {
    expect(section).toMatchObject({
      type: "plain_text",
      text: expect.not.stringMatching(/[<>]|&(?!amp;|lt;|gt;)/),
    });
    expect(section.text.length).toBeLessThanOrEqual(3000);
  }
  expect(sections.at(-1).text).toMatch(/^95 more alerts/);
  expect(blocks[3].elements).toEqual([{ type: "mrkdwn", text: `<${LINK}|Details>`, verbatim: true }]);
});

// prettier-ignore
const FAILURES: Record<string, [respond: (response: ServerResponse) => unknown, expected: SendFailure]> = {
  "a rate limit": [(response) => response.writeHead(429, { "Retry-After": "7" }).end(), { message: "HTTP status 429", isPermanent: false, retryAfterMs: 7000 }],
  "an archived channel": [(response) => response.writeHead(410).end(URL_SECRET), { message: "HTTP status 410", isPermanent: true }],
  "a redirect": [(response) => response.writeHead(307, { Location: "/other" }).end(), { message: "HTTP status 307", isPermanent: false }],
  "a closed connection": [(response) => response.destroy(), { message: "Request failed: ECONNRESET", isPermanent: false }],
  "no response": [() => {}, { message: "Request timed out after 1000 ms", isPermanent: false }],
};

test.each(Object.entries(FAILURES))("%s is reported without the URL", async (_name, [respond, expected]) => {
  const server = Object.assign(await startTestWebhook(), { respond });
  expect(await new Receiver("team", "slack", { url: server.url, timeoutMs: 1000 }).send([FIRING])).toEqual(
    expected,
  );
  expect(server.requests).toHaveLength(1);
});

test("a request goes through HTTP_PROXY", async () => {
  const proxy = await startTestWebhook();
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("HTTP_PROXY", new URL(proxy.url).origin).stubEnv("NO_PROXY", "other.test");
  expect(
    await new Receiver("hook", "webhook", { url: "http://receiver.test/hook" }).send([FIRING]),
  ).toBeUndefined();
  expect(proxy.requests).toMatchObject([{ path: "http://receiver.test/hook" }]);
});

test.skipIf(!ALERTMANAGER_BIN)(
  "Alertmanager notifies once for a refreshed alert, and once for its resolution",
  async () => {
    const server = await startTestWebhook();
    const alertmanager = await startAlertmanager(server.url);
    onTestFinished(alertmanager.stop);
    const receiver = new Receiver("main", "alertmanager", { url: `${alertmanager.url}/` });
    expect(await receiver.send([FIRING])).toBeUndefined();
    await vi.waitUntil(() => server.requests.length > 0, { timeout: 20_000 });
    await receiver.send([{ ...FIRING, rate: "2,400 log records/min" }]);
    expect(await alertmanager.listActiveAlerts()).toMatchObject([
      {
        labels: { alertname: "KubehushFlood", namespace: "shop", workload: "api", collection: "prod" },
        annotations: {
          description: expect.stringContaining(
            "‹!channel> ‹@U1> ‹https://other.example|click> *bold* & <ip>",
          ),
          rate: "2,400 log records/min",
        },
        generatorURL: LINK,
      },
    ]);
    await receiver.send([
      createNotification({ ...ALERT, end: { time: Date.now(), reason: "resolved" } }, EXTERNAL_URL),
    ]);
    await vi.waitUntil(() => server.requests.length > 1, { timeout: 20_000 });
    expect(server.listAlerts().map(({ status }) => status)).toEqual(["firing", "resolved"]);
    expect(await alertmanager.listActiveAlerts()).toEqual([]);
  },
);
