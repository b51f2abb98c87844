import * as z from "zod";

/** In order of precedence: an alert with several conditions takes its text from the first. */
export const CONDITIONS = ["fix", "flood", "budget", "coverage"] as const;
export type Condition = (typeof CONDITIONS)[number];

/** Only `resolved` claims that the conditions ended. After the others, their state is unknown. */
export type EndReason = "resolved" | "muted" | "disabled" | "collection-ended";

/** The key of a collection's only `coverage` alert. */
export const COVERAGE_KEY = "coverage";

/** The part of an alert that is updated while it is open. Text fields are plain text, and can quote log lines. */
export const AlertDetails = z.object({
  title: z.string(),
  cause: z.string(),
  rate: z.string(),
  fix: z.string(),
  /** The dashboard page, relative to the external URL. */
  path: z.string(),
  /** The upstream documentation of the cause. */
  documentationUrl: z.string().optional(),
  /** Every condition that has held since the alert opened. */
  conditions: z.array(z.enum(CONDITIONS)),
  patternIds: z.array(z.string()),
  /** By pattern id: the rate per minute below which the pattern's flood has ended. */
  floodEndRates: z.record(z.string(), z.number()),
  sources: z.array(
    z.object({
      kind: z.enum(["log", "event"]),
      namespace: z.string(),
      workload: z.string(),
      container: z.string().optional(),
    }),
  ),
});
export type AlertDetails = z.output<typeof AlertDetails>;

/** Constant for the life of an alert, because Alertmanager identifies an alert by its labels. */
export const AlertLabels = z.object({
  condition: z.enum(CONDITIONS),
  collectionName: z.string(),
  namespace: z.string(),
  workload: z.string(),
});
export type AlertLabels = z.output<typeof AlertLabels>;

export interface Alert {
  id: string;
  collectionId: string;
  /** Identifies the subject: a finding, a pattern, the scope of a budget, or the collection. */
  key: string;
  /** True if the condition preceded the start of alerting. Such an alert is never sent. */
  isSuppressed: boolean;
  startedAt: number;
  updatedAt: number;
  end?: { time: number; reason: EndReason };
  labels: AlertLabels;
  details: AlertDetails;
}

export function getCollectionPath(collectionId: string): string {
  return `/analyses/${collectionId}`;
}
