import { type Command, InvalidArgumentError, Option } from "commander";
import parseDuration from "parse-duration";
import { TEXT_SECTIONS } from "../../lib/export/report/names";
import { getErrorMessage } from "../../lib/core/errors";
import { type FieldMapping, RECORD_FIELDS, parseFieldMapping } from "../../lib/parse/exports/field-mapping";

/** Options shared by several commands. --help loads this module, so it must not import command code. */

export function createIntegerParser(
  minimum: number,
  maximum = Number.MAX_SAFE_INTEGER,
): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= minimum && Number(text) <= maximum) return Number(text);
    throw new InvalidArgumentError(
      `Expected an integer ${maximum < Number.MAX_SAFE_INTEGER ? `from ${minimum} to ${maximum}` : `of at least ${minimum}`}.`,
    );
  };
}

export function parseSeconds(text: string): number {
  const milliseconds = /^(?:\d+(?:\.\d+)?(?:ms|s|m|h|d))+$/.test(text) ? parseDuration(text) : null;
  if (milliseconds === null) throw new InvalidArgumentError("Expected a duration such as 90s, 10m or 1h30m.");
  return milliseconds / 1000;
}

/** Accumulates the values of a repeatable, comma-separated option. */
export function parseList(text: string, previous: string[] = []): string[] {
  return [...previous, ...text.split(",")];
}

export function formatExamples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  kubehush ${line}`).join("\n")}`;
}

export const KNOWN_ISSUES_OPTION = new Option("--known-issues <file>", "YAML file of custom known issues");
export const EXPAND_OPTION = new Option(
  "--expand <sections>",
  `sections that the text report prints in full: ${TEXT_SECTIONS.join(", ")}`,
).argParser((text, previous?: string[]) => {
  const sections = parseList(text, previous);
  if (sections.every((section) => TEXT_SECTIONS.some((name) => name === section))) return sections;
  throw new InvalidArgumentError(`Expected ${TEXT_SECTIONS.join(", ")}.`);
});
export const MAP_FIELD_OPTION = new Option(
  "--map-field <field=name>",
  `an export's name for ${RECORD_FIELDS.join(", ")}`,
).argParser((text, previous?: FieldMapping): FieldMapping => {
  try {
    return { ...previous, ...parseFieldMapping(text) };
  } catch (error) {
    throw new InvalidArgumentError(getErrorMessage(error));
  }
});
export const SOURCE_OPTION = new Option(
  "--source <directory>",
  "locate patterns and manifests in this checkout",
);
export const PRICE_OPTION = new Option("--price <amount>", "price per GiB of logs, in any currency");

export function addOutputOptions(
  command: Command,
  formats: readonly string[],
  topDescription?: string,
): Command {
  command
    .addOption(new Option("-f, --format <format>", "output format").choices(formats).default(formats[0]))
    .option("-o, --output <file>", "write to this file instead of standard output");
  return topDescription ? command.option("--top <number>", topDescription, createIntegerParser(0)) : command;
}

export function addAnonymiseOptions(command: Command): Command {
  return command
    .option("--anonymise", "replace namespaces, hosts, users and cloud ids")
    .addOption(new Option("--anonymize").hideHelp().implies({ anonymise: true }));
}

/** Adds the input options and the filter fields that the dashboard also has. */
export function addFilterOptions(command: Command): Command {
  return command
    .addOption(KNOWN_ISSUES_OPTION)
    .addOption(MAP_FIELD_OPTION)
    .option(
      "--threads <number>",
      "reader threads (default: one per core, up to 4)",
      createIntegerParser(1, 64),
    )
    .optionsGroup("Filters (repeat the flag or separate values with commas; !name excludes):")
    .option("-n, --namespace <names>", "only these namespaces", parseList)
    .option("--workload <names>", "only these workloads", parseList)
    .option("--node <names>", "only these nodes", parseList)
    .option("--kind <kinds>", "log or event", parseList)
    .option("--level <levels>", "only these log levels", parseList)
    .option("--verdict <verdicts>", "fix, review, quiet or none", parseList)
    .option("--reason <reasons>", "only events with these reasons", parseList)
    .option("--finding <id>", "only this finding")
    .option("--search <words>", "only results that contain these words")
    .option("--from <time>", "start of the time range, such as 2025-03-04T12:00:00Z")
    .option("--to <time>", "end of the time range");
}
