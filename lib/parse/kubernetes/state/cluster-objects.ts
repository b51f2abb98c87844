import { isIP } from "node:net";
import * as z from "zod";
import { listUnique } from "../../../core/arrays";
import type { StateFragment } from "../cluster-state";
import { createListSchema, flag, labels, text, time } from "../lenient-schemas";
import { Conditions, Metadata } from "./common-schemas";

const ROLE_LABEL = /^node-role\.kubernetes\.io\/(.+)/;

export const NodeObject = z
  .object({
    metadata: Metadata.extend({ creationTimestamp: time, labels }),
    spec: z.object({ unschedulable: flag }).nullish(),
    status: z
      .object({ addresses: createListSchema(z.object({ address: text })), conditions: Conditions })
      .nullish(),
  })
  .transform(({ metadata, spec, status }): StateFragment => ({
    nodes: [
      {
        name: metadata.name,
        ips: listUnique(status?.addresses.map(({ address }) => address).filter(isIP) ?? []),
        roles: Object.keys(metadata.labels).flatMap((key) => ROLE_LABEL.exec(key)?.[1] ?? []),
        createdAt: metadata.creationTimestamp,
        unschedulable: spec?.unschedulable ?? false,
        conditions: status?.conditions ?? [],
      },
    ],
  }));

export const NamespaceObject = z
  .object({ metadata: Metadata.extend({ labels }), status: z.object({ phase: text }).nullish() })
  .transform(({ metadata, status }): StateFragment => ({
    namespaces: [{ name: metadata.name, labels: metadata.labels, phase: status?.phase ?? "" }],
  }));

export const ClusterOperatorObject = z
  .object({
    metadata: Metadata,
    status: z.object({
      conditions: Conditions,
      relatedObjects: createListSchema(z.object({ resource: text, name: text })),
    }),
  })
  .transform(({ metadata, status }): StateFragment => ({
    clusterOperators: [
      {
        name: metadata.name,
        conditions: status.conditions,
        relatedNamespaces: listUnique(
          status.relatedObjects.flatMap(({ resource, name }) =>
            resource === "namespaces" && name ? name : [],
          ),
        ),
      },
    ],
  }));
