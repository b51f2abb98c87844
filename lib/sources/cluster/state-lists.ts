import { json } from "node:stream/consumers";
import * as z from "zod";
import type { StateFragment } from "../../parse/kubernetes/cluster-state";
import { createListSchema, text } from "../../parse/kubernetes/lenient-schemas";
import type { StateResource } from "../../parse/kubernetes/state/state-resources";
import type { ClusterClient } from "./client";

const PAGE_SIZE = 250;
const STALL_TIMEOUT_MS = 30_000;

const Page = z.object({ metadata: z.object({ continue: text }), items: createListSchema(z.unknown()) });

/** Lists `resource` in `namespace`, or across the cluster if that is empty. Skips malformed objects. */
export async function listStateFragments(
  client: ClusterClient,
  { group, version, plural, schema, labelSelector = "" }: StateResource,
  namespace: string,
  signal: AbortSignal,
): Promise<StateFragment[]> {
  const path = `${group ? `/apis/${group}` : "/api"}/${version}${namespace && `/namespaces/${namespace}`}/${plural}`;
  const fragments: StateFragment[] = [];
  let continueToken = "";
  do {
    const query = { labelSelector, limit: String(PAGE_SIZE), continue: continueToken };
    const { metadata, items } = Page.parse(
      await json(client.stream(path, query, { signal, stallTimeoutMs: STALL_TIMEOUT_MS, priority: 1 })),
    );
    fragments.push(...items.flatMap((item) => schema.safeParse(item).data ?? []));
    continueToken = metadata.continue;
  } while (continueToken);
  return fragments;
}
