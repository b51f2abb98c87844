import manifest from "#package" with { type: "json" };
import { type Command, Option } from "commander";
import envPaths from "env-paths";
import { EXPORT_FORMATS } from "../lib/export/report/names";
import type { AgentFlags } from "./commands/agent";
import type { AnalyzeFlags } from "./commands/analyze";
import { addReportCommands } from "./commands/definitions";
import type { ExplainFlags } from "./commands/explain";
import type { McpFlags } from "./commands/mcp";
import { addQueryCommand } from "./commands/query-definition";
import type { ServeFlags } from "./commands/serve";
import type { WatchFlags } from "./commands/watch";
import type { AlertFlags } from "./io/alert-flags";
import { addAlertOptions } from "./io/alert-options";
import {
  EXPAND_OPTION,
  KNOWN_ISSUES_OPTION,
  MAP_FIELD_OPTION,
  SOURCE_OPTION,
  addAnonymiseOptions,
  addFilterOptions,
  addOutputOptions,
  createIntegerParser,
  formatExamples,
  parseList,
  parseSeconds,
} from "./io/options";
import { EnvironmentCommand } from "./variables";

const TOP_DESCRIPTION = "number of patterns to list (default: text 15, md 50, html 200, otherwise all)";

/** Each action imports its command lazily, so that --help starts quickly. */
export function createProgram(name: string): Command {
  const program = new EnvironmentCommand(name)
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .hook("preAction", async (_, command) => (await import("./io/validate-outputs")).validateOutputs(command))
    .addHelpText(
      "after",
      formatExamples(
        "must-gather.tar.gz",
        "analyze must-gather.tar.gz",
        "watch -A --for 10m",
        "diff before.tar.gz after.tar.gz",
      ),
    )
    .addHelpText(
      "afterAll",
      "\nEvery option has an environment variable, such as KUBEHUSH_DATA_DIR for --data-dir.",
    );
  addServeCommand(program);
  addAnalyzeCommand(program);
  addWatchCommand(program);
  addQueryCommand(program, TOP_DESCRIPTION);
  addReportCommands(program);
  addAgentCommand(program);
  addMcpCommand(program);
  addTestAlertCommand(program);
  program
    .command("label")
    .description("print each log line, prefixed with its pattern id and a tab")
    .argument("<file>", "a log file, or - for standard input")
    .addHelpText("after", formatExamples("label current.log | cut -f1 | sort | uniq -c"))
    .action(async (file: string) => (await import("./commands/label")).runLabelCommand(file));
  program
    .command("explain")
    .description("print what one log line or event message means")
    .argument("<line>", "a log line, or the message of an event")
    .option("--reason <reason>", "the reason of the event")
    .addHelpText("after", formatExamples("explain 'dial tcp 192.0.2.7:5432: connect: connection refused'"))
    .action(async (line: string, flags: ExplainFlags) =>
      (await import("./commands/explain")).runExplainCommand(line, flags),
    );
  return program;
}

function addRetentionOptions(command: Command): Command {
  return command
    .option("--retention <duration>", "retention period of collected data (default: 7d)", parseSeconds)
    .option("--retention-size <MiB>", "size limit of collected data (default: 64)", createIntegerParser(1));
}

function createDataDirOption(): Option {
  return new Option("--data-dir <directory>", "directory of the SQLite store").default(
    envPaths("kubehush", { suffix: "" }).data,
    "the platform's data directory",
  );
}

function addMcpCommand(program: Command): void {
  program
    .command("mcp")
    .description("serve analyses to a coding assistant, as a read-only MCP server on stdio")
    .argument("[paths...]", "bundles, event lists or log files to import, each as one analysis")
    .addOption(createDataDirOption())
    .addOption(KNOWN_ISSUES_OPTION)
    .addOption(MAP_FIELD_OPTION)
    .addHelpText("after", formatExamples("mcp must-gather.tar.gz", "mcp --data-dir /var/lib/kubehush"))
    .action(async (paths: string[], flags: McpFlags) =>
      (await import("./commands/mcp")).runMcpCommand(paths, flags),
    );
}

function addServeCommand(program: Command): void {
  const serve = program
    .command("serve", { isDefault: true })
    .description("start the dashboard")
    .argument("[paths...]", "bundles, event lists or log files to import first")
    .option(
      "--port <number>",
      "port to listen on; 0 selects a free port",
      createIntegerParser(0, 65_535),
      3000,
    )
    .option("--host <address>", "address to listen on; a non-loopback address requires a token", "127.0.0.1")
    .option("--token <secret>", "access token (default: generated at startup for a non-loopback address)")
    .option("--metrics-token <secret>", "token that grants access to /metrics only")
    .addOption(createDataDirOption())
    .option("--database-url <url>", "PostgreSQL URL, used instead of SQLite; replicas can share it")
    .addOption(KNOWN_ISSUES_OPTION)
    .addOption(MAP_FIELD_OPTION)
    .optionsGroup("The server's own collection:")
    .option("--collect", "collect from the cluster that the server runs in, or from the current context")
    .option("--agent-token <secret>", "accept logs from node agents that send this token");
  addAlertOptions(addRetentionOptions(serve))
    .addHelpText("after", formatExamples("must-gather.tar.gz", "serve --host 0.0.0.0 --collect"))
    .action(async (paths: string[], flags: ServeFlags) =>
      (await import("./commands/serve")).runServeCommand(paths, flags),
    );
}

function addAnalyzeCommand(program: Command): void {
  const analyze = program
    .command("analyze")
    .description("print what is noisy, why, and how to stop it")
    .argument(
      "<paths...>",
      "archives, directories, event lists or logs, read as one bundle; a saved report; or - for standard input",
    )
    .option("--data-dir <directory>", "also store the analysis in this directory, for the dashboard")
    .addOption(SOURCE_OPTION)
    .addOption(EXPAND_OPTION);
  addFilterOptions(
    addAnonymiseOptions(addOutputOptions(analyze, ["text", ...EXPORT_FORMATS], TOP_DESCRIPTION)),
  )
    .addHelpText(
      "after",
      formatExamples(
        "analyze must-gather.tar.gz",
        "analyze inspect.local.123/ --format html --output report.html",
        "analyze - < api.log",
      ),
    )
    .addHelpText(
      "after",
      "\nExit status: 0 success, 2 invalid arguments or unusable input, 3 truncated or corrupt input.",
    )
    .action(async (paths: string[], flags: AnalyzeFlags) =>
      (await import("./commands/analyze")).runAnalyzeCommand(paths, flags),
    );
}

function addWatchCommand(program: Command): void {
  const watch = program
    .command("watch")
    .description("collect from a live cluster, then print a report")
    .option("--kubeconfig <file>", "kubeconfig file (default: $KUBECONFIG, or ~/.kube/config)")
    .option("--context <name>", "kubeconfig context")
    .option(
      "-n, --namespace <names>",
      "namespaces, repeated or comma-separated (default: the context's)",
      parseList,
    )
    .option("-A, --all-namespaces", "all namespaces")
    .option("-l, --selector <labels>", "only pods with these labels, and events about their workloads")
    .option("--no-events", "do not collect events")
    .option("--no-logs", "do not collect logs")
    .option("--since <duration>", "lookback duration (default: 1h)", parseSeconds)
    .option("--for <duration>", "collection duration (default: until Ctrl-C)", parseSeconds)
    .option(
      "--max-streams <number>",
      "maximum concurrent log streams; other containers are polled (default: 200)",
      createIntegerParser(1),
    )
    .option(
      "--rollout-grace <duration>",
      "grace period for an operator to apply a log level (default: 5m)",
      parseSeconds,
    )
    .option(
      "--data-dir <directory>",
      "store the collection in this directory, for the dashboard and to resume it",
    )
    .addOption(EXPAND_OPTION)
    .addOption(KNOWN_ISSUES_OPTION);
  addAnonymiseOptions(
    addOutputOptions(addRetentionOptions(watch), ["text", ...EXPORT_FORMATS], TOP_DESCRIPTION),
  );
  addAlertOptions(watch)
    .addHelpText(
      "after",
      formatExamples("watch -A --for 10m", "watch -n shop -l app=api --since 0s --for 2m --format json"),
    )
    .action(async (flags: WatchFlags) => (await import("./commands/watch")).runWatchCommand(flags));
}

function addTestAlertCommand(program: Command): void {
  addAlertOptions(program.command("test-alert").description("send a test alert to each receiver"))
    .addHelpText("after", formatExamples("test-alert --alert-config alerts.yaml"))
    .addHelpText("after", "\nExit status: 0 sent, 1 a receiver failed, 2 invalid arguments.")
    .action(async (flags: AlertFlags) => (await import("./commands/test-alert")).runTestAlertCommand(flags));
}

function addAgentCommand(program: Command): void {
  const createDurationOption = (flags: string, description: string, defaultValue: string): Option =>
    new Option(flags, description).argParser(parseSeconds).default(parseSeconds(defaultValue), defaultValue);
  program
    .command("agent")
    .description("mine one node's pod logs, and send the summaries to a server")
    .requiredOption("--server <url>", "URL of the kubehush server")
    .requiredOption("--agent-token <secret>", "the server's agent token")
    .option("--node <name>", "this node's name (default: the host name)")
    .option("--log-dir <directory>", "the kubelet's pod log directory", "/var/log/pods")
    .addOption(
      createDurationOption(
        "--since <duration>",
        "lookback duration for a node that is new to the server",
        "1h",
      ),
    )
    .addOption(createDurationOption("--interval <duration>", "interval between batches, up to 2m", "1m"))
    .option(
      "--buffer-size <MiB>",
      "size limit of unsent batches while the server is unavailable",
      createIntegerParser(1),
      32,
    )
    .option("--once", "send the existing logs, then exit")
    .addHelpText("after", formatExamples('agent --server http://kubehush:3000 --agent-token "$TOKEN"'))
    .action(async (flags: AgentFlags) => (await import("./commands/agent")).runAgentCommand(flags));
}
