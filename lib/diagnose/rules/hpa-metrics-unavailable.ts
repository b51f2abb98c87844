import { listUnique } from "../../core/arrays";
import { extractCapture, extractInnermostError } from "../model/extract-facts";
import type { Rule } from "../model/rule";
import { formatCode, formatList } from "../text/phrases";

const HPA_REASON = /^Failed(?:Get\w+Metric|ComputeMetricsReplicas)$/;
const HPA_LINE = /failed to compute desired number of replicas/;
const MISSING_REQUEST = /missing request for ([\w./-]+)/;
const API_DOWN = /metrics\.k8s\.io|unable to fetch metrics|no known available metric versions/;

export const hpaMetricsUnavailable: Rule = {
  id: "hpa-metrics-unavailable",
  documentation: {
    summary: "An autoscaler cannot read its metrics, so it does not scale.",
    evidence:
      "`FailedGet…Metric` and `FailedComputeMetricsReplicas`, reported once. Autoscalers that all fail on the metrics API make one finding.",
    lookAlikes: "No metrics for a minute after pods start.",
    verdict: "`fix`",
  },
  severity: 4,
  remedy: "manifest",
  transient: true,
  getGroupKey(annotated) {
    if (!HPA_REASON.test(annotated.reason) && !HPA_LINE.test(annotated.maskedText)) return undefined;
    return API_DOWN.test(annotated.maskedText) ? "metrics API" : annotated.subjectKey;
  },
  explainGroup(annotatedPatterns, context) {
    const [primary] = annotatedPatterns;
    const { namespace, workload } = primary.subject;
    const autoscalers = listUnique(annotatedPatterns.map(({ subject }) => subject.workload));
    const resource = extractCapture(primary.text, MISSING_REQUEST);
    const container = extractCapture(primary.text, /container "?([\w-]+)/);
    const containerText = container ? `container ${formatCode(container)}` : "a container";
    return {
      verdict: "fix",
      confidence: "high",
      title: `Autoscaling fails for ${formatList(autoscalers, 2)}`,
      cause: resource
        ? `Utilisation is measured against requests, and ${containerText} has no ${resource} request. The autoscaler cannot compute a replica count.`
        : `The autoscaler gets no metrics: ${formatCode(extractInnermostError(primary.text))}. It keeps the current replica count regardless of load.`,
      fix: resource
        ? `Give ${containerText} a ${resource} request. Every container in the pod needs one, injected sidecars too.`
        : "Repair the metrics pipeline: metrics-server, or the adapter that serves this metric, and its APIService.",
      commands: resource
        ? []
        : [
            {
              purpose: "Check the metrics APIs",
              command: `${context.formatCommand("get", "apiservices")} | grep metrics`,
            },
          ],
      verify: primary.isEvent
        ? context.formatCommand("describe", `hpa/${workload}`, "-n", namespace)
        : undefined,
    };
  },
};
