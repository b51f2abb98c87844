import { Argument, type Command, Option } from "commander";
import { EXPORT_FORMATS } from "../../lib/export/report/names";
import { PRODUCTS, type Product } from "../../lib/sources/log-store/products";
import {
  EXPAND_OPTION,
  KNOWN_ISSUES_OPTION,
  MAP_FIELD_OPTION,
  addAnonymiseOptions,
  addOutputOptions,
  createIntegerParser,
  formatExamples,
  parseSeconds,
} from "../io/options";
import type { QueryFlags } from "./query";

export function addQueryCommand(program: Command, topDescription: string): void {
  const query = program
    .command("query")
    .description("read a time range from Loki, OpenSearch or Elasticsearch, then print a report")
    .addArgument(new Argument("<product>", "the log store").choices(PRODUCTS))
    .argument("<url>", "its base URL")
    .option("--query <query>", "LogQL log query, or Lucene query string (default: all lines)")
    .option("--index <pattern>", "index, alias or data stream of OpenSearch or Elasticsearch, such as logs-*")
    .addOption(
      new Option("--since <duration>", "lookback duration (default: 1h)")
        .argParser(parseSeconds)
        .conflicts("from"),
    )
    .option("--from <time>", "start of the time range, such as 2025-03-04T12:00:00Z")
    .option("--to <time>", "end of the time range")
    .addOption(MAP_FIELD_OPTION)
    .option("--page-size <number>", "lines per request (default: 5000)", createIntegerParser(1, 10_000))
    .option("--dry-run", "only test the connection and print the expected volume")
    .option("-y, --yes", "do not ask on a terminal before a large read")
    .option("--data-dir <directory>", "also store the analysis in this directory, for the dashboard")
    .addOption(KNOWN_ISSUES_OPTION)
    .addOption(EXPAND_OPTION);
  addAnonymiseOptions(addOutputOptions(query, ["text", ...EXPORT_FORMATS], topDescription))
    .optionsGroup("Connection:")
    .option("--tenant <id>", "Loki's tenant; for LokiStack, application (the default) or infrastructure")
    .option("--token-file <file>", "file with a bearer token (default: $KUBEHUSH_QUERY_TOKEN)")
    .option("--api-key-file <file>", "file with an Elasticsearch API key (default: $KUBEHUSH_QUERY_API_KEY)")
    .option("--username <name>", "user name for basic authentication")
    .option(
      "--password-file <file>",
      "file with the password of --username (default: $KUBEHUSH_QUERY_PASSWORD)",
    )
    .option("--ca-file <file>", "PEM certificates of the CA that signed the server's certificate")
    .option("--insecure-skip-tls-verify", "do not verify the server's certificate")
    .addHelpText(
      "after",
      formatExamples(
        `query loki http://localhost:3100 --query '{namespace="shop"}' --since 6h`,
        "query lokistack https://logs.example.com --tenant infrastructure --token-file <(oc whoami -t)",
        "query opensearch https://search.example.com --index 'logs-*' --username reader --dry-run",
      ),
    )
    .addHelpText("after", "\nExit status: 0 success, 2 invalid arguments or no result, 3 incomplete result.")
    .action(async (product: Product, url: string, flags: QueryFlags) =>
      (await import("./query")).runQueryCommand(product, url, flags),
    );
}
