import * as z from "zod";
import { type ApiClient, cleanRequestField, createApiClient } from "./api-request";

/** The metadata that is kept of a request. It holds no body, query string, address or credential. */
export interface RequestDescriptor extends ApiClient {
  verb: string;
  /** `plural.group/subresource`, or the first segment of a non-resource path, such as `/healthz`. */
  resource: string;
  namespace: string;
  /** Empty unless `verb` is one of `NAMED_VERBS`. */
  name: string;
  /** 0 if the log has no response. */
  code: number;
  /** True for a dry run, and for a further page of a list. Neither repeats an earlier request. */
  isAuxiliary: boolean;
  /** `plural.version.group`, if the API server marked the request as deprecated. */
  deprecatedApi: string;
  /** The Kubernetes release that removes `deprecatedApi`, if one is announced. */
  removedIn: string;
}

const NAMED_VERBS = ["update", "patch", "watch"];
const AUXILIARY_QUERY = /[?&](?:dryRun|continue)=[^&]/;
const BODY_START = /,"(?:requestObject|responseObject)":/;
/** Searching a shorter event for bodies costs more than parsing them. */
const MAX_METADATA_LENGTH = 2000;
const AFTER_BODIES = ',"requestReceivedTimestamp":';
const LEADING_FIELDS =
  /^\{"kind":"Event","apiVersion":"[^"]*","level":"\w+","auditID":"[^"]*","stage":"(RequestReceived)","requestURI":"[^"]*","verb":"(\w+)"/;
const LINE_START = /^(?:\S+ )?\{"kind":"Event(?:List)?","apiVersion":"audit\./;

const optionalText = z.string().optional();
const AuditEventSchema = z.object({
  auditID: z.string(),
  stage: z.string(),
  verb: z.string(),
  requestURI: optionalText,
  userAgent: optionalText,
  user: z.object({ username: optionalText }).nullish(),
  objectRef: z
    .object({
      resource: optionalText,
      subresource: optionalText,
      apiGroup: optionalText,
      apiVersion: optionalText,
      namespace: optionalText,
      name: optionalText,
    })
    .nullish(),
  responseStatus: z.object({ code: z.int().nonnegative().optional() }).nullish(),
  requestReceivedTimestamp: z.string(),
  stageTimestamp: optionalText,
  annotations: z
    .object({ "k8s.io/deprecated": optionalText, "k8s.io/removed-release": optionalText })
    .nullish(),
});
const CompiledEvent = z.compile(AuditEventSchema);
export type AuditEvent = z.output<typeof AuditEventSchema>;

/** Checks two lines of `head`, because a log that was cut by size starts inside an event. */
export function isAuditLog(head: string): boolean {
  return head
    .split("\n", 2)
    .some((line) => LINE_START.test(line) || (line.includes('"auditID"') && parseAuditLine(line)));
}

/**
 * Parses an event of the log backend, or an EventList of the webhook backend. Text before the JSON is ignored:
 * `oc adm node-logs` prefixes the node's name. Returns undefined if `line` is neither.
 */
export function parseAuditLine(line: string): AuditEvent[] | undefined {
  const json = line.slice(Math.max(0, line.indexOf("{")));
  return parseEvents(removeBodies(json)) ?? parseEvents(json);
}

function parseEvents(json: string): AuditEvent[] | undefined {
  try {
    const document = JSON.parse(json) as { items?: unknown };
    const items: unknown[] = Array.isArray(document.items) ? document.items : [document];
    return items.map((item) => CompiledEvent.parse(item));
  } catch {
    return undefined;
  }
}

/** Bodies are most of a log at the Request level. The API server writes them just before the timestamps. */
function removeBodies(json: string): string {
  const start =
    json.length > MAX_METADATA_LENGTH && json.startsWith('{"kind":"Event",') ? json.search(BODY_START) : -1;
  const end = start < 0 ? -1 : json.lastIndexOf(AFTER_BODIES);
  return end > start ? json.slice(0, start) + json.slice(end) : json;
}

/** Any request but a watch is counted by a later stage, or was not answered before the log ended. */
export function isRedundantStage({ stage, verb }: Pick<AuditEvent, "stage" | "verb">): boolean {
  return stage === "RequestReceived" && verb !== "watch";
}

/** Recognises such an event without parsing it, in the API server's field order. They can be half of a log. */
export function isRedundantLine(line: string): boolean {
  const [, stage = "", verb = ""] = LEADING_FIELDS.exec(line) ?? [];
  return isRedundantStage({ stage, verb }) && line.endsWith("}");
}

export function isFinalStage({ stage }: AuditEvent): boolean {
  return stage === "ResponseComplete" || stage === "Panic";
}

export function describeRequest(event: AuditEvent): RequestDescriptor {
  const { verb, requestURI = "", objectRef, annotations } = event;
  const { resource, subresource, apiGroup, apiVersion, namespace, name } = objectRef ?? {};
  const groupSuffix = apiGroup ? `.${apiGroup}` : "";
  const isDeprecated = annotations?.["k8s.io/deprecated"] === "true";
  const { username, program } = createApiClient(event.user?.username, event.userAgent);
  return {
    username,
    program,
    verb: cleanRequestField(verb),
    resource: cleanRequestField(
      resource
        ? resource + groupSuffix + (subresource ? `/${subresource}` : "")
        : (/^\/[\w.-]*/.exec(requestURI)?.[0] ?? "/"),
    ),
    // The API server reports a Namespace as being in itself.
    namespace: resource === "namespaces" ? "" : cleanRequestField(namespace),
    name: NAMED_VERBS.includes(verb) ? cleanRequestField(name) : "",
    code: event.responseStatus?.code ?? 0,
    isAuxiliary: AUXILIARY_QUERY.test(requestURI),
    deprecatedApi: isDeprecated ? cleanRequestField(`${resource}.${apiVersion}${groupSuffix}`) : "",
    removedIn: cleanRequestField(annotations?.["k8s.io/removed-release"]),
  };
}
