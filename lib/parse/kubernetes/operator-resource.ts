import * as z from "zod";
import { createListSchema, text, time } from "./lenient-schemas";

/** An OpenShift operator's custom resource, such as `servicecas.operator.openshift.io/cluster`. */
export interface OperatorResource {
  /** The plural name with its API group, because several plurals also exist in config.openshift.io. */
  resource: string;
  name: string;
  logLevel: string;
  operatorLogLevel: string;
  /** The deprecated numeric level of the image registry. */
  logging?: number;
  managementState: string;
  /** True while the operator is applying the current spec. */
  rollingOut: boolean;
  /** Time of the last write to `spec`, if `managedFields` records it. */
  changedAt?: number;
  /** True if `spec` changed so recently that the operand is not yet expected to match it. */
  justChanged?: boolean;
  workloads: { resource: string; namespace: string; name: string }[];
}

const OperatorObject = z.object({
  metadata: z.object({
    name: z.string(),
    managedFields: createListSchema(
      z.object({ time, fieldsV1: z.record(z.string(), z.unknown()).nullish() }),
    ),
  }),
  spec: z
    .object({
      logLevel: text,
      operatorLogLevel: text,
      managementState: text,
      logging: z.number().optional().catch(undefined),
    })
    .nullish(),
  status: z
    .object({
      conditions: createListSchema(z.object({ type: text, status: text })),
      generations: createListSchema(z.object({ resource: text, namespace: text, name: text })),
    })
    .nullish(),
});

export function parseOperatorResource(object: unknown, resource: string): OperatorResource {
  const { metadata, spec, status } = OperatorObject.parse(object);
  return {
    resource,
    name: metadata.name,
    changedAt: metadata.managedFields
      .flatMap(({ time, fieldsV1 }) => (fieldsV1?.["f:spec"] ? (time ?? []) : []))
      .sort((a, b) => b - a)[0],
    logLevel: spec?.logLevel ?? "",
    operatorLogLevel: spec?.operatorLogLevel ?? "",
    logging: spec?.logging,
    managementState: spec?.managementState ?? "",
    rollingOut: !!status?.conditions.some(
      ({ type, status }) => type.endsWith("Progressing") && status === "True",
    ),
    workloads: (status?.generations ?? []).filter(({ resource }) =>
      /^(deployment|daemonset|statefulset)s$/.test(resource),
    ),
  };
}
