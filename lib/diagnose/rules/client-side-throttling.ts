import { listUnique, sumBy } from "../../core/arrays";
import { formatPlural, formatSeconds } from "../../core/format";
import type { AnnotatedPattern } from "../model/annotated-pattern";
import { extractCaptures } from "../model/extract-facts";
import type { Diagnosis, Rule } from "../model/rule";
import type { RuleContext } from "../model/rule-context";
import { adviseLowerLevel } from "../text/level-advice";
import { describeFrequency, formatCode, formatCodeList } from "../text/phrases";

const THROTTLED =
  /due to client-side throttling|Throttling request took|Waited before sending request.*client-side throttling/;
const URL_PATH = /https?:\/\/[^/\s]+(\/[^\s"?]*)/;
const DISCOVERY = /^\/(?:api(?:\/v1)?|apis(?:\/[^/]+\/[^/]+)?)$/;
const RESOURCE = /^\/(?:api\/v1|apis\/[^/]+\/[^/]+)\/(?:namespaces\/[^/]+\/)?([^/]+)/;
const UNIT_SECONDS: Record<string, number> = { ms: 0.001, s: 1, m: 60 };
/** client-go logs a shorter wait only at `-v=3` or more. */
const LONG_WAIT_SECONDS = 1;

export const clientSideThrottling: Rule = {
  id: "client-side-throttling",
  documentation: {
    summary: "A client makes more requests than its own rate limit allows, and waits.",
    evidence:
      "client-go's throttling line, in any of its formats. The URLs distinguish discovery from a loop, and longer waits rank higher.",
    lookAlikes: "HTTP 429 from the server, cloud API limits, and one burst at start-up.",
    verdict: "`fix`; `review` for waits below a second, which only a raised verbosity prints",
  },
  severity: 3,
  remedy: "code",
  transient: true,
  minCount: 20,
  getGroupKey: ({ text, emitterKey }) => (THROTTLED.test(text) ? emitterKey : undefined),
  explainGroup(annotatedPatterns, context) {
    const [primary] = annotatedPatterns;
    const { emitterName } = primary;
    const paths = extractCaptures(annotatedPatterns, URL_PATH);
    const isDiscovery = paths.filter((path) => DISCOVERY.test(path)).length > paths.length / 2;
    const resources = listUnique(paths.flatMap((path) => RESOURCE.exec(path)?.[1] ?? []));
    const waits = annotatedPatterns.flatMap(parseWaitSeconds).sort((a, b) => a - b);
    const medianWaitSeconds = waits[waits.length >> 1] ?? 0;
    if (waits.length > 0 && medianWaitSeconds < LONG_WAIT_SECONDS)
      return explainBriefWaits(primary, medianWaitSeconds, context);
    return {
      verdict: "fix",
      confidence: "high",
      severity: annotatedPatterns.some(({ isSustained }) => isSustained) ? 3 : 1,
      title: `${emitterName} is throttled by its client-side API rate limit`,
      cause: `${emitterName} waits for its client-side rate limiter ${describeFrequency(primary)}${medianWaitSeconds > 0 ? `, typically for ${formatSeconds(medianWaitSeconds)}` : ""}. ${isDiscovery ? "The requests are API discovery, which requests every API group in turn." : `The requests are for ${formatCodeList(resources) || "ordinary objects"}.`} The delay is real, and the API server is not the cause.`,
      fix: isDiscovery
        ? "Cache discovery and reuse one client, or upgrade to a client-go with aggregated discovery. Failing that, raise the burst above the number of API groups."
        : `Read ${formatCodeList(resources, 2) || "those objects"} from an informer's cache, and look for a loop that fetches them on every sync. Only then raise ${formatCode("QPS")} and ${formatCode("Burst")}.`,
      evidence: [
        `client-go logs only a sample of its waits, so there were more than these ${formatPlural(
          sumBy(annotatedPatterns, ({ count }) => count),
          "line",
        )}.`,
      ],
    };
  },
};

function explainBriefWaits(
  primary: AnnotatedPattern,
  medianWaitSeconds: number,
  context: RuleContext,
): Diagnosis {
  const { advice, commands } = adviseLowerLevel(primary, context);
  return {
    verdict: "review",
    confidence: "high",
    severity: 1,
    remedy: "cluster",
    title: `${primary.emitterName} logs each brief wait for its API rate limit`,
    cause: `${primary.emitterName} waits for its client-side rate limiter ${describeFrequency(primary)}, typically for ${formatSeconds(medianWaitSeconds)}. That is the limiter's normal operation, which client-go logs only at ${formatCode("-v=3")} or more.`,
    fix: advice,
    commands,
  };
}

/** Parses the wait duration of each stored message. */
function parseWaitSeconds({ messages }: AnnotatedPattern): number[] {
  return messages.flatMap(({ text }) => {
    const duration = /(?:Waited for |took |delay=")([\d.ms]+)/.exec(text)?.[1] ?? "";
    const parts = [...duration.matchAll(/([\d.]+)(ms|s|m)/g)];
    return parts.length > 0
      ? [sumBy(parts, ([, amount, unit]) => Number(amount) * UNIT_SECONDS[unit!]!)]
      : [];
  });
}
