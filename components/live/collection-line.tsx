import type { ReactNode } from "react";
import type { Collection } from "@/db/collections";
import { Time } from "../preferences/time";
import { describeScope } from "./describe-scope";

/** The cluster, scope and start of a collection. */
export function CollectionLine({ collection }: { collection: Collection }): ReactNode {
  const { server, settings, createdAt } = collection;
  const { scope, hasAgents } = settings;
  const records = scope.events === scope.logs ? "logs and events" : scope.logs ? "logs only" : "events only";
  const parts = [server, hasAgents && "node agents", describeScope(scope), !hasAgents && records];
  return (
    <>
      {parts.filter(Boolean).join(" · ")} · started <Time time={createdAt} />
    </>
  );
}
