import { extractCaptures, listWorkloads } from "../model/extract-facts";
import { formatCodeList, formatList } from "../text/phrases";
import { createFaultRule } from "./fault-rule";

const GROUP =
  /([a-z][\w-]*(?:\.[\w-]+)+)\/v\d\w*: (?:the server|stale)|\bv\d\w*\.([a-z][\w-]*(?:\.[\w-]+)+)|\(\w+ \w+\.([\w.-]+)/;

export const aggregatedApiUnavailable = createFaultRule({
  id: "aggregated-api-unavailable",
  documentation: {
    summary: "An API is registered, but its backend does not respond.",
    evidence: "`currently unable to handle the request` and failed discovery. All callers make one finding.",
    lookAlikes: "An API that is not installed at all.",
  },
  severity: 4,
  remedy: "cluster",
  transient: true,
  // One server usually serves many groups of one domain, which then fail together.
  getSharedKey: (annotated) =>
    extractCaptures([annotated], GROUP)[0]?.replace(/^.*\.(?=openshift\.io$)/, "") ?? "unnamed",
  describeFault(annotatedPatterns, context) {
    const groups = extractCaptures(annotatedPatterns, GROUP);
    return {
      title: `${groups.length > 0 ? `The API ${formatList(groups, 1)}` : "An aggregated API"} is unavailable`,
      cause: `The API server cannot reach the backend of ${formatCodeList(groups) || "an aggregated API"}, as ${formatList(listWorkloads(annotatedPatterns))} reports. Discovery fails for every client, and namespaces cannot finish deleting.`,
      fix: "Restore the pods behind the APIService. If its product was uninstalled, delete the leftover APIService.",
      commands: [
        {
          purpose: "List the unavailable APIServices",
          command: `${context.formatCommand("get", "apiservices")} | grep -v True`,
        },
      ],
    };
  },
});
