import { type Interval, mergeIntervals, sumIntervalMs } from "../../core/intervals";
import type { ApiUsage } from "./api-usage";
import { BoundedTable } from "./bounded-table";
import { type StoredSegment, mergeRequests } from "./merge-requests";
import { StreamTracker } from "./stream-tracker";

export interface AuditFile {
  segments: StoredSegment[];
  /** From the first event that was logged to the last. */
  interval: Interval;
}

const TABLE_CAPACITY = 50_000;

/** Returns undefined if `files` hold no request. `capacity` bounds the rows of each table. */
export function aggregateAuditFiles(files: AuditFile[], capacity = TABLE_CAPACITY): ApiUsage | undefined {
  const createTable = <Row extends { requestCount: number }>(): BoundedTable<Row> =>
    new BoundedTable<Row>(capacity, (row) => row.requestCount);
  const clients = createTable<ApiUsage["clients"][number]>();
  const operations = createTable<ApiUsage["operations"][number]>();
  const resources = createTable<ApiUsage["resources"][number]>();
  const tracker = new StreamTracker();
  let requestCount = 0;
  for (const request of mergeRequests(files.map(({ segments }) => segments))) {
    const { username, program, verb, resource, code } = request.descriptor;
    requestCount++;
    clients.getOrCreate(`${username}\n${program}`, () => ({ username, program, requestCount: 0 }))
      .requestCount++;
    resources.getOrCreate(resource, () => ({ resource, requestCount: 0 })).requestCount++;
    operations.getOrCreate(`${username}\n${verb}\n${resource}\n${code}`, () => ({
      username,
      verb,
      resource,
      ...(code > 0 && { code }),
      requestCount: 0,
    })).requestCount++;
    tracker.addRequest(request);
  }
  if (requestCount === 0) return undefined;
  const intervals = mergeIntervals(files.map(({ interval }) => interval));
  const window = { start: intervals[0]!.start, end: intervals.at(-1)!.end };
  return {
    sourceKind: "audit log",
    requestCount,
    window,
    seconds: Math.max(1, sumIntervalMs(intervals) / 1000),
    isLowerBound: clients.hasEvicted || operations.hasEvicted,
    clients: clients.listEntries(),
    operations: operations.listEntries(),
    resources: resources.listEntries(),
    streams: tracker.listStreams(window.end),
  };
}
