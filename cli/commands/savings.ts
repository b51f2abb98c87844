import * as z from "zod";
import { anonymiseIf } from "../../lib/anonymise/anonymise";
import { OWNER_PARAMS, type OwnerQuery } from "../../lib/explore/owners";
import { describeGroupingProblem, describeSavings, renderSavingsCsv } from "../../lib/savings/describe";
import { Price, computeSavings } from "../../lib/savings/savings";
import { parseFilterFlags, parseFlags } from "../io/flags";
import { openReport } from "../io/open-report";
import { writeOutput } from "../io/output";
import { warnIfIncomplete } from "../io/print-report";
import { type ResultFlags, printResult } from "./print-result";

export interface SavingsFlags extends ResultFlags<"csv">, OwnerQuery {
  price?: string;
}

export async function runSavingsCommand(paths: string[], { format, ...flags }: SavingsFlags): Promise<void> {
  const [filter, price] = [parseFilterFlags(flags), parseFlags(Price.optional(), flags.price, "price")];
  const ownerQuery = parseFlags(z.object(OWNER_PARAMS), flags);
  const report = await openReport(paths, flags);
  const result = anonymiseIf(flags.anonymise, computeSavings(report, filter, price, ownerQuery), [report]);
  warnIfIncomplete([report]);
  const groupingProblem = describeGroupingProblem(result);
  // The other formats contain it.
  if (groupingProblem && (format === "csv" || format === "json")) console.error(groupingProblem);
  if (format === "csv") await writeOutput(renderSavingsCsv(result), flags.output);
  else await printResult(result, describeSavings, { ...flags, format });
}
