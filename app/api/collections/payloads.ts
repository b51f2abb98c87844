import * as z from "zod";
import type { Collection } from "@/db/collections";
import { getCollectorPhase } from "@/lib/collect/live/health";
import { CONFIGURED_COLLECTION_ID, CollectionScope } from "@/lib/collect/live/settings";
import { RemoteConnection, Token } from "@/lib/sources/cluster/connection";
import { type CollectionStatus, getBackend } from "@/server/backend";

export const CollectionRequest = z
  .strictObject({
    connection: RemoteConnection,
    scope: CollectionScope.prefault({}),
    token: Token.optional(),
  })
  .refine(
    ({ connection, token }) => (connection.type === "token") === (token !== undefined),
    'token is required if connection.type is "token", and not allowed otherwise',
  );

export function getCollectionStatus(collection: Collection): CollectionStatus {
  const { state, server, health, settings } = collection;
  const checkedAt = Date.now();
  return {
    state,
    phase: getCollectorPhase(collection, checkedAt),
    checkedAt,
    server,
    health,
    scope: settings.scope,
    canStop: collection.id !== CONFIGURED_COLLECTION_ID,
    hasAgents: settings.hasAgents === true,
    usesToken: settings.connection?.type === "token",
    needsToken: getBackend().clusters.needsToken(collection),
  };
}
