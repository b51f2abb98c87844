import { formatPlural } from "../../core/format";
import { isCatalogRoutine } from "../evidence/routine-evidence";
import { parseWrites } from "../behaviour/writes";
import type { Rule } from "../model/rule";
import { describeFrequency, formatCode } from "../text/phrases";

/** Reasons with which Kubernetes' own controllers report real state changes. */
const STATE_CHANGE_REASON =
  /^(?:Pull(?:ing|ed)|Created|Started|Killing|Scheduled|BackOff|Successful(?:Create|Delete|Rescale|\w+Volume)|ScalingReplicaSet|SawCompletedJob|Completed|AddedInterface|LeaderElection|Node[A-Z]\w+|Starting|RegisteredNode|OperatorStatusChanged)$/;
const IN_PROGRESS_KEYWORD = /wait|pending|retry|progress|requeu|\bnot\b|\bno (?!change)/i;

export const successEventEverySync: Rule = {
  id: "success-event-every-sync",
  documentation: {
    summary: "A controller records a Normal event on every pass, whether or not anything changed.",
    evidence:
      "The same Normal event about the same object, at a steady interval, with no Warning about that workload.",
    lookAlikes:
      "library-go's `<Kind>Updated` follows a real write. An announcement whose node alternates is a failover. A pod's lifecycle events are real work.",
    verdict: "`quiet` for a routine event of the catalog; otherwise `review`",
  },
  severity: 2,
  remedy: "code",
  minCount: 15,
  getGroupKey(annotated, context) {
    if (!annotated.isEvent || annotated.pattern.noise.repetition < 0.9 || annotated.pattern.regularity < 0.5)
      return undefined;
    const isStateChange = STATE_CHANGE_REASON.test(annotated.reason) || parseWrites(annotated).length > 0;
    if (
      isStateChange ||
      annotated.mayReportFailure ||
      IN_PROGRESS_KEYWORD.test(`${annotated.reason} ${annotated.maskedTemplate}`)
    )
      return undefined;
    const { variants, instances, samples } = annotated.pattern;
    // A variant holds only the first line, so samples are compared too.
    const texts = new Set(samples.map(({ text }) => text.replace(/\S*\d\S*/g, "")));
    const hasOneMessageEach = Math.max(variants.length, texts.size) <= instances.length;
    const hasWarnings = context
      .getPatterns(annotated.subject)
      .some((other) => other.isEvent && other.isFailure && other.pattern.active);
    const { namespace, reporter } = annotated.pattern;
    if (!hasOneMessageEach || hasWarnings || !annotated.isSustained) return undefined;
    return `${namespace} ${reporter}${isCatalogRoutine(annotated) ? " routine" : ""}`;
  },
  explainGroup(annotatedPatterns) {
    const [primary] = annotatedPatterns;
    const reporter = primary.pattern.reporter || primary.subject.workload;
    const objects = new Set(
      annotatedPatterns.flatMap(({ pattern }) => pattern.instances.map(({ name }) => name)),
    );
    const routineEntry = isCatalogRoutine(primary) ? primary.catalogEntry : undefined;
    return {
      verdict: routineEntry ? "quiet" : "review",
      confidence: routineEntry ? "high" : "medium",
      title: `${reporter} records ${primary.reason} on every sync`,
      cause: `${reporter} records the same ${formatCode(primary.reason)} event ${describeFrequency(primary)} for ${formatPlural(objects.size, "object")}, and no Warning accompanies it. Each one is a write to etcd, and makes important events harder to find.${routineEntry ? ` ${routineEntry.meaning}` : ""}`,
      link: routineEntry?.link,
      fix: `${routineEntry ? "" : `First check that the ${formatCode("resourceVersion")} of what it manages stays the same: if it changes, these are real writes. `}Have ${reporter} record the event only when something changes. A longer sync interval reduces the event rate until then.`,
    };
  },
};
