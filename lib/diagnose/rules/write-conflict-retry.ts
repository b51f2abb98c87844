import { extractFacts } from "../model/extract-facts";
import type { Rule } from "../model/rule";
import { describeFrequency, formatCode, formatCodeList } from "../text/phrases";

const MODIFIED = /the object has been modified/;
const TARGET = /Operation cannot be fulfilled on ([\w.-]+) "([^"]+)"/;
const FIGHT_SECONDS = 120;

export const writeConflictRetry: Rule = {
  id: "write-conflict-retry",
  documentation: {
    summary: "A controller updates an object from a stale copy, gets HTTP 409 and tries again.",
    evidence: "`the object has been modified`, with the resource and name.",
    lookAlikes:
      "A failed UID precondition (the object was replaced), and conflicts on a Lease (an election).",
    verdict: "`review`; `fix` when one object conflicts steadily, at least every two minutes",
  },
  severity: 2,
  remedy: "code",
  transient: true,
  getGroupKey: (annotated) =>
    MODIFIED.test(annotated.maskedText) &&
    !/ on leases\.|update lock|leaderelection/.test(`${annotated.text} ${annotated.pattern.source}`)
      ? annotated.subjectKey
      : undefined,
  explainGroup(annotatedPatterns) {
    const [primary] = annotatedPatterns;
    const { workload } = primary.subject;
    const targets = extractFacts(annotatedPatterns, (text) => TARGET.exec(text)?.slice(1).join("/")).map(
      ({ fact }) => fact,
    );
    const isSteady = primary.isSustained && primary.secondsPerSubject <= FIGHT_SECONDS;
    return {
      verdict: isSteady ? "fix" : "review",
      confidence: "high",
      title: `${workload} ${isSteady ? "keeps hitting" : "occasionally hits"} write conflicts`,
      cause: `${workload} updates ${formatCodeList(targets) || "an object"} from a stale copy, and the API server rejects it with HTTP 409, ${describeFrequency(primary)}. ${isSteady ? "At this rate the cause is systematic: it writes twice in one pass, or another controller keeps writing the same object." : "A retry succeeds, so occasional conflicts are harmless."}`,
      fix: `In the controller, use a patch rather than an update, write once in each pass, and requeue on a conflict without logging an error.${isSteady ? ` Check ${formatCode("managedFields")} of the object for a second writer.` : ""}`,
    };
  },
};
