import { ZodError } from "zod";
import { setCollectionHealth, setCollectionState } from "../../db/collections";
import type { Store } from "../../db/schema";
import { CONFIGURED_COLLECTION_ID, type CollectionSettings } from "../../lib/collect/live/settings";
import { InputError } from "../../lib/core/errors";
import type { ClusterClient } from "../../lib/sources/cluster/client";
import type { ClusterAccess, ErrorResult } from "../backend";
import type { Supervisor } from "./supervisor";

/** Cluster operations for the dashboard. The Kubernetes client is large, so it is imported on first use. */
export function createClusterAccess(store: Store, supervisor: Supervisor): ClusterAccess {
  async function createClient({ connection }: CollectionSettings, token?: string): Promise<ClusterClient> {
    const { ClusterClient } = await import("../../lib/sources/cluster/client");
    return new ClusterClient(connection!, token);
  }
  const checkAccess: ClusterAccess["checkAccess"] = (settings, token) =>
    catchInputError(async () =>
      (await import("../../lib/collect/live/preflight")).runPreflight(
        await createClient(settings, token),
        settings.scope,
      ),
    );

  return {
    checkAccess,
    listChoices: () =>
      catchInputError(async () => {
        const { isInCluster, listContexts } = await import("../../lib/sources/cluster/kubeconfig");
        return { ...listContexts(), inCluster: isInCluster() };
      }),

    async startCollection(settings, token) {
      const preflight = await checkAccess(settings, token);
      if ("error" in preflight || !preflight.ready) return preflight;
      const { startCollection } = await import("./start-collection");
      const { connection } = settings;
      const name = connection?.type === "context" ? connection.context : new URL(preflight.server).host;
      const id = await startCollection(store, name, preflight.server, settings);
      if (token) supervisor.tokens.set(id, token);
      await supervisor.runCollection(id);
      return { id };
    },

    async setState(collection, state, token = supervisor.tokens.get(collection.id)) {
      const { id } = collection;
      if (collection.state === "stopped") return { error: "A stopped collection cannot be resumed." };
      if (state === "stopped" && id === CONFIGURED_COLLECTION_ID)
        return { error: "The server's own collection can be paused or deleted, but not stopped." };
      if (state === "running") {
        const preflight = collection.settings.connection && (await checkAccess(collection.settings, token));
        if (preflight && "error" in preflight) return preflight;
        if (token) supervisor.tokens.set(id, token);
        if (collection.health.failure)
          await setCollectionHealth(store, id, { ...collection.health, failure: undefined });
      }
      await (state === "running" ? supervisor.runCollection(id) : setCollectionState(store, id, state));
      return { id };
    },

    needsToken: ({ id, settings }) => settings.connection?.type === "token" && !supervisor.tokens.has(id),
  };
}

async function catchInputError<Result>(operation: () => Promise<Result>): Promise<Result | ErrorResult> {
  try {
    return await operation();
  } catch (error) {
    if (error instanceof InputError) return { error: error.message, code: error.code };
    if (error instanceof ZodError)
      return { error: "The response from that URL is not a Kubernetes API response." };
    throw error;
  }
}
