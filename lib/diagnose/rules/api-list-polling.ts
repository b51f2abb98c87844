import { listUnique } from "../../core/arrays";
import type { Rule } from "../model/rule";
import { diagnoseClients, isAudited, listStreams } from "../text/api-diagnosis";
import { describeStreamRate, formatCaller, formatStreamTarget } from "../text/api-phrases";
import { formatCode, formatList } from "../text/phrases";

const MIN_LISTS = 30;
/** APIRequestCount sums the lists of all namespaces. */
const MIN_LISTS_PER_MINUTE = { audited: 4, counted: 12 };

export const apiListPolling: Rule = {
  id: "api-list-polling",
  documentation: {
    summary: "A client lists a resource repeatedly instead of watching it.",
    evidence:
      "[Sustained](api-load.md#findings) successful lists of one resource: 4 a minute in one namespace in an audit log, or 12 a minute in APIRequestCount objects.",
    lookAlikes:
      "The pages of one list, the lists of informers at start-up, and one list in each of many namespaces.",
    verdict: "`review`",
  },
  severity: 2,
  remedy: "code",
  inspectCluster(context) {
    const minRate = MIN_LISTS_PER_MINUTE[isAudited(context) ? "audited" : "counted"];
    const polls = listStreams(context).filter(
      ({ kind, isSustained, count, perMinute }) =>
        kind === "list" && isSustained && count >= MIN_LISTS && perMinute >= minRate,
    );
    return diagnoseClients(polls, context, (streams) => {
      const [primary] = streams;
      const caller = formatCaller(primary, context);
      return {
        verdict: "review",
        confidence: isAudited(context) ? "high" : "medium",
        title: `${caller} polls ${formatList(listUnique(streams.map(({ resource }) => resource)), 2)} with LIST requests`,
        cause: `${caller} listed ${formatCode(formatStreamTarget(primary))} ${describeStreamRate(primary)}. The API server encodes every matching object for each list, whereas a watch sends only the changes.`,
        fix: "Read from an informer's cache, or watch the resource. If it must poll, poll less often, and with a label or field selector.",
      };
    });
  },
};
