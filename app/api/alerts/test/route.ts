import { getBackend } from "@/server/backend";
import { withErrorHandler } from "../../error-handler";
import { createErrorResponse, createJsonResponse } from "../../responses";

/** Reads nothing from the request, so that a client cannot select a destination. */
export const POST = withErrorHandler(async () => {
  const results = await getBackend().alerts.sendTestAlert();
  if (results.length === 0)
    return createErrorResponse(422, "No alert receiver is configured.", "invalid-config");
  return createJsonResponse({ results });
});
