import { randomUUID } from "node:crypto";
import { sanitizeText } from "../../core/format";
import type { Alert, Condition, EndReason } from "../alert";

/** One state of an alert, as every receiver gets it. Times are epoch milliseconds. */
export interface Notification {
  id: string;
  /** `closed` ends an alert without the claim that its conditions ended. */
  status: "firing" | "resolved" | "closed";
  endReason?: EndReason;
  /** The condition that opened the alert. */
  condition: Condition | "test";
  collection: { id: string; name: string };
  namespace: string;
  workload: string;
  title: string;
  cause: string;
  rate: string;
  fix: string;
  link?: string;
  startedAt: number;
  endedAt?: number;
}

export const END_DESCRIPTIONS: Record<EndReason, string> = {
  resolved: "It has stopped.",
  muted: "It was muted, and may still be happening.",
  disabled: "Its condition was disabled, and it may still be happening.",
  "collection-ended": "The collection ended, and it may still be happening.",
};

const MAX_TEXT_LENGTH = 2000;

/** Without `externalUrl`, the link is the upstream documentation of the cause, if there is any. */
export function createNotification(alert: Alert, externalUrl: string | undefined): Notification {
  const { id, collectionId, labels, details, startedAt, end } = alert;
  return {
    id,
    status: end ? (end.reason === "resolved" ? "resolved" : "closed") : "firing",
    endReason: end?.reason,
    condition: labels.condition,
    collection: { id: collectionId, name: cleanText(labels.collectionName) },
    namespace: cleanText(labels.namespace),
    workload: cleanText(labels.workload),
    title: cleanText(details.title),
    cause: cleanText(details.cause),
    rate: details.rate,
    fix: cleanText(details.fix),
    link: buildLink(externalUrl, details.path) ?? details.documentationUrl,
    startedAt,
    endedAt: end?.time,
  };
}

export function createTestNotification(externalUrl: string | undefined, now: number): Notification {
  return {
    id: randomUUID(),
    status: "firing",
    condition: "test",
    collection: { id: "", name: "" },
    namespace: "",
    workload: "",
    title: "Test alert from kubehush",
    cause: "A user requested a test alert. It describes no cluster.",
    rate: "None",
    fix: "No action is needed.",
    link: buildLink(externalUrl, "/alerts"),
    startedAt: now,
  };
}

/** Keeps only the origin and the path of `externalUrl`, whose query may hold the dashboard's token. */
function buildLink(externalUrl: string | undefined, path: string): string | undefined {
  if (!externalUrl) return undefined;
  const { origin, pathname } = new URL(externalUrl);
  return origin + pathname.replace(/\/$/, "") + path;
}

function cleanText(text: string): string {
  const truncated = text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}…` : text;
  return sanitizeText(truncated).toWellFormed();
}
