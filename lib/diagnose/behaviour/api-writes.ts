import { groupBy } from "../../core/arrays";
import { type RequestStream, getObjectKey } from "../../mine/api-load/api-usage";
import type { Write } from "./writes";

export type StreamGroup = [RequestStream, ...RequestStream[]];
export type WriteTarget = Pick<Write, "kind" | "namespace" | "name">;

const MIN_WRITES = 20;
const MIN_WRITES_PER_MINUTE = 1;
/** Controllers publish measurements in a status on a timer: an autoscaler does every 15 s. */
const MIN_STATUS_WRITES_PER_MINUTE = 12;
const MIN_TURNS = 10;
const MIN_TURN_SHARE = 0.5;
/** Objects whose writes count occurrences. */
const COUNTER_RESOURCE =
  /^(?:events(?:\.events\.k8s\.io)?|apirequestcounts\.apiserver\.openshift\.io)(?:\/|$)/;
/** Before Leases, leader election renewed an annotation of a ConfigMap or an Endpoints object. */
const LOCK_RESOURCE = /^(?:configmaps|endpoints)$/;
const LOCK_NAME =
  /(?:^|[-.])(?:lock|leader|election|heartbeat)(?:[-.]|$)|^kube-(?:controller-manager|scheduler)$/;
/** A component that has no custom resource publishes its status in a ConfigMap. */
const STATUS_NAME = /-status$/;

export function isStatusWrite({ resource, name }: RequestStream): boolean {
  return resource.endsWith("/status") || (resource === "configmaps" && STATUS_NAME.test(name));
}

/** Returns the writes to one object that go on too steadily for real changes to be a likely cause. */
export function listWriteLoops(streams: RequestStream[]): RequestStream[] {
  return streams.filter(
    (stream) =>
      stream.kind === "write" &&
      stream.isSustained &&
      stream.count >= MIN_WRITES &&
      stream.perMinute >= (isStatusWrite(stream) ? MIN_STATUS_WRITES_PER_MINUTE : MIN_WRITES_PER_MINUTE) &&
      !COUNTER_RESOURCE.test(stream.resource) &&
      !(LOCK_RESOURCE.test(stream.resource) && LOCK_NAME.test(stream.name)),
  );
}

/** Returns the writers of each object that several clients write in turn, by descending count. */
export function findCompetingWriters(streams: RequestStream[]): StreamGroup[] {
  const alternating = listWriteLoops(streams)
    .filter(({ turnCount }) => turnCount >= MIN_TURNS)
    .sort((a, b) => b.count - a.count);
  // A rival writes mostly after another client. A successor that takes over an object does so once.
  return groupBy(alternating, getObjectKey).filter(
    (writers) =>
      writers.length > 1 && writers.some(({ turnCount, count }) => turnCount >= MIN_TURN_SHARE * count),
  );
}

/** True if `resource`, as `plural.group/subresource`, holds the objects of `kind`. */
export function isResourceOfKind(resource: string, kind: string): boolean {
  const singular = kind.toLowerCase();
  const plurals = [singular, `${singular}s`, `${singular}es`, singular.replace(/y$/, "ies")];
  return plurals.includes(resource.split(/[./]/, 1)[0]!);
}

/** A message can omit the namespace, or state one for a cluster-scoped kind. */
export function isWriteToTarget(stream: RequestStream, { kind, namespace, name }: WriteTarget): boolean {
  return (
    stream.kind === "write" &&
    stream.name === name &&
    (stream.namespace === namespace || stream.namespace === "" || namespace === "") &&
    isResourceOfKind(stream.resource, kind)
  );
}
