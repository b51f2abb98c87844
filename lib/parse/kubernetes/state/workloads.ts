import * as z from "zod";
import { listUnique } from "../../../core/arrays";
import type { ControllerKind, StateFragment } from "../cluster-state";
import { createListSchema, ownerReferences, scalar, text, time } from "../lenient-schemas";
import { Metadata } from "./common-schemas";
import { ManagerFields, findManager } from "./manager";

const CONTROLLER_KINDS: ControllerKind[] = ["Deployment", "DaemonSet", "StatefulSet"];
const REVISION_ANNOTATION = "deployment.kubernetes.io/revision";

const count = z.number().optional();

const ControllerObject = z.object({
  metadata: Metadata.extend(ManagerFields.shape),
  spec: z.object({ replicas: count }).nullish(),
  status: z
    .object({
      observedGeneration: count,
      readyReplicas: count,
      desiredNumberScheduled: count,
      numberReady: count,
    })
    .nullish(),
});

export function createControllerSchema(kind: ControllerKind): z.ZodType<StateFragment> {
  return ControllerObject.transform(({ metadata, spec, status }) => ({
    controllers: [
      {
        namespace: metadata.namespace,
        name: metadata.name,
        kind,
        desiredReplicas: kind === "DaemonSet" ? status?.desiredNumberScheduled : (spec?.replicas ?? 1),
        // The API omits a `readyReplicas` of 0.
        readyReplicas:
          status?.readyReplicas ?? status?.numberReady ?? (status?.observedGeneration ? 0 : undefined),
        manager: findManager(metadata),
      },
    ],
  }));
}

const Containers = createListSchema(z.object({ image: text }));
const TemplateSpec = z
  .object({ template: z.object({ spec: z.object({ containers: Containers }).nullish() }).nullish() })
  .nullish();

/** A ReplicaSet, or a ControllerRevision, which has the pod template under `data`. */
export const RevisionObject = z
  .object({
    metadata: Metadata.extend({
      creationTimestamp: time,
      annotations: z.object({ [REVISION_ANNOTATION]: scalar.optional() }).nullish(),
      ownerReferences,
    }),
    spec: TemplateSpec,
    data: z.object({ spec: TemplateSpec }).nullish(),
    revision: count,
  })
  .transform(({ metadata, spec, data, revision }): StateFragment => {
    const owner = metadata.ownerReferences.find(({ controller }) => controller);
    const kind = CONTROLLER_KINDS.find((controllerKind) => controllerKind === owner?.kind);
    if (!owner || !kind || metadata.creationTimestamp === undefined) return {};
    const containers = (spec ?? data?.spec)?.template?.spec?.containers ?? [];
    return {
      rollouts: [
        {
          namespace: metadata.namespace,
          workload: owner.name,
          kind,
          startedAt: metadata.creationTimestamp,
          revision: revision ?? (Number(metadata.annotations?.[REVISION_ANNOTATION]) || undefined),
          images: listUnique(containers.flatMap(({ image }) => image || [])),
        },
      ],
    };
  });
