import { formatPlural, formatShare } from "../../core/format";
import { isRepeatedFailure } from "../behaviour/persistence";
import type { AnnotatedPattern } from "../model/annotated-pattern";
import { extractInnermostError } from "../model/extract-facts";
import type { Rule } from "../model/rule";
import { formatCode, formatCodeList } from "../text/phrases";
import { describeMessage, formatMessageTitle } from "../text/reports";

/** The score of about 300 log lines, or 15 events, that repeat for an hour. */
const MIN_NOISE_SCORE = 35;

export const unexplainedError: Rule = {
  id: "unexplained-error",
  documentation: {
    summary: "An error or Warning keeps repeating, and neither the catalog nor another rule explains it.",
    evidence:
      "Ten or more that are still happening, or fifty that have ended. Those of one container or reporter with the same innermost error make one finding.",
    lookAlikes: "None: this is what remains.",
    verdict: "`review`, never `quiet`",
  },
  severity: 2,
  remedy: "cluster",
  transient: true,
  getGroupKey(annotated) {
    if (annotated.isExplained || !annotated.isFailure || !isRepeatedFailure(annotated)) return undefined;
    const { namespace, reporter, template } = annotated.pattern;
    // A controller reports one cause on each object that it affects.
    const emitterKey = reporter ? `${namespace} ${reporter}` : annotated.emitterKey;
    return `${emitterKey} ${extractInnermostError(template)}`;
  },
  explainGroup([primary]) {
    const isError = primary.pattern.level === "error" || primary.pattern.level === "fatal";
    return {
      verdict: "review",
      confidence: primary.pattern.level === "info" ? "low" : "medium",
      severity: isError || primary.isEvent ? 2 : 1,
      workloadRef: primary.pattern,
      title: formatMessageTitle(primary, "keeps reporting"),
      cause: `${describeMessage(primary)} No rule explains this ${isError ? "error" : "warning"}, so treat it as a possible fault.`,
      fix: `Start from the innermost error, ${formatCode(extractInnermostError(primary.text))}, and from the lines around the samples. Do not silence it until you know that it is harmless.`,
      evidence: describeSlots(primary),
    };
  },
};

export const unexplainedNoise: Rule = {
  id: "unexplained-noise",
  documentation: {
    summary: "A pattern has a high noise score, and neither the catalog nor another rule explains it.",
    evidence: `A noise score of ${MIN_NOISE_SCORE} or more. Such patterns of one container make one finding, which gives the frequency, call site and slots of the most frequent.`,
    lookAlikes: "None: this is what remains.",
    verdict: "`review`",
  },
  severity: 1,
  remedy: "cluster",
  getGroupKey: (annotated) =>
    annotated.pattern.noise.score >= MIN_NOISE_SCORE && !annotated.isExplained
      ? annotated.emitterKey
      : undefined,
  explainGroup(annotatedPatterns) {
    const [primary] = annotatedPatterns;
    const { noise } = primary.pattern;
    const otherPatternsNote =
      annotatedPatterns.length > 1
        ? ` It has ${formatPlural(annotatedPatterns.length - 1, "more noisy pattern")}.`
        : "";
    return {
      verdict: "review",
      confidence: "low",
      workloadRef: primary.pattern,
      title: formatMessageTitle(primary, "is noisy"),
      cause: `${describeMessage(primary)} ${noise.repetition >= 0.8 ? "Most records are about the same objects." : "Most records are about a different object."} It reports no failure, and no rule explains it.${otherPatternsNote}`,
      fix: "Decide whether anyone reads these. If not, move them to debug level or report only changes. If the work itself should not repeat this often, find what triggers it.",
      evidence: describeSlots(primary),
    };
  },
};

function describeSlots({ pattern, count }: AnnotatedPattern): string[] {
  return pattern.slots.slice(0, 4).map(({ kind, values }) => {
    const [topValue] = values;
    if (topValue?.count === count)
      return `${formatCode(`<${kind}>`)} is always ${formatCode(topValue.text)}.`;
    if (!topValue || topValue.count < count / 20) return `${formatCode(`<${kind}>`)} has no dominant value.`;
    return `${formatCode(`<${kind}>`)} varies: ${formatCodeList(values.slice(0, 3).map(({ text }) => text))}; the first makes up ${formatShare(topValue.count / count)}.`;
  });
}
