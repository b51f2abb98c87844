import { isGenericEntry } from "../../catalog/entry";
import { isLevelAtLeast } from "../../parse/log/level";
import type { AnnotatedPattern } from "../model/annotated-pattern";
import { extractCaptures } from "../model/extract-facts";
import { suggestsWaitOrRetry } from "../model/failure-keywords";
import type { Diagnosis, Rule } from "../model/rule";
import { describeFrequency, formatCode, formatCodeList } from "../text/phrases";
import { describeMessage, formatMessageTitle } from "../text/reports";

const NAMESERVER_LIMIT = /(?:Nameserver|Search Line) limits (?:were )?exceeded/i;
const NO_CLUSTER_DNS = /does not have ClusterDNS IP configured/;
const NO_ENDPOINTS = /Service "([^"]+)" does not have any active Endpoint/i;
const CONFIG_WARNING =
  /deprecat|ignor(?:ed|ing)|skipping|not (?:set|specified|configured|defined|provided|enabled|supported|recommended)|\bunset\b|\bno \w+(?: \w+)? (?:matching|configured|specified|defined|found)|unknown field|unrecogni[sz]ed|(?:using|use) (?:the )?default|defaulting|fall(?:ing|s)? back|disabled|insecure|no effect|does not (?:have|contain)|is (?:missing|empty)|would violate|consider |advised|recommended|(?:n't|not) (?:a )?(?:known|recogni|used)|\bunused\b|\bunsupported\b/i;
const SETTING =
  /\b(?:config\w*|setting|option|flag|annotation|field|parameter|property|variable|feature gate)s?\b/i;
/** Specific enough to count as a warning at any log level. */
const FALLBACK =
  /\busing \S+(?: \S+)? instead\b|(?:using|use) (?:the )?default|defaulting|fall(?:ing|s)? back|\bis deprecated\b/i;
const IGNORED_SETTING = /deprecat|ignor(?:ed|ing)|unknown field|no effect/i;
const FAILURE_KEYWORD = /fail|error|unable|cannot|could not|refused|denied|time(?:d )?out/i;

export const staticConfigWarning: Rule = {
  id: "static-config-warning",
  documentation: {
    summary: "A warning about an unchanged setting is repeated at every sync or reload.",
    evidence:
      "The same warning, steadily, about something ignored, unset, defaulted or unsupported, with no failure beside it.",
    lookAlikes:
      "A Service without endpoints is harmless when scaled down on purpose, and otherwise an outage. A missing cluster DNS address reads like the name-server limit, but breaks lookups.",
    verdict: "`review`; `fix` for a missing cluster DNS address",
  },
  severity: 2,
  remedy: "manifest",
  minCount: 20,
  getGroupKey(annotated) {
    if (reportsMissingClusterDns(annotated)) return `${annotated.pattern.namespace} cluster DNS`;
    if (NAMESERVER_LIMIT.test(annotated.maskedText)) return `${annotated.pattern.namespace} name servers`;
    if (annotated.pattern.noise.repetition < 0.9 || !annotated.isSustained) return undefined;
    const entry = annotated.catalogEntry;
    if (entry?.class === "fault") return undefined;
    const isOwnMisconfiguration =
      entry?.class === "misconfiguration" && !isGenericEntry(entry) && !annotated.isEvent;
    const message = annotated.maskedTemplate;
    const { level } = annotated.pattern;
    // An error or a Warning event about something missing usually reports a failure.
    const isAboutSetting =
      level === "warning" && !annotated.isEvent
        ? CONFIG_WARNING.test(message) || (SETTING.test(message) && !suggestsWaitOrRetry(message))
        : FALLBACK.test(message) || (isLevelAtLeast(level, "warning") && IGNORED_SETTING.test(message));
    if (!(isAboutSetting || isOwnMisconfiguration) || FAILURE_KEYWORD.test(message)) return undefined;
    const hasNoFailingPeer = !annotated.peers.some(({ maskedTemplate }) =>
      FAILURE_KEYWORD.test(maskedTemplate),
    );
    return hasNoFailingPeer
      ? `${annotated.emitterKey} ${annotated.pattern.source?.split(":")[0]}`
      : undefined;
  },
  explainGroup(annotatedPatterns) {
    const [primary] = annotatedPatterns;
    if (reportsMissingClusterDns(primary) || NAMESERVER_LIMIT.test(primary.text)) return explainDns(primary);
    const services = extractCaptures(annotatedPatterns, NO_ENDPOINTS);
    return {
      verdict: "review",
      confidence: "medium",
      title: formatMessageTitle(primary, "keeps warning"),
      cause: `${describeMessage(primary)} It reads the same setting or object at each sync, so the repeats add no information.`,
      fix:
        services.length > 0
          ? `If ${formatCodeList(services)} should be serving, this is an outage: check the pods and the selector. If they are scaled down on purpose, remove the Ingress rules that point at them.`
          : "Correct or remove the setting that the message names. In the code, warn once, or when the setting changes.",
    };
  },
};

/** The only fault of this rule. A `quiet` known issue cannot override it. */
export function reportsMissingClusterDns(annotated: AnnotatedPattern): boolean {
  return NO_CLUSTER_DNS.test(annotated.maskedText);
}

function explainDns(primary: AnnotatedPattern): Diagnosis {
  if (reportsMissingClusterDns(primary)) {
    return {
      verdict: "fix",
      confidence: "high",
      severity: 5,
      remedy: "cluster",
      title: "The kubelet has no cluster DNS address",
      cause:
        "Pods that ask for cluster DNS get the node's resolver instead, so they cannot look up Services.",
      fix: `Set ${formatCode("clusterDNS")} in the kubelet's configuration to the address of the DNS Service.`,
    };
  }
  return {
    verdict: "review",
    confidence: "high",
    remedy: "cluster",
    title: "A node's resolv.conf has more entries than a pod can use",
    cause: `The kubelet leaves out the surplus name servers or search domains, and warns at each pod sync, ${describeFrequency(primary)}. Lookups work as long as the remaining ones are enough.`,
    fix: `Trim the node's ${formatCode("resolv.conf")} to three name servers and the search domains you need, or point the kubelet's ${formatCode("resolvConf")} at a shorter file.`,
  };
}
