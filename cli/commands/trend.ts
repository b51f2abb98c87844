import { resolveInput } from "../../lib/collect/bundle/input";
import { InputError } from "../../lib/core/errors";
import { describeTrend, renderTrendCsv } from "../../lib/trend/describe";
import { TrendBuilder } from "../../lib/trend/trend-builder";
import { parseFilterFlags } from "../io/flags";
import { openReport } from "../io/open-report";
import { writeOutput } from "../io/output";
import { warnIfIncomplete } from "../io/print-report";
import { type ResultFlags, printResult } from "./print-result";

export type TrendFlags = ResultFlags<"csv">;

export async function runTrendCommand(paths: string[], { format, ...flags }: TrendFlags): Promise<void> {
  if (paths.filter((path) => path === "-").length > 1)
    throw new InputError("invalid-argument", "Only one of <paths> can be standard input (-).");
  const builder = new TrendBuilder({ filter: parseFilterFlags(flags), anonymise: flags.anonymise });
  // This also rejects a missing path before any run is read.
  const names = paths.map((path) => resolveInput(path).name);
  // CI jobs give their artifacts the same file name, so only the path identifies a run.
  const hasUniqueNames = new Set(names).size === names.length;
  // A separate function, so that no variable references a report while the next one is read.
  const addRun = async (path: string, name: string): Promise<void> => {
    const report = await openReport([path], flags);
    warnIfIncomplete([report]);
    builder.addRun({ ...report, name });
  };
  for (const [index, path] of paths.entries()) await addRun(path, hasUniqueNames ? names[index]! : path);
  const trend = builder.buildTrend();
  if (format === "csv") await writeOutput(renderTrendCsv(trend), flags.output);
  else await printResult(trend, describeTrend, { ...flags, format });
}
