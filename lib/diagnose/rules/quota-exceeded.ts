import { extractCapture, listWorkloads } from "../model/extract-facts";
import { formatCode, formatList } from "../text/phrases";
import { createFaultRule } from "./fault-rule";

const QUOTA = /(?:exceeded|failed) quota: ([a-z\d][\w.-]*)/;

export const quotaExceeded = createFaultRule({
  id: "quota-exceeded",
  documentation: {
    summary: "A ResourceQuota refuses new objects.",
    evidence: "`exceeded quota` or `failed quota`, with the quota's name and the amounts.",
    lookAlikes: "An RBAC denial, which also says forbidden.",
  },
  severity: 4,
  remedy: "cluster",
  minCount: 3,
  matchesPattern: ({ maskedText }) => QUOTA.test(maskedText),
  getSharedKey: ({ text, subject }) => `${subject.namespace} ${extractCapture(text, QUOTA)}`,
  describeFault(annotatedPatterns, context) {
    const { text, subject, isEvent } = annotatedPatterns[0];
    const quota = extractCapture(text, QUOTA)!;
    const lacksRequests = text.includes("must specify");
    const detail = extractCapture(text, /(requested: [^"]+|must specify [^"]+)/);
    return {
      title: `Quota ${quota} blocks ${formatList(listWorkloads(annotatedPatterns), 2)}`,
      cause: `ResourceQuota ${formatCode(quota)} refuses what ${subject.workload} creates${detail ? `: ${formatCode(detail)}` : ""}. The controller retries, and the workload stays below its desired replica count.`,
      fix: lacksRequests
        ? "Set the requests and limits that the quota requires, or give the namespace defaults with a LimitRange."
        : `Raise ${formatCode(quota)}, lower the requests, or free what other workloads hold.`,
      commands: isEvent
        ? [
            {
              purpose: "Compare use with the quota",
              command: context.formatCommand("describe", `resourcequota/${quota}`, "-n", subject.namespace),
            },
          ]
        : [],
    };
  },
});
