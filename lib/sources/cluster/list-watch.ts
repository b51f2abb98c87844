import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { CoreV1Api } from "@kubernetes/client-node";
import * as z from "zod";
import { getErrorMessage } from "../../core/errors";
import { Backoff, sleepUnlessAborted } from "../http/backoff";
import { type ClusterClient, StalledError } from "./client";
import { createStatusError, hasStatus } from "./cluster-error";

const PAGE_SIZE = 500;
/** The server closes each watch after this timeout, so a longer silence means a dead connection. */
const WATCH_SECONDS = 120;
const STALL_MS = (WATCH_SECONDS + 15) * 1000;

const Page = z.object({
  metadata: z.object({ resourceVersion: z.string(), _continue: z.string().optional() }),
  items: z.array(z.unknown()),
});
const WatchEvent = z.object({ type: z.string(), object: z.unknown() });
const Versioned = z.object({ metadata: z.object({ resourceVersion: z.string() }) });
const WatchError = z.object({ code: z.number(), message: z.string() });

export interface WatchTarget {
  resource: "events" | "pods";
  /** Empty for all namespaces. */
  namespace: string;
  labelSelector?: string;
}

export function describeWatchTarget({ resource, namespace }: WatchTarget): string {
  return namespace ? `${resource} in ${namespace}` : resource;
}

export interface WatchHandler {
  /** Objects that are not passed to `onChange` between this call and `onListEnd` have been deleted. */
  onListStart(): void;
  onListEnd(): void;
  onChange(object: unknown): void;
  onDelete(object: unknown): void;
  /** An undefined `error` means that the watch is healthy. */
  onStatus(error?: string): void;
}

/** Lists, then watches from the list's resourceVersion, and relists if it expires. Runs until `signal` aborts. */
export async function listAndWatch(
  client: ClusterClient,
  target: WatchTarget,
  handler: WatchHandler,
  signal: AbortSignal,
): Promise<void> {
  const backoff = new Backoff();
  let version: string | undefined;
  while (!signal.aborted) {
    const startedAt = Date.now();
    try {
      version ??= await listResources(client, target, handler, signal);
      for await (const latestVersion of watchResources(client, target, version, handler, signal))
        version = latestVersion;
    } catch (error) {
      if (signal.aborted) return;
      if (hasStatus(error, 410)) version = undefined;
      else if (!(error instanceof StalledError)) handler.onStatus(getErrorMessage(error));
    }
    if (Date.now() - startedAt > 10_000) backoff.reset();
    await sleepUnlessAborted(backoff.getNextDelayMs(), signal);
  }
}

function listPage(
  api: CoreV1Api,
  { resource, namespace, labelSelector }: WatchTarget,

  _continue?: string,
): Promise<unknown> {
  const query = { namespace, labelSelector, limit: PAGE_SIZE, _continue };
  if (resource === "events")
    return namespace ? api.listNamespacedEvent(query) : api.listEventForAllNamespaces(query);
  return namespace ? api.listNamespacedPod(query) : api.listPodForAllNamespaces(query);
}

async function listResources(
  client: ClusterClient,
  target: WatchTarget,
  handler: WatchHandler,
  signal: AbortSignal,
): Promise<string> {
  handler.onListStart();
  for (let continueToken: string | undefined; ;) {
    const { metadata, items } = Page.parse(
      await client.call(CoreV1Api, (api) => listPage(api, target, continueToken), signal),
    );
    signal.throwIfAborted();
    for (const item of items) handler.onChange(item);
    continueToken = metadata._continue;
    if (continueToken) continue;
    handler.onListEnd();
    return metadata.resourceVersion;
  }
}

/** Yields the resourceVersion of each watch event after `handler` has processed it. */
async function* watchResources(
  client: ClusterClient,
  target: WatchTarget,
  resourceVersion: string,
  handler: WatchHandler,
  signal: AbortSignal,
): AsyncGenerator<string> {
  const { resource, namespace, labelSelector = "" } = target;
  const path = `/api/v1${namespace && `/namespaces/${namespace}`}/${resource}`;
  const query = {
    watch: "true",
    resourceVersion,
    labelSelector,
    allowWatchBookmarks: "true",
    timeoutSeconds: String(WATCH_SECONDS),
  };
  const chunks = client.stream(path, query, { signal, stallTimeoutMs: STALL_MS, priority: 2 });
  // The first chunk is empty, and signals that the server accepted the watch.
  await chunks.next();
  handler.onStatus();
  const input = Readable.from(chunks);
  try {
    for await (const line of createInterface({ input, crlfDelay: Infinity })) {
      const { type, object } = WatchEvent.parse(JSON.parse(line));
      if (type === "ERROR") {
        // An expired resourceVersion is reported here, inside a response with status 200.
        const { code, message } = WatchError.parse(object);
        throw createStatusError(code, message);
      }
      if (type === "DELETED") handler.onDelete(object);
      else if (type !== "BOOKMARK") handler.onChange(object);
      yield Versioned.parse(object).metadata.resourceVersion;
    }
  } finally {
    input.on("error", () => {}).destroy();
  }
}
