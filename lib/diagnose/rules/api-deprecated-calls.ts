import { listUnique } from "../../core/arrays";
import type { RequestStream } from "../../mine/api-load/api-usage";
import { isControlPlaneClient } from "../../mine/api-load/caller-resolver";
import type { StreamGroup } from "../behaviour/api-writes";
import type { Rule } from "../model/rule";
import type { RuleContext } from "../model/rule-context";
import {
  type StreamExplanation,
  diagnoseClients,
  isPlatformClient,
  listClientMessages,
  listStreams,
} from "../text/api-diagnosis";
import { describeStreamRate, formatCaller } from "../text/api-phrases";
import { formatCode, formatCodeList, formatList } from "../text/phrases";
import { isRemovedByNextUpgrade } from "./deprecated-api-warning";

const STORAGE_MIGRATOR = /^system:serviceaccount:[^:]*storage-version-migrator[^:]*:/;

export const apiDeprecatedCalls: Rule = {
  id: "api-deprecated-calls",
  documentation: {
    summary: "A client calls an API version that a later Kubernetes release removes.",
    evidence:
      "The `k8s.io/removed-release` annotation of an audit event, or `status.removedInRelease` of an APIRequestCount object.",
    lookAlikes:
      "The control plane and the storage version migrator, which read every API that is served. A deprecation without a removal release. A call that the client also logs is a `deprecated-api-warning`.",
    verdict:
      "`review`; `fix` when the cluster's next minor release removes an API that is in use outside the platform",
  },
  severity: 2,
  remedy: "code",
  inspectCluster: (context) =>
    diagnoseClients(
      listStreams(context).filter(blocksUpgrade),
      context,
      (streams) => explainCalls(streams, context),
      (stream) =>
        listClientMessages(stream, context, /\bis deprecated\b/, stream.deprecatedApi.split(".")[1] ?? ""),
    ),
};

function blocksUpgrade(stream: RequestStream): boolean {
  return stream.removedIn !== "" && !isControlPlaneClient(stream) && !STORAGE_MIGRATOR.test(stream.username);
}

function explainCalls(streams: StreamGroup, context: RuleContext): StreamExplanation {
  const [primary] = streams;
  const caller = formatCaller(primary, context);
  const apis = listUnique(streams.map(({ deprecatedApi }) => deprecatedApi));
  const isImminent = streams.some(
    ({ active, removedIn }) => active && isRemovedByNextUpgrade(removedIn, context),
  );
  return {
    verdict: isImminent && !isPlatformClient(primary, context) ? "fix" : "review",
    confidence: "high",
    severity: isImminent ? 3 : 2,
    title: `${caller} calls ${formatList(apis, 2)}, which Kubernetes ${primary.removedIn} removes`,
    cause: `${caller} called ${formatCode(primary.deprecatedApi)} ${describeStreamRate(primary)}. It works today, and stops working in Kubernetes ${primary.removedIn}.`,
    fix: `Move it from ${formatCodeList(apis)} to the current version, before you upgrade the cluster to that release.`,
  };
}
