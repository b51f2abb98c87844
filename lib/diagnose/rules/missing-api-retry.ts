import { extractCaptures } from "../model/extract-facts";
import type { Rule } from "../model/rule";
import { describeFrequency, formatCodeList, formatList } from "../text/phrases";

const MISSING =
  /the server could not find the requested resource|no matches for (?:kind|[\w.-]*\/\w+, Resource)|if kind is a CRD|the server doesn't have a resource type/;
const API =
  /requested resource \(\w+ ([\w.-]+)\)|no matches for kind "([\w.]+)"|Resource=([\w-]+)|(?:list|watch) \*([\w.]*\w)|resource type "([\w.-]+)"/;
const RESOURCE = /requested resource \(\w+ ([\w.-]+)\)/;
/** The same error with an object name in the parentheses refers to one object, not to the API. */
const NAMED_OBJECT = /requested resource \(\w+ [\w.-]+ [\w.:-]+\)/;
const GENERIC_INFORMER = /PartialObjectMetadata/;
const REMOVED_BUILT_IN =
  /\bv\d(?:alpha|beta)\d\.(?:Ingress|IngressClass|CronJob|PodDisruptionBudget|PodSecurityPolicy|HorizontalPodAutoscaler|EndpointSlice|CSI\w+|CustomResourceDefinition|\w+WebhookConfiguration|CertificateSigningRequest|Deployment|DaemonSet|ReplicaSet|StatefulSet|Event|Lease|FlowSchema|PriorityLevelConfiguration|RuntimeClass|StorageClass|VolumeAttachment|APIService)\b|version "(?:extensions|apps|batch|policy|autoscaling|(?:networking|discovery|storage|apiextensions)\.k8s\.io)\/v\d(?:alpha|beta)\d"/;

export const missingApiRetry: Rule = {
  id: "missing-api-retry",
  documentation: {
    summary: "A client keeps listing or watching an API that the cluster does not serve.",
    evidence: "`could not find the requested resource` or `no matches for kind`, with the type.",
    lookAlikes: "One named object not found. An API whose backend is down. An expired resource version.",
    verdict: "`review`; `fix` for a removed built-in version",
  },
  severity: 3,
  remedy: "manifest",
  transient: true,
  getGroupKey: ({ text, subjectKey }) =>
    MISSING.test(text) && !NAMED_OBJECT.test(text) ? subjectKey : undefined,
  explainGroup(annotatedPatterns, context) {
    const [primary] = annotatedPatterns;
    const { workload } = primary.subject;
    const resources = extractCaptures(annotatedPatterns, RESOURCE);
    const apis = resources.length > 0 ? resources : extractCaptures(annotatedPatterns, API);
    const isRemoved = annotatedPatterns.some(({ text }) => REMOVED_BUILT_IN.test(text));
    const isStaleInformer = GENERIC_INFORMER.test(primary.text);
    const apiList = isStaleInformer ? "" : formatCodeList(apis);
    const [reason, fix] = isRemoved
      ? [
          "That version has been removed from Kubernetes, so the feature that uses it is broken.",
          `Upgrade ${workload} to a release that uses the current version.`,
        ]
      : isStaleInformer
        ? [
            "A generic informer was started for a CRD that has since been deleted.",
            `Restart ${workload}, which then watches only what exists.`,
          ]
        : [
            "Its CRD is not installed, or does not serve that version.",
            `If you want the feature, install the CRD for ${apiList || "it"}. If not, turn off the part of ${workload} that watches it.`,
          ];
    return {
      verdict: isRemoved ? "fix" : "review",
      confidence: "high",
      title: `${workload} keeps requesting ${(!isStaleInformer && formatList(apis, 2)) || "an API"}, which the cluster does not serve`,
      cause: `${workload} requests ${apiList || "a resource"} ${describeFrequency(primary)}, and the API server does not serve it. ${reason}`,
      fix,
      commands: [
        {
          purpose: "List the APIs that the cluster serves",
          command: context.formatCommand("api-resources", "-o", "wide"),
        },
      ],
    };
  },
};
