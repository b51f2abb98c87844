import { type AlertConfig, loadAlertConfig } from "../../lib/alerts/config";
import { RECEIVER_TYPES } from "../../lib/alerts/receivers/receiver";
import { Link } from "../../lib/core/config/expression";
import { parseFlags } from "./flags";

export interface AlertFlags {
  alertmanagerUrl?: string;
  slackUrl?: string;
  webhookUrl?: string;
  alertConfig?: string;
  externalUrl?: string;
}

/** Returns undefined if no receiver is set. Call it before starting a child process. */
export function loadAlertFlags(flags: AlertFlags): Promise<AlertConfig | undefined> {
  const urls = Object.fromEntries(RECEIVER_TYPES.map((type) => [type, flags[`${type}Url`]]));
  concealUrls(Object.values(urls).filter((url) => url !== undefined));
  return loadAlertConfig({
    file: flags.alertConfig,
    urls,
    externalUrl: parseFlags(Link.optional(), flags.externalUrl, "external-url"),
  });
}

/** Removes `urls` from the process list, and from the environment of collectors and kubeconfig plugins. */
function concealUrls(urls: string[]): void {
  // Setting the title overwrites the arguments that `ps` shows.
  if (urls.some((url) => process.argv.some((argument) => argument.endsWith(url)))) process.title = "kubehush";
  for (const type of RECEIVER_TYPES) delete process.env[`KUBEHUSH_${type.toUpperCase()}_URL`];
}
