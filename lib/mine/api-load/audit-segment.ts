import { deserialize, serialize } from "node:v8";
import { MINUTE_MS } from "../../core/format";
import {
  type AuditEvent,
  type RequestDescriptor,
  describeRequest,
  isFinalStage,
} from "../../parse/kubernetes/audit-event";

/** The events of one file whose requests were received in one minute. All stages of a request share that minute. */
export interface AuditSegment {
  minute: number;
  bytes: Uint8Array;
}

export interface AuditRequest {
  descriptor: RequestDescriptor;
  /** A hash of the audit ID, verb and path. */
  fingerprint: number;
  receivedAt: number;
  /** `UNFINISHED` if the response has not ended. */
  durationMs: number;
}

export const UNFINISHED = -1;

interface PendingSegment {
  /** The index of each distinct string, in order of insertion. */
  stringIndexes: Map<string, number>;
  values: number[];
}

/** Encodes events as numbers, with one string table per segment. */
export class SegmentEncoder {
  eventCount = 0;
  private readonly segments = new Map<number, PendingSegment>();

  /** Writes the fields in the order in which `decodeSegment` reads them. */
  addEvent(event: AuditEvent, receivedAt: number, loggedAt: number): void {
    const minute = Math.floor(receivedAt / MINUTE_MS);
    if (!this.segments.has(minute)) this.segments.set(minute, { stringIndexes: new Map(), values: [] });
    const { stringIndexes, values } = this.segments.get(minute)!;
    const {
      username,
      program,
      verb,
      resource,
      namespace,
      name,
      deprecatedApi,
      removedIn,
      code,
      isAuxiliary,
    } = describeRequest(event);
    for (const text of [username, program, verb, resource, namespace, name, deprecatedApi, removedIn]) {
      let index = stringIndexes.get(text);
      if (index === undefined) stringIndexes.set(text, (index = stringIndexes.size));
      values.push(index);
    }
    const durationMs = isFinalStage(event) ? Math.max(0, loggedAt - receivedAt) : UNFINISHED;
    values.push(code, Number(isAuxiliary), computeFingerprint(event), receivedAt, durationMs);
    this.eventCount++;
  }

  /** Returns the segments of the events that were added since the previous call. */
  drainSegments(): AuditSegment[] {
    const encoded = [...this.segments].map(([minute, { stringIndexes, values }]) => ({
      minute,
      bytes: serialize([[...stringIndexes.keys()], new Float64Array(values)]),
    }));
    this.segments.clear();
    this.eventCount = 0;
    return encoded;
  }
}

export function decodeSegment(bytes: Uint8Array): AuditRequest[] {
  const [strings, values] = deserialize(bytes) as [string[], Float64Array];
  const requests: AuditRequest[] = [];
  let offset = 0;
  const readNumber = (): number => values[offset++]!;
  const readString = (): string => strings[readNumber()]!;
  while (offset < values.length)
    requests.push({
      descriptor: {
        username: readString(),
        program: readString(),
        verb: readString(),
        resource: readString(),
        namespace: readString(),
        name: readString(),
        deprecatedApi: readString(),
        removedIn: readString(),
        code: readNumber(),
        isAuxiliary: readNumber() === 1,
      },
      fingerprint: readNumber(),
      receivedAt: readNumber(),
      durationMs: readNumber(),
    });
  return requests;
}

/** A 53-bit hash from two multiplicative 32-bit hashes. A client can choose its audit ID, so that alone is not unique. */
function computeFingerprint({ auditID, verb, requestURI = "" }: AuditEvent): number {
  let low = 0x811c9dc5;
  let high = 0x2545f491;
  for (const text of [auditID, verb, requestURI.split("?", 1)[0]!]) {
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      low = Math.imul(low ^ code, 0x01000193);
      high = Math.imul(high ^ code, 0x5bd1e995);
      high ^= high >>> 15;
    }
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}
