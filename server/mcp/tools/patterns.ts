import * as z from "zod";
import { Text } from "../../../lib/explore/filter";
import { MUTING_PARAMS } from "../../../lib/explore/triage";
import { loadPatternPage } from "../../../lib/explore/views/pattern-page";
import { toPatternRow } from "../../../lib/explore/views/pattern-row";
import { patternsView } from "../../../lib/explore/views/patterns";
import { createNotFoundError } from "../argument-errors";
import { PAGE_PARAMS, defineTool } from "../tool";
import { Decisions, Samples, formatSamples } from "./details";
import { assertFindingExists } from "./findings";
import { ANALYSIS_ID_PARAM, FilteredPageParams } from "./parameters";
import {
  AnalysisRef,
  Explanation,
  FindingSummary,
  PatternSummary,
  SEEN_FIELDS,
  defineUntrusted,
  formatSeenRange,
  toAnalysisRef,
  toFindingSummary,
  toPatternSummary,
} from "./rows";

const MAX_SLOT_VALUE_COUNT = 5;

export const registerSearchPatterns = defineTool({
  name: "search_patterns",
  title: "Search patterns",
  description:
    "Searches and ranks log and event patterns, with their call sites. A pattern is one message template of one workload. Without filters, it lists the noisiest.",
  kind: "list",
  input: FilteredPageParams.safeExtend({
    analysisId: ANALYSIS_ID_PARAM,
    sort: z
      .enum(["noise", "count", "bytes", "rate", "time"])
      .default("noise")
      .describe("The descending sort key."),
    muted: MUTING_PARAMS.muted.describe("Whether to list the patterns that the user muted."),
  }),
  fields: z.object({
    analysis: AnalysisRef,
    mutedCount: z.number().describe("The count of matching patterns that the user muted."),
  }),
  row: PatternSummary,
  async execute({ analysisId, offset, limit, maxBytes: _maxBytes, ...query }, source) {
    const { analysis, reader, triage } = await source.openAnalysis(analysisId);
    assertFindingExists(reader, query.finding);
    const page = await patternsView.execute(reader, { ...query, page: 1, size: offset + limit }, triage);
    return {
      fields: { analysis: toAnalysisRef(analysis), mutedCount: page.muted },
      rows: page.rows.map(toPatternSummary),
      total: page.total,
    };
  },
});

export const registerGetPattern = defineTool({
  name: "get_pattern",
  title: "Get a pattern",
  description:
    "Returns a pattern's call site, meaning, finding, sample records and most frequent variable values. The rows are its pods or involved objects, by descending count.",
  kind: "item",
  input: z.strictObject({
    patternId: Text.describe("An id from search_patterns or get_finding."),
    analysisId: ANALYSIS_ID_PARAM,
    ...PAGE_PARAMS,
  }),
  fields: z.object({
    analysis: AnalysisRef,
    pattern: PatternSummary.extend({
      explanation: Explanation.optional(),
      untrusted: defineUntrusted({
        ...PatternSummary.shape.untrusted.shape,
        workloadKind: z.string(),
        reporter: z.string().optional(),
        slots: z
          .array(
            z.object({
              kind: z.string(),
              values: z.array(z.object({ text: z.string(), count: z.number() })),
            }),
          )
          .describe(
            `The variables of the template, each with its ${MAX_SLOT_VALUE_COUNT} most frequent values.`,
          ),
        samples: Samples,
        decisions: Decisions,
      }),
    }),
    finding: FindingSummary.optional(),
    correlatedPatternIds: z.array(z.string()).describe("Patterns that occur at the same times."),
  }),
  row: z.object({
    count: z.number(),
    bytes: z.number(),
    ...SEEN_FIELDS,
    untrusted: defineUntrusted({ name: z.string(), node: z.string() }),
  }),
  async execute({ analysisId, patternId }, source) {
    const { analysis, reader, triage } = await source.openAnalysis(analysisId);
    const page = await loadPatternPage(reader, patternId, triage);
    if (!page) throw createNotFoundError("patternId", patternId, "search_patterns");
    const { pattern, finding } = page;
    const summary = toPatternSummary(
      toPatternRow(pattern, { report: reader, triage, window: reader.window }),
    );
    const untrusted = {
      ...pattern,
      ...summary.untrusted,
      slots: pattern.slots.map(({ kind, values }) => ({
        kind,
        values: values.slice(0, MAX_SLOT_VALUE_COUNT),
      })),
      samples: formatSamples(pattern.samples),
      decisions: [page.triage, page.findingTriage].filter((decision) => decision !== undefined),
    };
    return {
      fields: {
        analysis: toAnalysisRef(analysis),
        pattern: { ...summary, explanation: pattern.explanation, untrusted },
        finding: finding && toFindingSummary(finding),
        correlatedPatternIds: page.companions.rows.map(({ id }) => id),
      },
      rows: pattern.instances
        .toSorted((a, b) => b.count - a.count)
        .map((instance) => ({ ...instance, ...formatSeenRange(instance), untrusted: instance })),
    };
  },
});
