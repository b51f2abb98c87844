import * as z from "zod";
import { ACTORS, VERDICTS } from "../../diagnose/model/finding";
import { SERIES_CHECKS } from "../../mine/model/series-checks";
import { ACTIVITY_CHANGES } from "../../mine/patterns/pattern";
import { LEVELS } from "../../parse/log/level";
import { PRODUCTS } from "../../sources/log-store/products";
import { SKIP_REASONS } from "../../sources/skip-reasons";
import { createApiLoadSchema } from "./api-load-schema";
import {
  CallSiteSchema,
  ManifestLocationSchema,
  SourceLocationSchema,
  SourceSearchSchema,
} from "./source-schemas";

/** Schemas of the JSON report. Parsing converts timestamps to epoch milliseconds, and keeps unknown fields. */

const IsoTime = z.iso.datetime().transform(Date.parse).meta({ id: "time" });
const Count = z.number().nonnegative();
const Estimated = z.literal(true).optional();
const Texts = z.array(z.string());
const workloadFields = {
  namespace: z.string().describe("Empty for a node's own logs, and for loose logs"),
  workload: z.string(),
};
const activityFields = {
  active: z.boolean().describe("False only if the data shows that it ended"),
  stateUnknown: z
    .literal(true)
    .optional()
    .describe("Set if active is true only because the source does not cover the end of the data"),
};
const WorkloadRef = z.looseObject(workloadFields);

/** A report has RFC 3339 times, and the store has epoch milliseconds. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- The schemas define their own types.
export function createReportSchemas(Time: z.ZodType<number>) {
  const Series = z
    .looseObject({
      stepMs: z.number().positive(),
      buckets: z.array(z.number()),
      counts: z.array(Count),
      bytes: z.array(Count),
      rollup: z
        .looseObject({ end: Time, stepMs: z.number().positive() })
        .optional()
        .describe("Buckets that begin before end last this stepMs"),
    })
    .check(...SERIES_CHECKS)
    .meta({
      id: "series",
      description: "Parallel columns, oldest first. Bucket n begins n × stepMs after the epoch",
    });

  const seenRangeFields = { firstSeen: Time.nullable(), lastSeen: Time.nullable() };

  const Activity = z
    .looseObject({
      change: z.enum(ACTIVITY_CHANGES),
      changedAt: Time,
      ratePerMinute: Count,
      previousRatePerMinute: Count,
    })
    .meta({ id: "activity", description: "Live collections only: how it differs from its own history" });

  const PatternSchema = z
    .looseObject({
      id: z
        .string()
        .regex(/^[\w-]+$/)
        .describe("Made from the emitter and the masked message"),
      kind: z.enum(["log", "event"]),
      ...workloadFields,
      workloadKind: z.string(),
      container: z.string().optional(),
      reporter: z.string().optional(),
      reason: z.string().optional(),
      template: z.string(),
      parts: z
        .array(z.union([z.string(), z.int().nonnegative()]))
        .describe("The template in pieces: text, or an index into slots"),
      slots: z.array(
        z.looseObject({
          kind: z.string(),
          values: z.array(z.looseObject({ text: z.string(), count: Count })),
        }),
      ),
      level: z.enum(LEVELS),
      source: z.string().nullable().describe("The call site, as file.go:123"),
      httpError: z.boolean(),
      count: Count.describe("Log records, or event occurrences"),
      lines: Count.describe("Physical lines; 0 for events"),
      bytes: Count,
      share: Count.describe("Of all log bytes, or of all event occurrences"),
      ratePerMinute: Count.nullable(),
      ...seenRangeFields,
      ...activityFields,
      activity: Activity.optional(),
      periodSeconds: Count.nullable(),
      regularity: Count,
      typicalGapSeconds: Count.nullable(),
      gaps: z.array(z.looseObject({ seconds: Count, count: Count })),
      noise: z.looseObject({
        score: Count,
        weight: Count,
        repetition: Count,
        persistence: Count,
        recency: Count,
      }),
      series: Series,
      instances: z
        .array(
          z.looseObject({
            name: z.string(),
            node: z.string(),
            count: Count,
            bytes: Count,
            ...seenRangeFields,
            series: Series,
          }),
        )
        .describe("The share of each pod, node or object"),
      variants: z.array(z.looseObject({ text: z.string(), count: Count, ...seenRangeFields })),
      samples: z.array(
        z.looseObject({
          text: z.string(),
          time: Time.nullable(),
          instance: z.string(),
          file: z.string().optional(),
          line: Count.optional(),
          before: z.string().optional(),
          after: z.string().optional(),
        }),
      ),
      estimated: Estimated.describe("The time range cuts a bucket or a counted Event"),
      explanation: z
        .looseObject({
          id: z.string(),
          class: z.string(),
          text: z.string(),
          link: z.url({ protocol: /^https?$/ }),
        })
        .optional()
        .describe("The catalog entry of the message"),
      sourceLocation: SourceLocationSchema.optional(),
      eventObjects: Count.optional(),
      timesEstimated: z.boolean().optional(),
      rateLimited: z.boolean().optional(),
    })
    .refine(
      ({ parts, slots }) => parts.every((part) => typeof part === "string" || part < slots.length),
      "an index in parts is not an index of slots",
    )
    .meta({ id: "pattern" });

  const FindingSchema = z
    .looseObject({
      id: z.string(),
      rule: z.string(),
      verdict: z.enum(VERDICTS).describe("A real fault; undecided; or harmless and safe to silence"),
      confidence: z.enum(["high", "medium", "low"]),
      ...activityFields,
      activity: Activity.optional(),
      during: z.string().optional().describe("Set when it came and went with an install or a rollout"),
      ...workloadFields,
      actor: z.enum(ACTORS).optional().describe("Who can act"),
      emitter: WorkloadRef.optional().describe("What writes the records, if it is not their subject"),
      title: z.string(),
      cause: z.string(),
      fix: z.string(),
      evidence: Texts,
      commands: z.array(z.looseObject({ purpose: z.string(), command: z.string() })),
      verify: z.string(),
      link: z.url({ protocol: /^https?$/ }).optional(),
      affected: z.array(WorkloadRef),
      patternIds: Texts,
      logRecords: Count,
      logBytes: Count,
      eventOccurrences: Count,
      strayNamespaceObjects: Texts.optional().describe(
        "Cluster-scoped objects whose manifests set a namespace",
      ),
      manifestLocations: z
        .array(ManifestLocationSchema)
        .optional()
        .describe("With --source: the lines that set it"),
      apiRequests: z
        .looseObject({
          count: Count,
          usernames: Texts,
          verbs: Texts,
          resources: Texts,
          codes: z.array(z.int()),
        })
        .optional()
        .describe("Set on a finding about API load"),
      ...seenRangeFields,
    })
    .meta({ id: "finding" });

  const Timeline = z
    .looseObject({
      start: Time,
      stepMs: Count,
      buckets: Count,
      estimated: Estimated.describe("Some counts are distributed evenly over several buckets"),
      layers: z.array(z.looseObject({ name: z.string(), counts: z.array(Count) })),
    })
    .meta({ id: "timeline" });
  const CoveredSource = z
    .looseObject({
      kind: z.enum(["log", "event"]),
      namespace: z.string().optional().describe("Absent for the events of all namespaces without an entry"),
      workload: z.string().optional(),
      container: z.string().optional(),
      intervals: z
        .array(z.looseObject({ start: Time, end: Time }))
        .describe("The time ranges in which every record was read"),
      instances: z
        .array(z.looseObject({ name: z.string(), end: Time }))
        .optional()
        .describe("Pods or nodes whose coverage ends earlier"),
    })
    .meta({ id: "source" });
  const QueryFields = z
    .array(z.looseObject({ name: z.string(), kind: z.enum(["label", "keyword", "text"]) }))
    .meta({ id: "queryFields" });
  const QuerySource = z.looseObject({
    product: z.enum(PRODUCTS),
    index: z.string().optional(),
    query: z.string(),
    start: Time,
    end: Time,
    fields: z.looseObject({
      namespace: QueryFields,
      pod: QueryFields,
      container: QueryFields,
      text: QueryFields,
    }),
    hasParsedLines: z.boolean().describe("The store holds some JSON lines as separate fields"),
  });
  const Emitters = z.array(z.looseObject({ ...workloadFields, count: Count, bytes: Count, share: Count }));

  const ReportSchema = z
    .looseObject({
      schemaVersion: z.literal(1),
      name: z.string(),
      complete: z.boolean().describe("False when the input was cut short or damaged, or collection had gaps"),
      problems: z.array(
        z.looseObject({
          path: z.string(),
          reason: z.string(),
          from: Time.optional().describe("Set if only the records after this time are missing"),
        }),
      ),
      skipped: z.array(
        z.looseObject({
          code: z
            .string()
            .optional()
            .describe(
              `Stable, unlike reason. Absent in reports of 0.1.0. Later versions may add to: ${Object.keys(SKIP_REASONS).join(", ")}`,
            ),
          reason: z.string(),
          files: Count,
          bytes: Count,
          examples: Texts,
        }),
      ),
      assumptions: z
        .array(z.string())
        .optional()
        .describe("How ambiguous input, such as the zone CST, was read"),
      querySource: QuerySource.optional().describe(
        "Set if a log store was queried. Absent from a filtered or anonymised report",
      ),
      filter: z.looseObject({}).optional().describe("Set when the report holds only what this filter keeps"),
      estimated: Estimated.describe("The filter's time range cuts a bucket or a counted Event"),
      anonymised: z.literal(true).optional(),
      cluster: z.looseObject({
        platform: z.enum(["OpenShift", "Kubernetes"]),
        version: z.string().nullable(),
        installWindow: z
          .looseObject({ start: Time, end: Time })
          .optional()
          .describe("The latest completed install or upgrade"),
      }),
      window: z
        .looseObject({ start: Time, end: Time })
        .nullable()
        .describe("From the oldest record to the capture"),
      startedAt: Time.optional().describe("Live collections only: earlier records are backlog"),
      collected: z
        .looseObject({
          containers: z.array(z.looseObject({ ...workloadFields, container: z.string() })),
          eventNamespaces: Texts,
          bySelector: z.boolean().optional(),
          sources: z.array(CoveredSource).optional().describe("Absent in reports of 0.1.0"),
        })
        .describe("Logs and event lists that were read, even if they were empty"),
      images: z.array(z.looseObject({ ...workloadFields, container: z.string(), image: z.string() })),
      rollouts: z
        .array(
          z.looseObject({
            ...workloadFields,
            kind: z.string(),
            startedAt: Time,
            revision: Count.optional(),
            images: Texts,
            isRollback: z.literal(true).optional(),
          }),
        )
        .optional()
        .describe("Of the workloads with a finding, and those during a live collection. Oldest first"),
      identifiers: z
        .record(z.string(), Texts)
        .optional()
        .describe("Names of objects by kind, for --anonymise"),
      labels: z
        .looseObject({
          namespaces: z.array(z.looseObject({ namespace: z.string(), labelSet: Texts })),
          workloads: z.array(z.looseObject({ ...workloadFields, labelSet: Texts, pods: Texts.optional() })),
        })
        .optional()
        .describe(
          "Labels as key=value, for grouping by owner. A workload has one entry for each distinct set",
        ),
      totals: z.looseObject({
        podLines: Count.describe("Physical lines read from containers and loose logs"),
        nodeLines: Count.describe("Physical lines read from journals and other node logs"),
        skippedLines: Count.describe("Of those two: blank lines, markers and second copies"),
        logBytes: Count,
        eventObjects: Count,
        eventOccurrences: Count,
        eventsWithoutCount: Count.optional().describe(
          "Events from tables without counts, which cannot show repeats",
        ),
        files: Count,
        filesRead: Count,
        patterns: Count.describe("Before the list of patterns was cut"),
      }),
      verdicts: z.record(z.string(), Count),
      emitters: z.looseObject({ log: Emitters, event: Emitters }),
      timelines: z.looseObject({ log: Timeline, event: Timeline }),
      logLevels: z.array(
        z.looseObject({
          ...workloadFields,
          resource: z.string().nullable(),
          declared: z.string().nullable(),
          declaredForOperator: z.string().nullable(),
          container: z.string(),
          running: Texts,
          status: z.string(),
          logLines: Count,
          logBytes: Count,
        }),
      ),
      apiLoad: createApiLoadSchema(Time).optional(),
      sourceSearch: SourceSearchSchema.optional().describe("Set with --source"),
      callSites: z.array(CallSiteSchema).optional().describe("The largest by bytes, at most 100"),
      findings: z.array(FindingSchema).describe("Most important first"),
      patterns: z.array(PatternSchema).describe("Noisiest first"),
    })
    .meta({ title: "kubehush report" });

  return { ReportSchema, PatternSchema, FindingSchema };
}

export const { ReportSchema, PatternSchema } = createReportSchemas(IsoTime);

export function renderReportJsonSchema(): string {
  return `${JSON.stringify(z.toJSONSchema(ReportSchema, { io: "input" }), null, 2)}\n`;
}
