import type { LogStore } from "./log-store";
import { Loki } from "./loki";
import { OpenSearch } from "./opensearch";
import { usesLogql } from "./products";
import type { LogStoreRequest } from "./request";

export function openLogStore(request: LogStoreRequest, signal: AbortSignal): LogStore {
  return usesLogql(request.product) ? new Loki(request, signal) : new OpenSearch(request, signal);
}
