import * as z from "zod";
import { sumBy } from "../../../core/arrays";
import { cleanRequestField, createApiClient } from "../api-request";
import type { ApiRequestCount, StateFragment } from "../cluster-state";
import { text, time } from "../lenient-schemas";
import { type PruneYaml, pruneManagedFields } from "../yaml-pruning";
import { Metadata } from "./common-schemas";

const HOURS_PER_DAY = 24;
const requestCount = z.number().nonnegative().default(0);

const UserCount = z.object({
  username: z.string().optional(),
  userAgent: z.string().optional(),
  byVerb: z.array(z.object({ verb: z.string(), requestCount })).nullish(),
});
const HourCount = z.object({
  requestCount,
  byNode: z.array(z.object({ byUser: z.array(UserCount).nullish() })).nullish(),
});

/** Omits `status.currentHour`, which is a copy of one entry of `last24h`. */
export const ApiRequestCountObject = z
  .object({
    metadata: Metadata.extend({ creationTimestamp: time }),
    status: z.object({ removedInRelease: text, last24h: z.array(HourCount).max(HOURS_PER_DAY) }),
  })
  .transform(({ metadata, status }): StateFragment => ({
    apiRequestCounts: [
      {
        api: cleanRequestField(metadata.name),
        createdAt: metadata.creationTimestamp,
        removedIn: cleanRequestField(status.removedInRelease),
        hourlyCounts: Array.from(
          { length: HOURS_PER_DAY },
          (_, hour) => status.last24h[hour]?.requestCount ?? 0,
        ),
        clients: listClientCounts(status.last24h),
      },
    ],
  }));

/** Sums the counts of all API servers, by client and verb. */
function listClientCounts(hours: z.output<typeof HourCount>[]): ApiRequestCount["clients"] {
  const clients = new Map<string, ApiRequestCount["clients"][number]>();
  for (const [hour, { byNode }] of hours.entries()) {
    for (const { username, userAgent, byVerb } of (byNode ?? []).flatMap(({ byUser }) => byUser ?? [])) {
      const client = createApiClient(username, userAgent);
      for (const { verb, requestCount } of byVerb ?? []) {
        const key = `${client.username}\n${client.program}\n${verb}`;
        const entry = clients.get(key) ?? { ...client, verb: cleanRequestField(verb), countsByHour: {} };
        entry.countsByHour[hour] = (entry.countsByHour[hour] ?? 0) + requestCount;
        clients.set(key, entry);
      }
    }
  }
  return [...clients.values()].filter(({ countsByHour }) => sumBy(Object.values(countsByHour), Number) > 0);
}

const CURRENT_HOUR = /^( {2}| {4})currentHour:\n(?:\1 .*\n)+/gm;
const IDLE_NODES =
  /^( +)- byNode:\n(?:\1 {2}- nodeName: .*\n\1 {4}requestCount: 0\n)+\1 {2}(?=requestCount: 0\n)/gm;

/** Removes the copy of the current hour, and the nodes of the hours without requests. */
export const pruneApiRequestCounts: PruneYaml = (yaml) =>
  pruneManagedFields(yaml).replace(CURRENT_HOUR, "").replace(IDLE_NODES, "$1- ");
