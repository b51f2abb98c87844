import { onTestFinished } from "vitest";
import type { Alert, AlertDetails } from "../lib/alerts/alert";
import { startWebhookServer } from "./alert-receivers";

/** Starts a webhook server, and stops it when the test finishes. */
export async function startTestWebhook() {
  const server = await startWebhookServer();
  onTestFinished(server.stop);
  return server;
}

export function buildAlert(
  id: string,
  overrides: Partial<Alert> = {},
  details: Partial<AlertDetails> = {},
): Alert {
  return {
    id,
    collectionId: "prod",
    key: `pattern/${id}`,
    isSuppressed: false,
    startedAt: Date.now() - 60_000,
    updatedAt: Date.now(),
    labels: { condition: "flood", collectionName: "Production", namespace: "shop", workload: "api" },
    details: {
      title: `shop/api is flooding: ${id}`,
      cause: "The cache is down.",
      rate: "1,200 log records/min",
      fix: "Start the cache.",
      path: `/analyses/prod/patterns/${id}`,
      conditions: ["flood"],
      patternIds: [id],
      floodEndRates: {},
      sources: [],
      ...details,
    },
    ...overrides,
  };
}
