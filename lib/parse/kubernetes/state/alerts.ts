import * as z from "zod";
import type { StateFragment } from "../cluster-state";
import { createListSchema, message, text, time } from "../lenient-schemas";

const Alerts = createListSchema(
  z.object({
    state: text,
    activeAt: time,
    labels: z.object({
      alertname: message,
      severity: message,
      namespace: message,
      pod: message,
      node: message,
    }),
    annotations: z.object({ summary: message, message, description: message }).nullish(),
  }),
);

/** The response of Prometheus's `/api/v1/rules` or `/api/v1/alerts`. */
export const AlertsResponse = z
  .object({
    status: z.literal("success"),
    data: z.object({
      alerts: Alerts,
      groups: createListSchema(z.object({ rules: createListSchema(z.object({ alerts: Alerts })) })),
    }),
  })
  .transform(({ data }): StateFragment => ({
    alerts: [...data.alerts, ...data.groups.flatMap(({ rules }) => rules.flatMap(({ alerts }) => alerts))]
      .filter(({ state }) => state === "firing")
      .map(({ labels: { alertname, ...labels }, activeAt, annotations }) => ({
        name: alertname,
        ...labels,
        activeAt,
        summary: annotations?.summary || annotations?.message || annotations?.description || "",
      })),
  }));
