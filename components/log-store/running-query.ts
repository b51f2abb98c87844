import { useSyncExternalStore } from "react";
import type { QueryProgress } from "@/lib/sources/log-store/volume";
import type { QueryEvent } from "@/server/backend";
import { fetchApi } from "../api-client";

interface QueryState {
  /** Set while a query runs. */
  running?: { progress?: QueryProgress; cancel: () => void };
  error?: string;
}

const IDLE_STATE: QueryState = {};
const listeners = new Set<() => void>();
/** Outside React, so that a query continues across page navigations. */
let state = IDLE_STATE;

function setState(nextState: QueryState): void {
  state = nextState;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useQueryState(): QueryState {
  return useSyncExternalStore(
    subscribe,
    () => state,
    () => IDLE_STATE,
  );
}

/** Replaces the error of the previous attempt. */
export function setQueryError(error?: string): void {
  setState({ error });
}

/** Resolves to the id of the analysis, or to undefined after an error or a cancellation. */
export async function runQuery(request: object): Promise<string | undefined> {
  const controller = new AbortController();
  const cancel = (): void => controller.abort();
  const confirmUnload = (event: BeforeUnloadEvent): void => event.preventDefault();
  addEventListener("beforeunload", confirmUnload);
  setState({ running: { cancel } });
  let error = "The connection to the kubehush server was lost, which cancels the query.";
  try {
    const response = await fetchApi("POST", "/api/queries", JSON.stringify(request), {
      headers: { Accept: "application/x-ndjson" },
      signal: controller.signal,
    });
    for await (const event of readEvents(response)) {
      if ("progress" in event) setState({ running: { progress: event.progress, cancel } });
      else if ("error" in event) ({ error } = event);
      else {
        setState(IDLE_STATE);
        return event.id;
      }
    }
  } catch (cause) {
    error = (cause as Error).message;
  } finally {
    removeEventListener("beforeunload", confirmUnload);
  }
  setQueryError(controller.signal.aborted ? undefined : error);
  return undefined;
}

/** Ends without an error if the connection breaks. */
async function* readEvents(response: Response): AsyncGenerator<QueryEvent> {
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  for (let partialLine = ""; ;) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (value === undefined) return;
    const lines = (partialLine + value).split("\n");
    partialLine = lines.pop()!;
    for (const line of lines) yield JSON.parse(line) as QueryEvent;
  }
}
