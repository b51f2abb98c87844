import * as z from "zod";
import { loadReport } from "@/db/load-report";
import { InputError } from "@/lib/core/errors";
import { Text } from "@/lib/explore/filter";
import type { TrendOptions } from "@/lib/trend/reduce-report";
import type { Trend } from "@/lib/trend/trend";
import { TrendBuilder } from "@/lib/trend/trend-builder";
import { getBackend } from "@/server/backend";

/** Bounds the duration of a request, which reads each analysis in full. */
const MAX_RUNS = 100;

/** The value of a repeated `analysis` parameter: one id for each run, oldest first. */
export const AnalysisIds = z.preprocess((input) => [input ?? []].flat(), z.array(Text).min(1).max(MAX_RUNS));

export async function loadTrend(analysisIds: string[], options: TrendOptions): Promise<Trend> {
  const builder = new TrendBuilder(options);
  for (const id of analysisIds) {
    const report = await loadReport(getBackend().store, id);
    if (!report) throw new InputError("not-found", `The analysis does not exist: ${id}.`, { id });
    builder.addRun(report);
  }
  return builder.buildTrend();
}
