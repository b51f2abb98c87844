import { DAY_MS, MINUTE_MS } from "../../core/format";
import { END_DESCRIPTIONS, type Notification } from "./notification";
import type { Protocol } from "./protocol";

const API_PATH = "/api/v2/alerts";
/** Alertmanager resolves an alert at `endsAt`. A long lifetime keeps an outage of kubehush from resolving it. */
const FIRING_LIFETIME_MS = DAY_MS;
const TEST_LIFETIME_MS = 5 * MINUTE_MS;

const ALERT_NAMES: Record<Notification["condition"], string> = {
  fix: "KubehushFault",
  flood: "KubehushFlood",
  budget: "KubehushBudgetExceeded",
  coverage: "KubehushCoverageLost",
  test: "KubehushTest",
};

export const alertmanager: Protocol = {
  resolveEndpoint(url) {
    const endpoint = new URL(url);
    const basePath = url.pathname.replace(/\/$/, "");
    endpoint.pathname = basePath.endsWith(API_PATH) ? basePath : basePath + API_PATH;
    return endpoint;
  },
  buildPayload: (notifications, now) => notifications.map((notification) => buildAlert(notification, now)),
  permanentStatuses: [400, 413, 422],
  refreshIntervalMs: MINUTE_MS,
};

function buildAlert(notification: Notification, now: number): object {
  const { id, condition, collection, namespace, workload, title, cause, rate, fix, link } = notification;
  const { startedAt, endedAt, endReason } = notification;
  const lifetimeMs = condition === "test" ? TEST_LIFETIME_MS : FIRING_LIFETIME_MS;
  return {
    labels: formatFields({
      alertname: ALERT_NAMES[condition],
      severity: "warning",
      alert_id: id,
      collection: collection.id,
      collection_name: collection.name,
      namespace,
      workload,
    }),
    annotations: formatFields({
      summary: title,
      description: cause,
      rate,
      fix,
      link,
      outcome: endReason && END_DESCRIPTIONS[endReason],
    }),
    startsAt: new Date(startedAt).toISOString(),
    endsAt: new Date(endedAt ?? now + lifetimeMs).toISOString(),
    generatorURL: link,
  };
}

/**
 * Omits empty values. Alertmanager's templates pass values to Slack unescaped, so this also replaces the `<` that
 * starts a Slack mention or link.
 */
function formatFields(fields: Record<string, string | undefined>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(fields).flatMap(([name, value]) =>
      value ? [[name, value.replace(/<(?=[!@#]|[a-z][a-z\d+.-]*:|[^<>]*\|)/gi, "‹")]] : [],
    ),
  );
}
