import { sendTestAlert } from "../../lib/alerts/receivers/send-test-alert";
import { InputError } from "../../lib/core/errors";
import { type AlertFlags, loadAlertFlags } from "../io/alert-flags";
import { EXIT_STATUS } from "../io/exit-status";

export async function runTestAlertCommand(flags: AlertFlags): Promise<void> {
  const config = await loadAlertFlags(flags);
  if (!config)
    throw new InputError(
      "invalid-argument",
      "No alert receiver is set. Use --alertmanager-url, --slack-url, --webhook-url or --alert-config.",
    );
  const results = await sendTestAlert(config.receivers, config.externalUrl);
  for (const { receiver, error } of results)
    console.log(`${receiver}: ${error ? `failed: ${error}` : "sent"}`);
  if (results.some(({ error }) => error)) process.exitCode = EXIT_STATUS.failed;
}
