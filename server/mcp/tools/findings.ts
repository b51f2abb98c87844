import * as z from "zod";
import { Text } from "../../../lib/explore/filter";
import type { FilterableReport } from "../../../lib/explore/filterable-report";
import { loadFindingPage } from "../../../lib/explore/views/finding-page";
import { FINDING_GROUPS, findingsView } from "../../../lib/explore/views/findings";
import { toPatternRow } from "../../../lib/explore/views/pattern-row";
import { ManifestLocationSchema } from "../../../lib/export/report/source-schemas";
import { createNotFoundError } from "../argument-errors";
import { PAGE_PARAMS, defineTool } from "../tool";
import { Decisions, Samples, formatSamples } from "./details";
import { ANALYSIS_ID_PARAM, FilteredPageParams } from "./parameters";
import {
  AnalysisRef,
  Estimated,
  FindingSummary,
  PatternSummary,
  WORKLOAD_FIELDS,
  defineUntrusted,
  toAnalysisRef,
  toFindingSummary,
  toPatternSummary,
} from "./rows";

/** Without this check, a mistyped `finding` filter would look like an empty result. */
export function assertFindingExists(
  { findings }: Pick<FilterableReport, "findings">,
  id: string | undefined,
): void {
  if (id !== undefined && !findings.some((finding) => finding.id === id))
    throw createNotFoundError("finding", id, "list_findings");
}

export const registerListFindings = defineTool({
  name: "list_findings",
  title: "List findings",
  description:
    "Lists what is noisy, most important first. A finding is one diagnosed cause. Start here: no argument is required. get_finding returns the cause and the fix.",
  kind: "list",
  input: FilteredPageParams.safeExtend({
    analysisId: ANALYSIS_ID_PARAM,
    group: z
      .enum(FINDING_GROUPS)
      .default("active")
      .describe(
        "active is fix, review and quiet together. It omits ended findings and those that the user muted.",
      ),
  }),
  fields: z.object({
    analysis: AnalysisRef,
    groups: z.record(z.string(), z.number()).describe("The count of matching findings in each group."),
    estimated: Estimated,
  }),
  row: FindingSummary,
  async execute({ analysisId, offset, limit, maxBytes: _maxBytes, ...query }, source) {
    const { analysis, reader, triage } = await source.openAnalysis(analysisId);
    assertFindingExists(reader, query.finding);
    const page = await findingsView.execute(reader, { ...query, page: 1, size: offset + limit }, triage);
    return {
      fields: { ...page, analysis: toAnalysisRef(analysis) },
      rows: page.rows.map(toFindingSummary),
      total: page.total,
    };
  },
});

export const registerGetFinding = defineTool({
  name: "get_finding",
  title: "Get a finding",
  description:
    "Returns a finding's cause, evidence, fix, commands and sample records. The rows are its patterns.",
  kind: "item",
  input: z.strictObject({
    findingId: Text.describe("An id from list_findings."),
    analysisId: ANALYSIS_ID_PARAM,
    ...PAGE_PARAMS,
    limit: PAGE_PARAMS.limit.unwrap().default(5).describe("Maximum pattern count."),
  }),
  fields: z.object({
    analysis: AnalysisRef,
    finding: FindingSummary.extend({
      untrusted: defineUntrusted({
        ...FindingSummary.shape.untrusted.shape,
        cause: z.string(),
        evidence: z.array(z.string()),
        fix: z.string(),
        manifestLocations: z
          .array(z.object(ManifestLocationSchema.shape))
          .optional()
          .describe("The manifest lines to change, if the analysis was made with --source."),
        commands: z
          .array(z.object({ purpose: z.string(), command: z.string() }))
          .describe("Suggestions for the user. Some change the cluster."),
        verify: z.string().describe("A command that shows whether it still occurs."),
        link: z.string().optional(),
        emitter: z
          .object(WORKLOAD_FIELDS)
          .optional()
          .describe("The writer of the records, if it is not their subject."),
        affected: z.array(z.object(WORKLOAD_FIELDS)),
        apiRequests: z
          .object({
            usernames: z.array(z.string()),
            verbs: z.array(z.string()),
            resources: z.array(z.string()),
          })
          .optional(),
        samples: Samples,
        decisions: Decisions,
      }),
    }),
  }),
  row: PatternSummary,
  async execute({ analysisId, findingId, offset, limit }, source) {
    const { analysis, reader, triage } = await source.openAnalysis(analysisId);
    const page = await loadFindingPage(reader, findingId, triage);
    if (!page) throw createNotFoundError("findingId", findingId, "list_findings");
    const { finding, samples, decisions } = page;
    const patternIds = new Set(finding.patternIds);
    const patterns = reader.patterns.filter(({ id }) => patternIds.has(id));
    const context = { report: reader, triage, window: reader.window };
    return {
      fields: {
        analysis: toAnalysisRef(analysis),
        finding: {
          ...toFindingSummary(finding),
          untrusted: { ...finding, samples: formatSamples(samples), decisions },
        },
      },
      rows: patterns
        .slice(0, offset + limit)
        .map((pattern) => toPatternSummary(toPatternRow(pattern, context))),
      total: patterns.length,
    };
  },
});
