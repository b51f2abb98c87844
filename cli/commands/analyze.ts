import { InputError } from "../../lib/core/errors";
import { type FilterFlags, parseFilterFlags } from "../io/flags";
import { type InputFlags, openAnalysis } from "../io/open-report";
import { type ReportFlags, printReport } from "../io/print-report";
import { type SourceFlags, createSourceLocator } from "../io/source-flag";

export interface AnalyzeFlags extends ReportFlags, InputFlags, FilterFlags, SourceFlags {
  dataDir?: string;
}

export async function runAnalyzeCommand(paths: string[], flags: AnalyzeFlags): Promise<void> {
  const filter = parseFilterFlags(flags);
  const addLocations = createSourceLocator(flags);
  const analysis = await openAnalysis(paths, flags);
  if (flags.dataDir !== undefined && !("events" in analysis))
    throw new InputError(
      "invalid-argument",
      `--data-dir cannot store the saved report ${analysis.report.name}, which has no event list. Analyze the original input.`,
      { flag: "--data-dir", path: analysis.report.name },
    );
  analysis.report = addLocations(analysis.report);
  await printReport(analysis.report, flags, filter);
  if (flags.dataDir !== undefined && "events" in analysis)
    await (await import("../../db/save-analysis")).saveAnalysisAt(analysis, flags.dataDir);
}
