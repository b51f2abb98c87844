import { findPartitionPoint, groupBy } from "../../core/arrays";
import { MINUTE_MS } from "../../core/format";
import { type AuditRequest, decodeSegment } from "./audit-segment";

export interface StoredSegment {
  minute: number;
  load: () => Uint8Array;
}

interface FileRequest {
  request: AuditRequest;
  fileIndex: number;
}

/** An aggregated API server logs a proxied request again, with the same audit ID and its own timestamp. */
const MAX_PROXY_DELAY_MS = 1000;

/**
 * Yields each request of `files` once, in order of arrival, whichever stages and copies of it they hold. Only one
 * minute is in memory at a time.
 */
export function* mergeRequests(files: StoredSegment[][]): Generator<AuditRequest> {
  const segments = files
    .flatMap((fileSegments, fileIndex) => fileSegments.map((segment) => ({ ...segment, fileIndex })))
    .sort((a, b) => a.minute - b.minute);
  let pending: FileRequest[] = [];
  for (const sameMinute of groupBy(segments, ({ minute }) => String(minute))) {
    const loaded = sameMinute
      .flatMap(({ load, fileIndex }) => decodeSegment(load()).map((request) => ({ request, fileIndex })))
      .sort((a, b) => a.request.receivedAt - b.request.receivedAt);
    const distinct = deduplicateRequests(pending.concat(loaded));
    // The last requests of a minute can have a proxied copy in the next.
    const cutoff = (sameMinute[0].minute + 1) * MINUTE_MS - MAX_PROXY_DELAY_MS;
    pending = distinct.splice(
      findPartitionPoint(distinct.length, (index) => distinct[index]!.request.receivedAt < cutoff),
    );
    for (const { request } of distinct) yield request;
  }
  for (const { request } of pending) yield request;
}

/** `entries` are sorted by `receivedAt`. Each request gets the response of its latest stage. */
function deduplicateRequests(entries: FileRequest[]): FileRequest[] {
  const latestByFingerprint = new Map<number, FileRequest>();
  return entries.filter((entry) => {
    const { request, fileIndex } = entry;
    const kept = latestByFingerprint.get(request.fingerprint);
    const delayMs = kept ? request.receivedAt - kept.request.receivedAt : Infinity;
    if (delayMs === 0) {
      if (isLaterStage(request, kept!.request)) kept!.request = request;
      return false;
    }
    if (delayMs <= MAX_PROXY_DELAY_MS && fileIndex !== kept!.fileIndex) return false;
    latestByFingerprint.set(request.fingerprint, entry);
    return true;
  });
}

function isLaterStage(request: AuditRequest, other: AuditRequest): boolean {
  return (request.durationMs - other.durationMs || request.descriptor.code - other.descriptor.code) > 0;
}
