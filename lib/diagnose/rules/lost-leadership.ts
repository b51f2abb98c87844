import { extractCaptures } from "../model/extract-facts";
import { describeFrequency, formatCodeList } from "../text/phrases";
import { createFaultRule } from "./fault-rule";

const LOST =
  /failed to renew lease|leader ?election lost|lost (?:the )?(?:leader(?:ship| election| lease)|master)\b/i;

export const lostLeadership = createFaultRule({
  id: "lost-leadership",
  documentation: {
    summary: "A leader could not renew its lease, and stepped down or exited.",
    evidence: "`failed to renew lease` or `leader election lost`, at any level.",
    lookAlikes:
      "A standby that fails to acquire a lease that another pod holds. A leader that is being shut down.",
  },
  severity: 4,
  remedy: "cluster",
  transient: true,
  minCount: 1,
  matchesPattern: ({ maskedText, pattern }) =>
    // library-go also logs "leader election lost", as a warning, on every graceful shutdown.
    LOST.test(maskedText) &&
    !/context canceled/.test(maskedText) &&
    !(pattern.level === "warning" && /^leader election lost$/.test(maskedText)),
  describeFault(annotatedPatterns) {
    const { workload } = annotatedPatterns[0].subject;
    const lease = formatCodeList(extractCaptures(annotatedPatterns, /renew lease "?([\w.-]+\/[\w.-]*\w)/i));
    return {
      title: `${workload} lost its leadership`,
      cause: `${workload} could not renew ${lease ? `the lease ${lease}` : "its lease"} before the renew deadline, ${describeFrequency(annotatedPatterns[0])}. Most controllers then exit, and nothing is reconciled until a new leader is elected.`,
      fix: "Find out why the API server was slow or unreachable at those times: etcd, the network, or a CPU limit on this pod. A longer renew deadline tolerates short outages, but does not remove their cause.",
    };
  },
});
