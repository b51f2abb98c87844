import { hash } from "node:crypto";
import { groupBy, listUnique, sumBy } from "../../core/arrays";
import { formatSeconds } from "../../core/format";
import type { RequestStream } from "../../mine/api-load/api-usage";
import { normalizeUsername } from "../../mine/api-load/caller-resolver";
import { mergeSeenRanges } from "../../mine/model/summary";
import type { WorkloadRef } from "../../mine/patterns/workload-resolver";
import type { AnnotatedPattern } from "../model/annotated-pattern";
import { sumCounts } from "../model/extract-facts";
import type { Finding } from "../model/finding";
import type { RuleContext } from "../model/rule-context";
import { buildVerifyCommand } from "../text/commands";
import { describePatternVolume } from "../text/phrases";
import type { RuleMatch } from "./rule-match";

const MAX_EVIDENCE_PATTERNS = 3;
const RATE_LIMIT_NOTE =
  "Event counts are lower bounds: client-go sends 25 events about an object and then one every 5 minutes, so the interval shown comes from its rate limiter, not from the emitter.";
const UNKNOWN_STATE_NOTE = "Its source was not read up to the capture, so it is unknown whether it ended.";

export function createFinding(
  { rule, groupKey, diagnosis, primaryPatterns, claimedPatterns, active, during, actor }: RuleMatch,
  context: RuleContext,
): Finding {
  const primary = primaryPatterns[0];
  const affected = listAffectedWorkloads(primaryPatterns);
  const { namespace, workload } = diagnosis.workloadRef ?? affected[0]!;
  const seenRange = mergeSeenRanges([
    ...primaryPatterns.map(({ pattern }) => pattern),
    ...(diagnosis.requestStreams ?? []),
  ]);
  const logPatterns = claimedPatterns.filter(({ isEvent }) => !isEvent);

  const evidence = [
    ...(diagnosis.evidence ?? []),
    ...primaryPatterns
      .slice(0, MAX_EVIDENCE_PATTERNS)
      .map(
        (annotated) =>
          (affected.length > 1 ? `${annotated.emitterName}: ` : "") + describePatternVolume(annotated),
      ),
  ];
  if (claimedPatterns.some(({ pattern }) => pattern.rateLimited)) evidence.push(RATE_LIMIT_NOTE);
  const { window } = context.clusterData;
  const activePatterns = primaryPatterns.filter(({ pattern }) => pattern.active);
  const stateUnknown =
    active && activePatterns.length > 0 && activePatterns.every(({ pattern }) => pattern.stateUnknown);
  if ((!active || stateUnknown) && window && seenRange.lastSeen) {
    evidence.push(`Last seen ${formatSeconds((window.end - seenRange.lastSeen) / 1000)} before the capture.`);
  }
  if (stateUnknown) evidence.push(UNKNOWN_STATE_NOTE);
  return {
    id: hash("sha256", `${rule.id} ${groupKey}`).slice(0, 12),
    rule: rule.id,
    verdict: diagnosis.verdict,
    confidence: diagnosis.confidence,
    active,
    ...(stateUnknown && { stateUnknown }),
    during,
    namespace,
    workload,
    actor,
    emitter: primary && findEmitter(primary, workload),
    title: diagnosis.title,
    cause: diagnosis.cause,
    fix: diagnosis.fix,
    evidence,
    commands: diagnosis.commands ?? [],
    verify: diagnosis.verify ?? buildVerifyCommand(primary!, context),
    link: diagnosis.link,
    affected: affected.length > 0 ? affected : [{ namespace, workload }],
    patternIds: claimedPatterns.map(({ pattern }) => pattern.id),
    logRecords: sumCounts(logPatterns),
    logBytes: sumBy(logPatterns, ({ pattern }) => pattern.bytes),
    eventOccurrences: sumCounts(claimedPatterns) - sumCounts(logPatterns),
    ...(diagnosis.requestStreams?.[0] && { apiRequests: summarizeRequests(diagnosis.requestStreams) }),
    ...(diagnosis.strayNamespaceObjects && { strayNamespaceObjects: diagnosis.strayNamespaceObjects }),
    ...seenRange,
  };
}

function summarizeRequests(streams: RequestStream[]): Finding["apiRequests"] {
  return {
    count: sumBy(streams, ({ count }) => count),
    usernames: listUnique(streams.map(({ username }) => normalizeUsername(username))),
    verbs: listUnique(streams.flatMap(({ verbs }) => verbs)),
    resources: listUnique(streams.map(({ resource }) => resource)),
    codes: listUnique(streams.flatMap(({ codes }) => codes)),
  };
}

/** Returns undefined if the workload of the finding writes the records itself. */
function findEmitter({ pattern }: AnnotatedPattern, subjectName: string): WorkloadRef | undefined {
  const emitterName = pattern.reporter || pattern.workload;
  // An event does not give the namespace of its reporter.
  return emitterName === subjectName
    ? undefined
    : { namespace: pattern.reporter ? "" : pattern.namespace, workload: emitterName };
}

function listAffectedWorkloads(annotatedPatterns: AnnotatedPattern[]): WorkloadRef[] {
  return groupBy(annotatedPatterns, ({ subjectKey }) => subjectKey)
    .sort((a, b) => sumCounts(b) - sumCounts(a))
    .map(([{ subject }]) => ({ namespace: subject.namespace, workload: subject.workload }));
}
