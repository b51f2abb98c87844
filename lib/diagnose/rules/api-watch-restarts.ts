import { listUnique } from "../../core/arrays";
import type { RequestStream } from "../../mine/api-load/api-usage";
import { parseNodeUser } from "../../parse/kubernetes/api-request";
import type { Rule } from "../model/rule";
import { diagnoseClients, isAudited, listStreams } from "../text/api-diagnosis";
import { describeStreamRate, formatCaller, formatStreamTarget } from "../text/api-phrases";
import { formatCode, formatList } from "../text/phrases";

const MIN_WATCHES = 20;
/** APIRequestCount has no durations. Its rate equals that of 900 healthy watches. */
const MIN_WATCHES_PER_MINUTE = { audited: 2, counted: 120 };

export const apiWatchRestarts: Rule = {
  id: "api-watch-restarts",
  documentation: {
    summary: "A client's watch keeps ending early and starting again.",
    evidence:
      "An audit log with [sustained](api-load.md#findings) watches of one target that end within a minute, at 2 a minute or more. In APIRequestCount objects, 120 watches of one resource a minute.",
    lookAlikes:
      "client-go renews each watch after 5 to 10 minutes. A kubelet has one watch for each mounted Secret and ConfigMap.",
    verdict: "`review`",
  },
  severity: 2,
  remedy: "code",
  inspectCluster(context) {
    const hasDurations = isAudited(context);
    const isFrequent = ({ perMinute, username }: RequestStream): boolean =>
      hasDurations
        ? perMinute >= MIN_WATCHES_PER_MINUTE.audited
        : perMinute >= MIN_WATCHES_PER_MINUTE.counted && !parseNodeUser(username);
    const restarts = listStreams(context).filter(
      (stream) =>
        stream.kind === "watch" && stream.isSustained && stream.count >= MIN_WATCHES && isFrequent(stream),
    );
    return diagnoseClients(restarts, context, (streams) => {
      const [primary] = streams;
      const caller = formatCaller(primary, context);
      const qualification = hasDurations
        ? "Each ended within a minute, and a healthy watch lasts 5 to 10 minutes."
        : "Either its watches end early, or it has about a thousand at once. An audit log has their durations.";
      return {
        verdict: "review",
        confidence: hasDurations ? "high" : "low",
        title: `${caller} keeps restarting its watch of ${formatList(listUnique(streams.map(({ resource }) => resource)), 2)}`,
        cause: `${caller} started a watch of ${formatCode(formatStreamTarget(primary))} ${describeStreamRate(primary)}. ${qualification}`,
        fix: `Keep one watch open, and resume it from the last ${formatCode("resourceVersion")}. Look for a client timeout that also applies to watches, an informer that is created on each sync, or a proxy that closes idle connections.`,
      };
    });
  },
};
