import type { GatherBuilder, Timer } from "../lib/demo/gather-builder";
import { CAPTURED_AT, type Scenario, analyzeFileContent } from "./gathers";

export const OPERATOR = "system:serviceaccount:shop:operator";

export interface RequestOptions {
  username?: string;
  userAgent?: string;
  verb?: string;
  code?: number;
  query?: string;
  durationMs?: number;
  /** Overrides fields of `objectRef`. */
  target?: object;
  /** Overrides fields of each event. */
  fields?: object;
}

let requestSequence = 0;

/** Returns the lines of one request, a line for each stage. The default is an update of one ConfigMap. */
export function buildAuditLines(time: number, options: RequestOptions = {}) {
  const {
    username = OPERATOR,
    userAgent = "operator/v1.2 (linux/amd64)",
    verb = "update",
    code = 200,
  } = options;
  const { query = "", durationMs = 5, target, fields } = options;
  const objectRef = {
    resource: "configmaps",
    namespace: "shop",
    name: "settings",
    apiVersion: "v1",
    ...target,
  };
  const auditID = `request-${requestSequence++}`;
  return ["RequestReceived", ...(verb === "watch" ? ["ResponseStarted"] : []), "ResponseComplete"].map(
    (stage) =>
      `${JSON.stringify({
        ...{ kind: "Event", apiVersion: "audit.k8s.io/v1", level: "Metadata", auditID, stage },
        requestURI: `/api/v1/namespaces/${objectRef.namespace}/${objectRef.resource}${query}`,
        ...{ verb, user: { username }, userAgent, objectRef },
        ...(stage !== "RequestReceived" && { responseStatus: { code } }),
        ...fields,
        requestReceivedTimestamp: new Date(time).toISOString(),
        stageTimestamp: new Date(time + (stage === "ResponseComplete" ? durationMs : 0)).toISOString(),
      })}\n`,
  );
}

/** Returns a log of `count` requests that ends at `CAPTURED_AT`. */
export function buildAuditLog(count: number, everySeconds: number, options?: RequestOptions) {
  return Array.from({ length: count }, (_, index) =>
    buildAuditLines(CAPTURED_AT - (count - index) * everySeconds * 1000, options).join(""),
  ).join("");
}

export function analyzeAuditLog(...logs: string[]) {
  return analyzeFileContent(logs.join(""), "audit.log");
}

/** Adds an audit log with one request at each tick of `timer`. */
export function emitRequests(
  timer: Timer,
  options?: RequestOptions | ((tick: number) => RequestOptions),
): Scenario {
  return (gather) => {
    const lines = gather
      .listTickTimes(timer)
      .flatMap((time, tick) =>
        buildAuditLines(time, typeof options === "function" ? options(tick) : options),
      );
    gather.addFile(`audit_logs/kube-apiserver/master-0-audit-${requestSequence}.log`, lines.join(""));
  };
}

/** `countsByHour` are the requests of one user. Each hour also has 5 requests of unreported users. */
export function buildRequestCount(
  name: string,
  countsByHour: Record<number, number>,
  { username = OPERATOR, userAgent = "operator/v1.2", verb = "list", removedInRelease = "" } = {},
) {
  const last24h = Array.from({ length: 24 }, (_, hour) => {
    const count = countsByHour[hour];
    if (!count) return { byNode: [{ nodeName: "10.0.0.1", requestCount: 0 }], requestCount: 0 };
    const byUser = [{ byVerb: [{ requestCount: count, verb }], requestCount: count, userAgent, username }];
    return { byNode: [{ byUser, nodeName: "10.0.0.1", requestCount: count + 5 }], requestCount: count + 5 };
  });
  return {
    apiVersion: "apiserver.openshift.io/v1",
    kind: "APIRequestCount",
    metadata: { creationTimestamp: "2025-01-01T00:00:00Z", name },
    status: {
      currentHour: structuredClone(last24h.findLast(({ requestCount }) => requestCount > 0)),
      last24h,
      ...(removedInRelease && { removedInRelease }),
    },
  };
}

export function addRequestCount(...args: Parameters<typeof buildRequestCount>) {
  return (gather: GatherBuilder) =>
    gather.addFile(
      `cluster-scoped-resources/apiserver.openshift.io/apirequestcounts/${args[0]}.yaml`,
      buildRequestCount(...args),
    );
}

export const RIVAL = {
  username: "system:serviceaccount:gitops:applier",
  userAgent: "applier/v2",
  verb: "patch",
};
export const DEPLOYMENT = { resource: "deployments", apiGroup: "apps", name: "web" };
export const LEASE = { resource: "leases", apiGroup: "coordination.k8s.io" };
export const LIST = { verb: "list", target: { name: undefined } };

export const emitEvery = (everySeconds: number, options?: Parameters<typeof emitRequests>[1]) =>
  emitRequests({ everySeconds, forSeconds: 1200 }, options);
export const emitInTurn = (everySeconds: number, first: RequestOptions, second: RequestOptions) =>
  emitEvery(everySeconds, (tick) => (tick % 2 === 0 ? first : second));
export const emitBackground = emitRequests({ everySeconds: 60 }, { verb: "get" });

export const emitOperatorLog =
  (...lines: string[]): Scenario =>
  (gather) => {
    const log = gather.generateLog({ everySeconds: 10, forSeconds: 1200 }, () => lines);
    gather.addPod({ namespace: "shop", workload: "shop-manager", serviceAccount: "operator", log });
  };
