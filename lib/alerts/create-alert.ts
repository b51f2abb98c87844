import { randomUUID } from "node:crypto";
import type { Alert } from "./alert";
import type { Signal } from "./detect/signal";

export function createAlert(collection: { id: string; name: string }, signal: Signal, now: number): Alert {
  const { key, state, condition, namespace, workload, details } = signal;
  return {
    id: randomUUID(),
    collectionId: collection.id,
    key,
    isSuppressed: state === "preexisting",
    startedAt: now,
    updatedAt: now,
    labels: { condition, collectionName: collection.name, namespace, workload },
    details,
  };
}
