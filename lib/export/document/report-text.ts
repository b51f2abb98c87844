import type { Overview } from "../../analysis/report";
import { formatBytes, formatEmitter, formatPlural, formatSeconds, formatTime } from "../../core/format";
import type { Actor, Finding, Verdict } from "../../diagnose/model/finding";

/** Text shared by the terminal output, the exports and the dashboard. */

export const VERDICT_LABELS: Record<Verdict, string> = {
  fix: "Fix",
  review: "Review",
  quiet: "Safe to quiet",
};

const ACTOR_LABELS: Record<Actor, string> = {
  developer: "the application's developer",
  administrator: "the cluster's administrator",
  vendor: "the component's vendor",
};

/** Returns advice if the input has an event table without counts. Backticks mark code spans. */
export function describeMissingCounts({ totals }: Overview): string | undefined {
  if (!totals.eventsWithoutCount) return undefined;
  return `Repeats are unknown for ${formatPlural(totals.eventsWithoutCount, "event")}. For counts, use the output of \`kubectl get events -o json\`.`;
}

export function describeCapture(
  { cluster, window }: Pick<Overview, "cluster" | "window">,
  formatTimestamp = formatTime,
): string {
  const platform = [cluster.platform, cluster.version].filter(Boolean).join(" ");
  if (!window) return platform;
  return `${platform} · ${formatSeconds((window.end - window.start) / 1000)} up to ${formatTimestamp(window.end)}`;
}

export function describeTotals({ totals, apiLoad }: Overview): string {
  if (apiLoad && totals.patterns === 0) return formatPlural(apiLoad.requestCount, "API request");
  const lines = formatPlural(totals.podLines + totals.nodeLines - totals.skippedLines, "log line");
  return `${lines} (${formatBytes(totals.logBytes)}) and ${formatPlural(totals.eventOccurrences, "event")} in ${formatPlural(totals.patterns, "pattern")}`;
}

export function describeTiming({
  active,
  stateUnknown,
  during,
  activity,
}: Pick<Finding, "active" | "stateUnknown" | "during" | "activity">): string {
  if (stateUnknown) return "state unknown";
  if (activity && !during)
    return `${activity.change} ${active ? "since" : "at"} ${formatTime(activity.changedAt)}`;
  if (during === "rollout") return active ? "during rollouts" : "ended with a rollout";
  return active ? "still happening" : during === "install" ? "ended with the install" : "ended";
}

export function describeVolume({ logRecords, logBytes, eventOccurrences, apiRequests }: Finding): string {
  const logs = logRecords > 0 && `${formatPlural(logRecords, "log record")} (${formatBytes(logBytes)})`;
  const events = eventOccurrences > 0 && formatPlural(eventOccurrences, "event");
  const requests = apiRequests && formatPlural(apiRequests.count, "API request");
  return [logs, events, requests].filter(Boolean).join(", ") || "from configuration";
}

export function describeAffectedWorkloads(finding: Finding): string {
  const otherCount = finding.affected.length - 1;
  return `${formatEmitter(finding)}${otherCount > 0 ? ` and ${otherCount} more` : ""}`;
}

/** Returns who writes the records of a finding and who can act on it, where these are known. */
export function listResponsibilities({ emitter, actor }: Finding): string[] {
  return [
    ...(emitter ? [`reported by ${formatEmitter(emitter)}`] : []),
    ...(actor ? [`for ${ACTOR_LABELS[actor]}`] : []),
  ];
}

/** Splits `prose` at backticks. The code spans are at the odd indexes. */
export function splitProse(prose: string): string[] {
  return prose.split(/`([^`]*)`/);
}

export const ESTIMATE_NOTE =
  "Some counts are estimates, because a time range cuts a stored time bucket or a counted Event.";
