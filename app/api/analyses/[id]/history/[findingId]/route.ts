import { loadFindingTimeline, loadTriagedReader } from "@/db/load-report";
import { getBackend } from "@/server/backend";
import { withErrorHandler } from "../../../../error-handler";
import {
  createAnalysisNotFoundResponse,
  createErrorResponse,
  createJsonResponse,
} from "../../../../responses";

export const GET = withErrorHandler(
  async (_request: Request, { params }: { params: Promise<{ id: string; findingId: string }> }) => {
    const { id, findingId } = await params;
    const { store } = getBackend();
    const loaded = await loadTriagedReader(store, id);
    if (!loaded) return createAnalysisNotFoundResponse();
    const timeline = await loadFindingTimeline(store, loaded.reader, findingId);
    return timeline
      ? createJsonResponse(timeline)
      : createErrorResponse(404, `Not found among the findings of this analysis: ${findingId}.`);
  },
);
