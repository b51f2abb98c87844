import { listRecentAlerts } from "@/db/alerts";
import { getBackend } from "@/server/backend";
import { withErrorHandler } from "../error-handler";
import { createJsonResponse } from "../responses";

export const dynamic = "force-dynamic";

export const GET = withErrorHandler(async () => {
  const { store, alerts } = getBackend();
  const rows = (await listRecentAlerts(store)).map(
    ({ id, collectionId, isSuppressed, startedAt, end, labels, details }) => {
      const { title, cause, rate, fix, path, conditions } = details;
      const { namespace, workload } = labels;
      return {
        id,
        collectionId,
        conditions,
        namespace,
        workload,
        title,
        cause,
        rate,
        fix,
        path,
        suppressed: isSuppressed,
        startedAt,
        endedAt: end?.time,
        endReason: end?.reason,
      };
    },
  );
  return createJsonResponse({ receivers: await alerts.listReceivers(), alerts: rows });
});
