import { formatPlural } from "../../core/format";
import { findCompetingWriters, listWriteLoops } from "../behaviour/api-writes";
import type { Rule } from "../model/rule";
import {
  buildWrittenObjectCommand,
  createWriteMessageFinder,
  diagnoseClients,
  listStreams,
} from "../text/api-diagnosis";
import { describeStreamRate, formatCaller, formatStreamTarget } from "../text/api-phrases";
import { formatCode } from "../text/phrases";

export const apiRepeatedWrites: Rule = {
  id: "api-repeated-writes",
  documentation: {
    summary: "A client updates or patches the same object again and again.",
    evidence:
      "An audit log with 20 or more [sustained](api-load.md#findings) successful writes to one object, at 1 a minute or more, or 12 for a status.",
    lookAlikes:
      "Lease renewals, older leader-election locks, node heartbeats, Event counts and dry runs. A loop that the client also logs is a `noop-update-loop`.",
    verdict: "`review`, because request metadata does not show whether the object changed",
  },
  severity: 3,
  remedy: "code",
  inspectCluster(context) {
    const contested = new Set(findCompetingWriters(listStreams(context)).flat());
    return diagnoseClients(
      listWriteLoops(listStreams(context)).filter((stream) => !contested.has(stream)),
      context,
      ([primary, ...others]) => {
        const [caller, target] = [formatCaller(primary, context), formatStreamTarget(primary)];
        const otherObjects = others.length > 0 ? ` and ${formatPlural(others.length, "more object")}` : "";
        return {
          verdict: "review",
          confidence: "medium",
          title: `${caller} keeps writing ${target}${otherObjects}`,
          cause: `${caller} wrote ${formatCode(target)} ${describeStreamRate(primary)}. A controller that has converged has nothing to write. Each request passes admission, and each change reaches etcd and every watcher.`,
          fix: `Read the object twice. If ${formatCode("resourceVersion")} is the same, the writes change nothing: compare with the stored object before writing. If only a timestamp or the order of a list differs, stop writing that field.`,
          commands: [buildWrittenObjectCommand(primary, context)],
        };
      },
      createWriteMessageFinder(context),
    );
  },
};
