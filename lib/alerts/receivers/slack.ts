import { formatEmitter, formatPlural } from "../../core/format";
import { END_DESCRIPTIONS, type Notification } from "./notification";
import type { Protocol } from "./protocol";

/** Slack's limit for a text object. */
const MAX_TEXT_LENGTH = 3000;
/** Each takes four of a message's 50 blocks. The others are listed by title. */
const MAX_DETAILED_COUNT = 5;

const STATUS_LABELS: Record<Notification["status"], string> = {
  firing: "Firing",
  resolved: "Resolved",
  closed: "Closed",
};

export const slack: Protocol = {
  buildPayload(notifications) {
    const others = notifications.slice(MAX_DETAILED_COUNT);
    const otherLines = [`${formatPlural(others.length, "more alert")}:`, ...others.map(formatHeading)];
    const suffix = notifications.length > 1 ? ` (and ${notifications.length - 1} more)` : "";
    return {
      text: escapeText(formatHeading(notifications[0]!) + suffix),
      mrkdwn: false,
      unfurl_links: false,
      blocks: [
        ...notifications.slice(0, MAX_DETAILED_COUNT).flatMap(buildBlocks),
        ...(others.length > 0 ? [buildSection(otherLines)] : []),
      ],
    };
  },
  permanentStatuses: [400, 403, 404, 410],
};

function formatHeading({ status, title }: Notification): string {
  return `[${STATUS_LABELS[status]}] ${title}`;
}

function buildBlocks(notification: Notification): object[] {
  const { collection, cause, rate, fix, link, endReason } = notification;
  const location = [formatEmitter(notification), collection.name].filter(Boolean).join(" in ");
  const summary = [formatHeading(notification), location];
  const linkText = link && `<${escapeText(link.replaceAll("|", "%7C"))}|Details>`;
  return [
    buildSection([...summary, endReason ? END_DESCRIPTIONS[endReason] : `Rate: ${rate}`]),
    ...(endReason ? [] : [buildSection([`Cause: ${cause}`]), buildSection([`Fix: ${fix}`])]),
    ...(linkText
      ? [{ type: "context", elements: [{ type: "mrkdwn", text: linkText, verbatim: true }] }]
      : []),
  ];
}

/** `plain_text` disables formatting, and automatic links and mentions. */
function buildSection(lines: string[]): object {
  const text = escapeText(lines.filter(Boolean).join("\n"));
  return { type: "section", text: { type: "plain_text", text, emoji: false } };
}

/** Also truncates the result to `MAX_TEXT_LENGTH`, outside an entity. */
function escapeText(text: string): string {
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  if (escaped.length <= MAX_TEXT_LENGTH) return escaped;
  return `${escaped.slice(0, MAX_TEXT_LENGTH - 1).replace(/&\w*$/, "")}…`.toWellFormed();
}
