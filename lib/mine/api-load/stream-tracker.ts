import { MINUTE_MS } from "../../core/format";
import type { RequestDescriptor } from "../../parse/kubernetes/audit-event";
import { type RequestStream, WRITE_VERBS, getObjectKey, isRoutineOperation } from "./api-usage";
import { type AuditRequest, UNFINISHED } from "./audit-segment";
import { BoundedTable } from "./bounded-table";

interface StreamState extends Omit<RequestStream, "perMinute" | "isSustained" | "active"> {
  firstSeen: number;
  lastSeen: number;
  /** Count of the minutes that have a request. */
  minuteCount: number;
}

const MAX_STREAMS = 50_000;
/** client-go keeps a watch open for 5 to 10 minutes. */
const SHORT_WATCH_MS = MINUTE_MS;
const MIN_SUSTAINED_MINUTES = 5;
/** So many requests for one target are a loop, however short the log is. */
const HOT_LOOP = { count: 300, perMinute: 60 };
const MIN_IDLE_MS = 2 * MINUTE_MS;
const MAX_IDLE_INTERVALS = 3;
/** A watch lasts up to 10 minutes, and one request to a deprecated API has no interval. */
const DEPRECATED_IDLE_MS = 60 * MINUTE_MS;

/** Finds the requests that a client repeats. They must be added in order of arrival. */
export class StreamTracker {
  private readonly streams = new BoundedTable<StreamState>(MAX_STREAMS, ({ count }) => count);
  private readonly lastWriters = new BoundedTable<{ stream?: StreamState; count: number }>(
    MAX_STREAMS,
    ({ count }) => count,
  );

  addRequest(request: AuditRequest): void {
    const { namespace, name, deprecatedApi } = request.descriptor;
    if (deprecatedApi) this.extendStream("deprecated", request, "", "");
    const kind = classifyRequest(request);
    if (!kind) return;
    const stream = this.extendStream(kind, request, namespace, kind === "denied" ? "" : name);
    if (kind !== "write") return;
    const lastWriter = this.lastWriters.getOrCreate(getObjectKey(stream), () => ({
      count: 0,
    }));
    if (lastWriter.stream && lastWriter.stream !== stream) stream.turnCount++;
    lastWriter.stream = stream;
    lastWriter.count++;
  }

  /** `end` is the time of the last event of the logs. */
  listStreams(end: number): RequestStream[] {
    return this.streams
      .listEntries()
      .filter(({ kind, count }) => count > 1 || kind === "deprecated")
      .map(({ minuteCount, ...stream }) => {
        const { kind, count, firstSeen, lastSeen } = stream;
        const durationMs = lastSeen - firstSeen;
        const intervalMs = Math.max(durationMs, 1000) / Math.max(count - 1, 1);
        const minIdleMs = kind === "deprecated" ? DEPRECATED_IDLE_MS : MIN_IDLE_MS;
        const active = end - lastSeen <= Math.max(minIdleMs, MAX_IDLE_INTERVALS * intervalMs);
        const isSteady = minuteCount >= Math.max(MIN_SUSTAINED_MINUTES, durationMs / MINUTE_MS / 2);
        const perMinute = MINUTE_MS / intervalMs;
        const isHotLoop = active && count >= HOT_LOOP.count && perMinute >= HOT_LOOP.perMinute;
        return { ...stream, perMinute, isSustained: isSteady || isHotLoop, active };
      });
  }

  private extendStream(
    kind: RequestStream["kind"],
    { descriptor, receivedAt }: AuditRequest,
    namespace: string,
    name: string,
  ): StreamState {
    const { username, program, verb, resource, code } = descriptor;
    const { deprecatedApi = "", removedIn = "" } = kind === "deprecated" ? descriptor : {};
    const key = `${kind}\n${username}\n${program}\n${deprecatedApi || resource}\n${namespace}\n${name}`;
    const stream = this.streams.getOrCreate(key, () => ({
      ...{ kind, username, program, resource, namespace, name, deprecatedApi, removedIn },
      verbs: [],
      codes: [],
      count: 0,
      turnCount: 0,
      minuteCount: 1,
      firstSeen: receivedAt,
      lastSeen: receivedAt,
    }));
    if (!stream.verbs.includes(verb)) stream.verbs.push(verb);
    if (code > 0 && !stream.codes.includes(code)) stream.codes.push(code);
    if (Math.floor(receivedAt / MINUTE_MS) > Math.floor(stream.lastSeen / MINUTE_MS)) stream.minuteCount++;
    stream.lastSeen = receivedAt;
    stream.count++;
    return stream;
  }
}

function classifyRequest({ descriptor, durationMs }: AuditRequest): RequestStream["kind"] | undefined {
  const { verb, code, isAuxiliary } = descriptor;
  if (code === 401 || code === 403) return "denied";
  if (code >= 400 || isAuxiliary) return undefined;
  if (verb === "watch") return durationMs !== UNFINISHED && durationMs < SHORT_WATCH_MS ? "watch" : undefined;
  if (verb === "list") return "list";
  return isObjectWrite(descriptor) ? "write" : undefined;
}

function isObjectWrite(descriptor: RequestDescriptor): boolean {
  return WRITE_VERBS.includes(descriptor.verb) && descriptor.name !== "" && !isRoutineOperation(descriptor);
}
