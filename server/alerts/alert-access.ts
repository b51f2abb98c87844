import { readDeliveryStatus } from "../../db/alert-deliveries";
import type { Store } from "../../db/schema";
import type { AlertConfig } from "../../lib/alerts/config";
import { sendTestAlert } from "../../lib/alerts/receivers/send-test-alert";
import type { AlertAccess } from "../backend";

/** Gives pages and routes the receivers' names and status, but no access to their URLs. */
export function createAlertAccess(store: Store, config: AlertConfig | undefined): AlertAccess {
  const receivers = config?.receivers ?? [];
  return {
    listReceivers: () =>
      Promise.all(
        receivers.map(async ({ name, type }) => ({ name, type, ...(await readDeliveryStatus(store, name)) })),
      ),
    sendTestAlert: () => sendTestAlert(receivers, config?.externalUrl),
  };
}
