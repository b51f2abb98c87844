import { maxBy, sumBy } from "../../core/arrays";
import { HOUR_MS, MINUTE_MS } from "../../core/format";
import type { ApiRequestCount } from "../../parse/kubernetes/cluster-state";
import type { ApiUsage, RequestStream } from "./api-usage";

type ClientCount = ApiRequestCount["clients"][number];

/** The hours of day that hold counts, from the current one backwards. */
interface CountedHours {
  hours: number[];
  /** The elapsed part of the current hour. */
  currentMs: number;
}

const HOURS_PER_DAY = 24;
/** An API server reports its counts every 5 minutes, so those of a younger hour are incomplete. */
const MIN_MEASURED_MS = 15 * MINUTE_MS;

/** Returns undefined if `objects` count no request. `capturedAt` is when they were read, if that is known. */
export function aggregateRequestCounts(
  objects: ApiRequestCount[],
  capturedAt: number | undefined,
): ApiUsage | undefined {
  const hourlyCounts = Array.from({ length: HOURS_PER_DAY }, (_, hour) =>
    sumBy(objects, (object) => object.hourlyCounts[hour]!),
  );
  const requestCount = sumBy(hourlyCounts, Number);
  if (requestCount === 0) return undefined;
  const counted = findCountedHours(hourlyCounts, capturedAt);
  const durationMs = measureDuration(objects, counted, capturedAt);
  const rows = objects.flatMap((object) =>
    object.clients.map((client) => ({
      object,
      client,
      resource: removeVersion(object.api),
      requestCount: sumBy(Object.values(client.countsByHour), Number),
    })),
  );
  return {
    sourceKind: "APIRequestCount",
    requestCount,
    window: capturedAt === undefined ? null : { start: capturedAt - durationMs, end: capturedAt },
    seconds: durationMs / 1000,
    isLowerBound: true,
    clients: rows.map(({ client: { username, program }, requestCount }) => ({
      username,
      program,
      requestCount,
    })),
    operations: rows.map(({ client: { username, verb }, resource, requestCount }) => ({
      username,
      verb,
      resource,
      requestCount,
    })),
    resources: objects.map(({ api, hourlyCounts }) => ({
      resource: removeVersion(api),
      requestCount: sumBy(hourlyCounts, Number),
    })),
    streams: rows.flatMap(({ object, client, resource, requestCount: count }) =>
      listStreamKinds(object, client).map((kind): RequestStream => ({
        ...{ kind, username: client.username, program: client.program, resource, count },
        ...measureRecentRate(client, counted),
        verbs: [client.verb],
        codes: [],
        namespace: "",
        name: "",
        deprecatedApi: kind === "deprecated" ? object.api : "",
        removedIn: kind === "deprecated" ? object.removedIn : "",
        firstSeen: null,
        lastSeen: null,
        turnCount: 0,
      })),
    ),
  };
}

/** Converts `plural.version.group` to `plural.group`. */
function removeVersion(api: string): string {
  return api.replace(/\.[^.]*/, "");
}

function listStreamKinds({ removedIn }: ApiRequestCount, { verb }: ClientCount): RequestStream["kind"][] {
  const kinds: RequestStream["kind"][] = verb === "list" || verb === "watch" ? [verb] : [];
  return removedIn ? [...kinds, "deprecated"] : kinds;
}

/** The current hour is the capture's hour in UTC, or else the hour before the longest run of empty ones. */
function findCountedHours(hourlyCounts: number[], capturedAt: number | undefined): CountedHours {
  const listHoursBefore = (last: number): number[] =>
    hourlyCounts.map((_, age) => (last - age + HOURS_PER_DAY) % HOURS_PER_DAY);
  const trimEmptyHours = (hours: number[]): number[] =>
    hours.slice(0, hours.findLastIndex((hour) => hourlyCounts[hour]! > 0) + 1);
  const candidates = hourlyCounts.flatMap((count, hour) =>
    count > 0 ? [trimEmptyHours(listHoursBefore(hour))] : [],
  );
  const captureHour = capturedAt === undefined ? undefined : new Date(capturedAt).getUTCHours();
  const atCapture = candidates.find(([hour]) => hour === captureHour);
  return atCapture
    ? { hours: atCapture, currentMs: capturedAt! % HOUR_MS }
    : { hours: maxBy(candidates, ({ length }) => -length)!, currentMs: HOUR_MS };
}

/** On a new cluster, counting starts within the oldest hour, at about the creation of the first object. */
function measureDuration(
  objects: ApiRequestCount[],
  { hours, currentMs }: CountedHours,
  capturedAt = Infinity,
): number {
  const maxDurationMs = (hours.length - 1) * HOUR_MS + currentMs;
  const ageMs = capturedAt - Math.min(...objects.map(({ createdAt = 0 }) => createdAt));
  return Math.max(MINUTE_MS, maxDurationMs - HOUR_MS, Math.min(maxDurationMs, ageMs));
}

/** The rate is the lower of the last two measured hours, so that one busy hour does not pass for a steady rate. */
function measureRecentRate(
  { countsByHour }: ClientCount,
  { hours, currentMs }: CountedHours,
): Pick<RequestStream, "perMinute" | "isSustained" | "active"> {
  const rates = hours.map(
    (hour, age) =>
      ((countsByHour[hour] ?? 0) * MINUTE_MS) / (age > 0 ? HOUR_MS : Math.max(currentMs, MINUTE_MS)),
  );
  const skippedCount = currentMs < MIN_MEASURED_MS && rates.length > 1 ? 1 : 0;
  const recentRates = rates.slice(skippedCount, skippedCount + 2);
  const perMinute = Math.min(...recentRates);
  return {
    perMinute,
    isSustained: recentRates.length === 2 && perMinute > 0,
    active: rates.slice(0, 2).some((rate) => rate > 0),
  };
}
