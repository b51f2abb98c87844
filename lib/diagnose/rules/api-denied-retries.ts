import { listUnique } from "../../core/arrays";
import { parseServiceAccount } from "../../parse/kubernetes/api-request";
import type { StreamGroup } from "../behaviour/api-writes";
import type { Command } from "../model/finding";
import type { Rule } from "../model/rule";
import type { RuleContext } from "../model/rule-context";
import {
  type StreamExplanation,
  diagnoseClients,
  isPlatformClient,
  listClientMessages,
  listStreams,
} from "../text/api-diagnosis";
import { describeStreamRate, formatCaller, formatStreamTarget } from "../text/api-phrases";
import { formatCode, formatCodeList, formatList } from "../text/phrases";

const MIN_DENIALS = 20;
/** client-go's reflector backs off to one attempt in 30 to 60 s. */
const MIN_DENIALS_PER_MINUTE = 0.9;

export const apiDeniedRetries: Rule = {
  id: "api-denied-retries",
  documentation: {
    summary: "A client keeps retrying a request that the API server denies.",
    evidence:
      "An audit log with 20 or more [sustained](api-load.md#findings) responses of status 401 or 403 for one resource, about once a minute or more.",
    lookAlikes:
      "Denials while a role binding propagates. A denial that the client also logs is an `rbac-forbidden-retry`.",
    verdict: "`fix` while a service account outside the platform is denied; otherwise `review`",
  },
  severity: 3,
  remedy: "cluster",
  inspectCluster: (context) =>
    diagnoseClients(
      listStreams(context).filter(
        ({ kind, isSustained, count, perMinute }) =>
          kind === "denied" && isSustained && count >= MIN_DENIALS && perMinute >= MIN_DENIALS_PER_MINUTE,
      ),
      context,
      (streams) => explainDenials(streams, context),
      (stream) => listClientMessages(stream, context, /forbidden/i, stream.resource.split(/[./]/, 1)[0]!),
    ),
};

function explainDenials(streams: StreamGroup, context: RuleContext): StreamExplanation {
  const [primary] = streams;
  const { username, verbs, codes, active } = primary;
  const caller = formatCaller(primary, context);
  const isForbidden = codes.includes(403);
  const isActiveAccount = active && parseServiceAccount(username) !== undefined;
  const isFault = isActiveAccount && !isPlatformClient(primary, context);
  const advice = isForbidden
    ? "If it needs this access, grant it with a role; if it does not, turn off the feature that asks for it. If it has the permission already, an admission policy or a quota denies the request."
    : `Renew its token or certificate, or stop it. The ${formatCode("sourceIPs")} of these audit events locate it.`;
  return {
    verdict: isFault ? "fix" : "review",
    confidence: "high",
    title: `${caller} keeps retrying denied requests for ${formatList(listUnique(streams.map(({ resource }) => resource)), 2)}`,
    cause: `The API server denied ${formatCodeList(verbs)} of ${formatCode(formatStreamTarget(primary))} to ${caller} ${describeStreamRate(primary)}, with status ${formatList(codes.map(String))}.`,
    fix: active ? advice : "The denials stopped, so change no permission. Act only if they recur.",
    commands: isActiveAccount && isForbidden ? [buildPermissionCommand(streams, context)] : [],
  };
}

function buildPermissionCommand(
  [{ username, verbs, resource, namespace }]: StreamGroup,
  context: RuleContext,
): Command {
  const [type, subresource] = resource.startsWith("/") ? [resource] : resource.split("/");
  const flags = [
    `--as=${username}`,
    namespace ? `--namespace=${namespace}` : "--all-namespaces",
    ...(subresource ? [`--subresource=${subresource}`] : []),
  ];
  return {
    purpose: "Check whether it has the permission",
    command: context.formatCommand("auth", "can-i", ...flags, "--", verbs[0]!, type!),
  };
}
