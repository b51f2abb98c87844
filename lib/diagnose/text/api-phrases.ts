import { listUnique, sumBy } from "../../core/arrays";
import { formatCount, formatEmitter, formatPlural, formatRate, formatSeconds } from "../../core/format";
import { type ApiUsage, type RequestStream, WRITE_VERBS } from "../../mine/api-load/api-usage";
import { getDurationMs } from "../../mine/model/summary";
import type { WorkloadRef } from "../../mine/patterns/workload-resolver";
import { type ApiClient, parseServiceAccount } from "../../parse/kubernetes/api-request";
import { type WriteTarget, isResourceOfKind, isWriteToTarget } from "../behaviour/api-writes";
import type { RuleContext } from "../model/rule-context";
import { formatCode, formatCodeList, formatList } from "./phrases";

const MAX_LISTED_STREAMS = 5;

/** The quotes mark the name for `--anonymise`, even if it is an ordinary word. */
function formatUser(username: string): string {
  return `user "${username.replace(/["`]/g, "'")}"`;
}

/** The workload of `client`. A program that no pod identifies is named with its user. */
export function formatCaller(client: ApiClient, context: RuleContext): string {
  const { workload } = context.callers.resolveSubject(client);
  const isIdentified = parseServiceAccount(client.username) ?? context.callers.listWorkloads(client)[0];
  return isIdentified ? workload : `${workload} (${formatUser(client.username)})`;
}

/** `resource namespace/name`, `resource in namespace` or `resource`. */
export function formatStreamTarget({ resource, namespace, name, deprecatedApi }: RequestStream): string {
  if (name) return `${resource} ${namespace && `${namespace}/`}${name}`;
  return deprecatedApi || resource + (namespace && ` in namespace ${namespace}`);
}

/** "600 times in 15 min (40/min)". APIRequestCount has no times, and gives lower bounds. */
export function describeStreamRate(stream: RequestStream): string {
  const { count, perMinute, firstSeen } = stream;
  const times = formatPlural(count, "time");
  if (firstSeen === null)
    return `at least ${times}${perMinute > 0 ? ` (lately ${formatRate(perMinute)})` : ""}`;
  return count === 1
    ? "once"
    : `${times} in ${formatSeconds(getDurationMs(stream) / 1000)} (${formatRate(perMinute)})`;
}

/** Returns one line of evidence for each of the first `streams`. */
export function describeStreams(streams: RequestStream[], { sourceKind }: ApiUsage): string[] {
  const lines = streams
    .slice(0, MAX_LISTED_STREAMS)
    .map(
      (stream) =>
        `From the ${sourceKind === "audit log" ? sourceKind : `${sourceKind} objects`}: ${formatUser(stream.username)}${stream.program && ` (${formatCode(stream.program)})`} sent ${formatCodeList(stream.verbs)} for ${formatCode(formatStreamTarget(stream))} ${describeStreamRate(stream)}.`,
    );
  const omitted = streams.slice(MAX_LISTED_STREAMS);
  const omittedCount = sumBy(omitted, ({ count }) => count);
  return omitted.length > 0
    ? [
        ...lines,
        `And ${formatPlural(omittedCount, "request")} for ${formatPlural(omitted.length, "more target")}.`,
      ]
    : lines;
}

/** Returns the audited writes to `targets`, by descending count. */
function listTargetWrites(targets: WriteTarget[], context: RuleContext): RequestStream[] {
  return (context.clusterData.apiUsage?.streams ?? [])
    .filter((stream) => targets.some((target) => isWriteToTarget(stream, target)))
    .sort((a, b) => b.count - a.count);
}

/** Returns a sentence that names all audited writers of `target`, or "" unless there are several. */
export function describeRivalWriters(target: WriteTarget, context: RuleContext): string {
  const writes = listTargetWrites([target], context).filter(
    ({ resource, turnCount }) => turnCount > 1 && !resource.endsWith("/status"),
  );
  const names = listUnique(writes.map((stream) => formatCaller(stream, context)));
  return names.length > 1 ? ` The audit log shows that ${formatList(names)} write it in turn.` : "";
}

/** Returns evidence of the rate and the callers of the writes of `writer` to `targets`. */
export function describeApiWrites(
  targets: WriteTarget[],
  writer: WorkloadRef,
  context: RuleContext,
): string[] {
  const usage = context.clusterData.apiUsage;
  if (!usage) return [];
  if (usage.sourceKind === "audit log") return describeStreams(listTargetWrites(targets, context), usage);
  const usernames = new Set(
    usage.clients
      .filter((client) =>
        context.callers.listWorkloads(client).map(formatEmitter).includes(formatEmitter(writer)),
      )
      .map(({ username }) => username),
  );
  return usage.operations
    .filter(
      ({ username, verb, resource }) =>
        usernames.has(username) &&
        WRITE_VERBS.includes(verb) &&
        targets.some(({ kind }) => isResourceOfKind(resource, kind)),
    )
    .sort((a, b) => b.requestCount - a.requestCount)
    .slice(0, MAX_LISTED_STREAMS)
    .map(
      ({ username, verb, resource, requestCount }) =>
        `From the APIRequestCount objects: ${formatUser(username)} sent at least ${formatCount(requestCount)} ${formatCode(verb)} requests for any ${formatCode(resource)} in ${formatSeconds(usage.seconds)} (${formatRate((60 * requestCount) / usage.seconds)} or more). They list a user only while it is among the busiest.`,
    );
}
