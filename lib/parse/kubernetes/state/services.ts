import { isIP } from "node:net";
import * as z from "zod";
import { listUnique } from "../../../core/arrays";
import type { EndpointSet, StateFragment } from "../cluster-state";
import { createListSchema, flag, scalar, text } from "../lenient-schemas";
import { Metadata } from "./common-schemas";

const SERVICE_LABEL = "kubernetes.io/service-name";

export const ServiceObject = z
  .object({
    metadata: Metadata,
    spec: z.object({
      clusterIP: text,
      clusterIPs: createListSchema(z.string()),
      ports: createListSchema(
        z.object({ name: text, port: z.number(), targetPort: scalar.optional(), protocol: text }),
      ),
    }),
  })
  .transform(({ metadata, spec }): StateFragment => ({
    services: [
      {
        ...metadata,
        clusterIps: listUnique([spec.clusterIP, ...spec.clusterIPs].filter(isIP)),
        ports: spec.ports.map(({ name, port, targetPort, protocol }) => ({
          name,
          port,
          targetPort: targetPort || String(port),
          protocol: protocol || "TCP",
        })),
      },
    ],
  }));

const targetRef = z.object({ name: text }).nullish();
const Addresses = createListSchema(z.object({ ip: z.string(), targetRef }));

function createEndpoint(
  ip: string,
  target: z.output<typeof targetRef>,
  ready: boolean,
): EndpointSet["endpoints"][number] {
  return { ip, target: target?.name || ip, ready };
}

export const EndpointsObject = z
  .object({
    metadata: Metadata,
    subsets: createListSchema(z.object({ addresses: Addresses, notReadyAddresses: Addresses })),
  })
  .transform(({ metadata, subsets }): StateFragment => ({
    endpointSets: [
      {
        kind: "Endpoints",
        namespace: metadata.namespace,
        service: metadata.name,
        endpoints: subsets.flatMap(({ addresses, notReadyAddresses }) => [
          ...addresses.map(({ ip, targetRef }) => createEndpoint(ip, targetRef, true)),
          ...notReadyAddresses.map(({ ip, targetRef }) => createEndpoint(ip, targetRef, false)),
        ]),
      },
    ],
  }));

export const EndpointSliceObject = z
  .object({
    metadata: Metadata.extend({ labels: z.object({ [SERVICE_LABEL]: z.string() }) }),
    endpoints: createListSchema(
      z.object({
        addresses: createListSchema(z.string()),
        conditions: z.object({ ready: flag }).nullish(),
        targetRef,
      }),
    ),
  })
  .transform(({ metadata, endpoints }): StateFragment => ({
    endpointSets: [
      {
        kind: "EndpointSlice",
        namespace: metadata.namespace,
        service: metadata.labels[SERVICE_LABEL],
        // The API defines an unset `ready` as true.
        endpoints: endpoints.flatMap(({ addresses, conditions, targetRef }) =>
          addresses.map((ip) => createEndpoint(ip, targetRef, conditions?.ready ?? true)),
        ),
      },
    ],
  }));
