import { type Command, Option } from "commander";
import { SHIPPER_NAMES } from "../../lib/drop/shipper-names";
import { RESULT_FORMATS } from "../../lib/export/report/names";
import {
  PRICE_OPTION,
  SOURCE_OPTION,
  addAnonymiseOptions,
  addFilterOptions,
  addOutputOptions,
  formatExamples,
  parseList,
} from "../io/options";
import type { BugReportFlags } from "./bug-report";
import type { CheckFlags } from "./check";
import type { DiffFlags } from "./diff";
import type { DropRulesFlags } from "./drop-rules";
import type { SavingsFlags } from "./savings";
import type { TrendFlags } from "./trend";

const OUTPUT_FORMATS = ["text", ...RESULT_FORMATS];
const TOP_DESCRIPTION = "number of rows per list (default: text 15, md 50, html 200)";
const INPUT_DESCRIPTION = "any input of analyze, or a saved JSON report";

/** Adds the commands that consume a report: diff, trend, check, bug-report, savings, drop-rules and schema. */
export function addReportCommands(program: Command): void {
  const diff = program
    .command("diff")
    .description("compare two inputs, or two time ranges of one input")
    .argument("<before>", INPUT_DESCRIPTION)
    .argument("[after]", "the second input; omit it to compare two time ranges of <before>")
    .addOption(
      new Option("--at <time>", "compare the records before this time with those after it").conflicts([
        "before",
        "after",
      ]),
    )
    .option("--before <from..to>", "time range of the first input; either bound may be omitted")
    .option("--after <from..to>", "time range of the second input");
  addFilterOptions(addAnonymiseOptions(addOutputOptions(diff, OUTPUT_FORMATS, TOP_DESCRIPTION)))
    .addHelpText(
      "after",
      formatExamples(
        "diff before.tar.gz after.tar.gz",
        "diff must-gather/ --at 2025-03-04T12:00:00Z -n shop",
      ),
    )
    .action(async (before: string, after: string | undefined, flags: DiffFlags) =>
      (await import("./diff")).runDiffCommand(before, after, flags),
    );

  const trend = program
    .command("trend")
    .description("show the findings and top patterns of several runs, oldest first")
    .argument("<paths...>", `one path per run: ${INPUT_DESCRIPTION}`);
  addFilterOptions(addAnonymiseOptions(addOutputOptions(trend, [...OUTPUT_FORMATS, "csv"], TOP_DESCRIPTION)))
    .addHelpText(
      "after",
      formatExamples("trend nightly/*.json", "trend runs/*/must-gather.tar.gz --verdict fix --format md"),
    )
    .action(async (paths: string[], flags: TrendFlags) =>
      (await import("./trend")).runTrendCommand(paths, flags),
    );

  const check = program
    .command("check")
    .description("fail if a budget is exceeded, for CI")
    .argument("<paths...>", INPUT_DESCRIPTION)
    .option("-c, --config <file>", "YAML file of budgets and allowances")
    .option(
      "--baseline <path>",
      "fail only on violations that are new or worse than in this saved report or input",
    )
    .option("--junit <file>", "also write JUnit XML to this file")
    .option("--sarif <file>", "also write SARIF 2.1.0 to this file")
    .addOption(SOURCE_OPTION);
  addFilterOptions(
    addAnonymiseOptions(addOutputOptions(check, [...OUTPUT_FORMATS, "junit", "sarif"], TOP_DESCRIPTION)),
  )
    .addHelpText(
      "after",
      formatExamples(
        "check must-gather.tar.gz",
        "check gather/ --baseline main.json --config budgets.yaml --junit junit.xml",
      ),
    )
    .addHelpText(
      "after",
      "\nExit status: 0 passed, 1 failed, 2 invalid arguments or unusable input, 3 incomplete input.",
    )
    .action(async (paths: string[], flags: CheckFlags) =>
      (await import("./check")).runCheckCommand(paths, flags),
    );

  const bugReport = program
    .command("bug-report")
    .description("write a bug report for each active finding")
    .argument("<paths...>", INPUT_DESCRIPTION);
  addFilterOptions(addAnonymiseOptions(addOutputOptions(bugReport, ["md", "text"])))
    .addHelpText(
      "after",
      formatExamples(
        "bug-report must-gather.tar.gz --finding 3f9c2a7b81d0 --anonymise",
        "bug-report gather/ -n shop --verdict fix",
      ),
    )
    .action(async (paths: string[], flags: BugReportFlags) =>
      (await import("./bug-report")).runBugReportCommand(paths, flags),
    );

  const savings = program
    .command("savings")
    .description("project each pattern to GiB per day and cost per month")
    .argument("<paths...>", INPUT_DESCRIPTION)
    .addOption(PRICE_OPTION)
    .option("--by <grouping>", "group by owner: namespace, or label:KEY for a pod or namespace label")
    .option("--owner <name>", "only this group of --by");
  addFilterOptions(
    addAnonymiseOptions(addOutputOptions(savings, [...OUTPUT_FORMATS, "csv"], TOP_DESCRIPTION)),
  )
    .addHelpText(
      "after",
      formatExamples(
        "savings must-gather.tar.gz --price 0.50",
        "savings gather/ --by label:team --owner payments --format csv",
      ),
    )
    .action(async (paths: string[], flags: SavingsFlags) =>
      (await import("./savings")).runSavingsCommand(paths, flags),
    );

  const dropRules = program
    .command("drop-rules")
    .description("generate log shipper rules that drop the patterns that are safe to quiet")
    .argument("<paths...>", INPUT_DESCRIPTION)
    .addOption(
      new Option("--shipper <name>", "print this shipper's config instead of a summary of each rule")
        .choices(SHIPPER_NAMES)
        .conflicts("format"),
    )
    .option("--pattern <ids>", "only these patterns", parseList)
    .option(
      "--field <field=name>",
      "your pipeline's name for namespace, pod, container or message",
      parseList,
    )
    .addOption(PRICE_OPTION);
  addFilterOptions(addOutputOptions(dropRules, OUTPUT_FORMATS, TOP_DESCRIPTION))
    .addHelpText(
      "after",
      formatExamples(
        "drop-rules must-gather.tar.gz",
        "drop-rules gather/ --shipper vector --field message=.log -o drop.yaml",
      ),
    )
    .action(async (paths: string[], flags: DropRulesFlags) =>
      (await import("./drop-rules")).runDropRulesCommand(paths, flags),
    );

  program
    .command("schema")
    .description("print the JSON Schema of a report")
    .action(async () => {
      process.stdout.write((await import("../../lib/export/report/report-schema")).renderReportJsonSchema());
    });
}
