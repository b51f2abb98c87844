import * as z from "zod";
import { RESULT_FORMATS } from "@/lib/export/report/names";
import { renderResult } from "@/lib/export/report/result";
import { describeTrend, renderTrendCsv } from "@/lib/trend/describe";
import {
  ANONYMISE_OPTION,
  TOP_OPTION,
  createFileResponse,
  parseDownloadQuery,
} from "../analyses/[id]/download";
import { withErrorHandler } from "../error-handler";
import { AnalysisIds, loadTrend } from "./load-trend";

const OPTIONS = {
  analysis: AnalysisIds,
  format: z.enum([...RESULT_FORMATS, "csv"]).default("json"),
  ...TOP_OPTION,
  ...ANONYMISE_OPTION,
};

export const GET = withErrorHandler(async (request: Request) => {
  const query = parseDownloadQuery(request, OPTIONS);
  if (query instanceof Response) return query;
  const { analysis, format, top, anonymise } = query.options;
  const trend = await loadTrend(analysis, { filter: query.filter, anonymise });
  const fragments =
    format === "csv" ? renderTrendCsv(trend) : renderResult(trend, describeTrend, format, top);
  return createFileResponse(
    { prefix: "kubehush-trend", extension: format, fragments },
    trend.runs.at(-1)!.name,
  );
});
