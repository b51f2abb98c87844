import type { Report } from "../../analysis/report";
import { deduplicateBy, sumBy } from "../../core/arrays";
import { MINUTE_MS, formatEmitter, formatPlural } from "../../core/format";
import type { Finding } from "../../diagnose/model/finding";
import { slicePattern } from "../../explore/slice-pattern";
import { type CoverageIndex, getSourceKey } from "../../mine/patterns/coverage-index";
import type { Pattern } from "../../mine/patterns/pattern";
import { type AlertDetails, type Condition, getCollectionPath } from "../alert";

/** A condition that holds in one evaluation. */
export interface Signal {
  condition: Condition;
  /** See `Alert.key`. */
  key: string;
  /** `new` opens an alert, and `preexisting` a suppressed one. `continuing` only keeps an alert of its condition open. */
  state: "new" | "preexisting" | "continuing";
  namespace: string;
  workload: string;
  details: AlertDetails;
}

/** The input of one evaluation. */
export interface DetectionContext {
  collectionId: string;
  report: Report;
  /** The active patterns that are not muted. */
  patterns: Pattern[];
  /** The active findings that are not muted. */
  findings: Finding[];
  findingByPatternId: Map<string, Finding>;
  coverage: CoverageIndex;
  /** The start of the collection's lookback. */
  dataStartedAt: number;
  /** The time of the collection's first evaluation. */
  alertingStartedAt: number;
  now: number;
}

const MAX_TITLE_TEMPLATE_LENGTH = 100;
const RATE_PERIOD_MS = 5 * MINUTE_MS;

/** Returns the end of the records of `pattern` that were read. With node agents or polling, it precedes the current time. */
export function getReadEnd(pattern: Pattern, coverage: CoverageIndex): number {
  return Math.max(coverage.getEnd(pattern), (pattern.lastSeen ?? 0) + 1);
}

export function sliceByTime(pattern: Pattern, start: number, end: number): Pattern | undefined {
  return slicePattern(pattern, { start, end }, () => true);
}

/** Returns the rate of `pattern` in the `durationMs` before `end`. */
export function computeRate(pattern: Pattern, end: number, durationMs: number): number {
  return ((sliceByTime(pattern, end - durationMs, end)?.count ?? 0) * MINUTE_MS) / durationMs;
}

export function describeRate({ kind }: Pick<Pattern, "kind">, ratePerMinute: number): string {
  const [count, unit] = ratePerMinute < 1 ? [60 * ratePerMinute, "h"] : [ratePerMinute, "min"];
  return `${formatPlural(Math.round(count), kind === "log" ? "log record" : "event")}/${unit}`;
}

/** Describes the rate of `patterns` in the last five minutes, or since their first record if that is later. */
export function describeRecentRate(patterns: Pattern[], { coverage }: DetectionContext): string {
  const computeRecentRate = (pattern: Pattern): number => {
    const end = getReadEnd(pattern, coverage);
    const ageMs = end - (pattern.firstSeen ?? -Infinity);
    return computeRate(pattern, end, Math.max(MINUTE_MS, Math.min(RATE_PERIOD_MS, ageMs)));
  };
  const descriptions = (["log", "event"] as const).flatMap((kind) => {
    const rate = sumBy(patterns, (pattern) => (pattern.kind === kind ? computeRecentRate(pattern) : 0));
    return rate > 0 ? describeRate({ kind }, rate) : [];
  });
  return descriptions.join(", ") || "No records in the last 5 minutes";
}

/** Returns the fields that describe `finding`. `patterns` are those of its patterns that meet the condition. */
export function describeFinding(
  finding: Finding,
  patterns: Pattern[],
  condition: Condition,
  rate: string,
  { collectionId }: DetectionContext,
): Omit<Signal, "state"> {
  const { id, namespace, workload, title, cause, fix, link } = finding;
  const path = `${getCollectionPath(collectionId)}/findings/${id}`;
  return {
    condition,
    key: `finding/${id}`,
    namespace,
    workload,
    details: { title, cause, rate, fix, path, documentationUrl: link, ...listSubjects(patterns, condition) },
  };
}

/** Returns the fields that describe `pattern`. The cause and the fix are those of its finding, if it has one. */
export function describePatternCause(
  pattern: Pattern,
  condition: Condition,
  rate: string,
  context: DetectionContext,
): Omit<Signal, "state"> {
  const { id, namespace, workload, reason, template, explanation } = pattern;
  const message = reason ? `${reason}: ${template}` : template;
  const shortMessage =
    message.length > MAX_TITLE_TEMPLATE_LENGTH ? `${message.slice(0, MAX_TITLE_TEMPLATE_LENGTH)}…` : message;
  const title = `${formatEmitter(pattern)} ${condition === "flood" ? "is flooding" : "exceeds a budget"}: ${shortMessage}`;
  const finding = context.findingByPatternId.get(id);
  if (finding?.active) {
    const signal = describeFinding(finding, [pattern], condition, rate, context);
    return { ...signal, namespace, workload, details: { ...signal.details, title } };
  }
  return {
    condition,
    key: `pattern/${id}`,
    namespace,
    workload,
    details: {
      title,
      cause: explanation?.text ?? `Unknown. No rule explains \`${message}\`.`,
      rate,
      fix: "Read the pattern's samples, and check what changed in the workload when it began.",
      path: `${getCollectionPath(context.collectionId)}/patterns/${id}`,
      documentationUrl: explanation?.link,
      ...listSubjects([pattern], condition),
    },
  };
}

function listSubjects(
  patterns: Pattern[],
  condition: Condition,
): Pick<AlertDetails, "conditions" | "patternIds" | "floodEndRates" | "sources"> {
  return {
    conditions: [condition],
    patternIds: patterns.map(({ id }) => id),
    floodEndRates: {},
    sources: deduplicateBy(patterns, getSourceKey).map(({ kind, namespace, workload, container }) => ({
      kind,
      namespace,
      workload,
      container,
    })),
  };
}
