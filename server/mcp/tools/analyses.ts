import * as z from "zod";
import { loadOverview } from "../../../db/load-report";
import { PAGE_PARAMS, defineTool } from "../tool";
import { AnalysisRef, Time, defineUntrusted, formatIsoTime, toAnalysisRef } from "./rows";

export const registerListAnalyses = defineTool({
  name: "list_analyses",
  title: "List analyses",
  description:
    "Lists the stored analyses, latest first, and the state of this server's imports. An analysis is one bundle, log or live collection.",
  kind: "list",
  input: z.strictObject(PAGE_PARAMS),
  fields: z.object({
    imports: z
      .array(
        z.object({
          state: z.enum(["pending", "imported", "failed"]),
          analysisId: z.string().optional(),
          untrusted: defineUntrusted({ path: z.string(), error: z.string().optional() }),
        }),
      )
      .describe(
        "The paths on the server's command line. A call without analysisId waits for pending imports.",
      ),
  }),
  row: AnalysisRef.extend({
    createdAt: Time,
    isLiveCollection: z.boolean(),
    totals: z.object({ patterns: z.number(), logBytes: z.number(), eventOccurrences: z.number() }),
    verdicts: z
      .object({ activeFaults: z.number(), activeReviews: z.number(), quiet: z.number(), ended: z.number() })
      .describe(
        "Finding counts. Unlike the groups of list_findings, active counts include muted findings and those confined to an install or a rollout.",
      ),
    untrusted: defineUntrusted({
      name: z.string(),
      cluster: z.object({ platform: z.string(), version: z.string().nullable() }),
      problems: z.array(z.object({ path: z.string(), reason: z.string() })),
    }),
  }),
  async execute({ offset, limit }, source) {
    const imports = source.importer.imports.map((pathImport) => ({
      ...pathImport,
      untrusted: { ...pathImport },
    }));
    const rows = [];
    for (const [index, analysis] of (await source.listAnalyses()).entries()) {
      // Applying routine marks opens the analysis, so it is done only for the requested page.
      const isOnPage = index >= offset && index < offset + limit;
      const marked = isOnPage ? await loadOverview(source.store, analysis.id) : undefined;
      rows.push({
        ...toAnalysisRef(analysis),
        createdAt: formatIsoTime(analysis.createdAt),
        isLiveCollection: analysis.startedAt !== undefined,
        totals: analysis.totals,
        verdicts: (marked ?? analysis).verdicts,
        untrusted: analysis,
      });
    }
    return { fields: { imports }, rows };
  },
});
