import {
  type ApiCaller,
  type ApiLoad,
  rankRows,
  sumRequests,
  summarizeOperations,
} from "../analysis/api-load";
import { formatNamespace } from "../core/format";
import type { WorkloadRef } from "../mine/patterns/workload-resolver";
import { parseServiceAccount } from "../parse/kubernetes/api-request";
import { createValueMatcher } from "./facet-filter";
import { type Filter, isFilterActive } from "./filter";

/** Returns the workloads of `caller`, or else its service account. */
export function listCallerSubjects({
  username,
  workloads,
  programs,
}: ApiCaller): [WorkloadRef, ...WorkloadRef[]] {
  const account = parseServiceAccount(username);
  const [
    first = { namespace: account?.namespace ?? "", workload: account?.name ?? programs[0] ?? "" },
    ...others
  ] = workloads;
  return [first, ...others];
}

/**
 * Keeps the callers in the namespaces and workloads of `filter`. Returns undefined if there is none, or if `filter`
 * has another field: API load has no time series, nodes or levels.
 */
export function filterApiLoad(apiLoad: ApiLoad | undefined, filter: Filter): ApiLoad | undefined {
  if (!apiLoad || !isFilterActive(filter)) return apiLoad;
  const { namespace, workload, ...otherFields } = filter;
  if (isFilterActive(otherFields)) return undefined;
  const [isInNamespace, isInWorkload] = [createValueMatcher(namespace), createValueMatcher(workload)];
  const isSelected = (subject: WorkloadRef): boolean =>
    isInNamespace(formatNamespace(subject)) && isInWorkload(subject.workload);
  const callers = apiLoad.callers
    .filter((caller) => listCallerSubjects(caller).some(isSelected))
    .map((caller) => ({ ...caller, workloads: caller.workloads.filter(isSelected) }));
  if (callers.length === 0) return undefined;
  const operations = callers.flatMap((caller) => caller.operations);
  return {
    ...apiLoad,
    requestCount: sumRequests(callers),
    unattributedCount: 0,
    ...summarizeOperations(operations),
    callers,
    resources: rankRows(
      operations.map(({ resource, requestCount }) => ({ resource, requestCount })),
      ({ resource }) => resource,
    ),
  };
}
