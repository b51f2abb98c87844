import type { Interval } from "../../core/intervals";
import type { ApiClient } from "../../parse/kubernetes/api-request";
import type { SeenRange } from "../model/summary";

export const API_SOURCE_KINDS = ["audit log", "APIRequestCount"] as const;

/** The requests to the API servers, from one kind of source. */
export interface ApiUsage {
  sourceKind: (typeof API_SOURCE_KINDS)[number];
  /** Exact. Each list below can sum to less. */
  requestCount: number;
  /** Null for APIRequestCount objects without a capture time. */
  window: Interval | null;
  /** The covered time, by which a count is divided to get a rate. */
  seconds: number;
  /** True if the counts of `clients` and `operations` can be too low. */
  isLowerBound: boolean;
  clients: (ApiClient & { requestCount: number })[];
  operations: OperationCount[];
  resources: { resource: string; requestCount: number }[];
  streams: RequestStream[];
}

export interface OperationCount {
  username: string;
  verb: string;
  resource: string;
  /** The HTTP status code. Absent if the source does not have it. */
  code?: number;
  requestCount: number;
}

/** Requests of one `kind` that one client repeats for one target. */
export interface RequestStream extends ApiClient, SeenRange {
  kind: "write" | "list" | "watch" | "denied" | "deprecated";
  /** The verbs and status codes that occurred. */
  verbs: string[];
  codes: number[];
  resource: string;
  /** Empty if the target has none, or the source does not have it. */
  namespace: string;
  name: string;
  /** `plural.version.group` and its removal release. Empty unless `kind` is "deprecated". */
  deprecatedApi: string;
  removedIn: string;
  count: number;
  perMinute: number;
  /** True if the requests went on for longer than a start-up or a rollout explains. */
  isSustained: boolean;
  /** True if they still occur at the end of the source. */
  active: boolean;
  /** Count of the writes that followed another client's write to the same object. */
  turnCount: number;
}

export const WRITE_VERBS = ["update", "patch"];

/** True for lease renewals and node heartbeats, which are periodic by design. */
export function isRoutineOperation({
  verb,
  resource,
  code = 0,
}: Omit<OperationCount, "username" | "requestCount">): boolean {
  if (code >= 400) return false;
  if (resource === "leases.coordination.k8s.io") return verb === "get" || WRITE_VERBS.includes(verb);
  return resource === "nodes/status" && WRITE_VERBS.includes(verb);
}

/** Identifies the written object. Its `scale` subresource sets the same field as a write to the object itself. */
export function getObjectKey({
  resource,
  namespace,
  name,
}: Pick<RequestStream, "resource" | "namespace" | "name">): string {
  return `${resource.replace(/\/scale$/, "")} ${namespace} ${name}`;
}
