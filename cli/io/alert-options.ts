import type { Command } from "commander";

/** --help loads this module, so it must not import command code. The URLs have no parser, whose error would print them. */
export function addAlertOptions(command: Command): Command {
  return command
    .optionsGroup("Alerts (set URLs with their environment variables, or in the config file):")
    .option("--alertmanager-url <url>", "send alerts to this Alertmanager")
    .option("--slack-url <url>", "send alerts to this Slack incoming webhook")
    .option("--webhook-url <url>", "send alerts to this URL as JSON")
    .option("--alert-config <file>", "YAML file of alert receivers, conditions and thresholds")
    .option("--external-url <url>", "URL of the dashboard, for the links in alerts");
}
