import { hash } from "node:crypto";
import { type ClusterEvent, parseEvent } from "./event";

/** The fields of an event in a kubectl table or an HTML event page. */
export interface EventRow {
  namespace: string;
  /** The Event's `metadata.name`. A wide table has it; otherwise it is generated. */
  name?: string;
  type: string;
  reason: string;
  kind: string;
  objectName: string;
  fieldPath?: string;
  reporter: string;
  node?: string;
  message: string;
  count: number;
  /** True for a row from a watch whose `count` includes that of the previous identical row. */
  isUpdate?: boolean;
  firstSeen: number | null;
  lastSeen: number | null;
}

/** Converts the rows of one file to events. */
export class EventRowConverter {
  private readonly ordinalByDigest = new Map<string, number>();

  createEvent(row: EventRow): ClusterEvent {
    const { namespace, type, reason, kind, objectName, fieldPath, message, count, firstSeen, lastSeen } = row;
    const event = parseEvent({
      metadata: { namespace, name: row.name || this.generateName(row) },
      involvedObject: { kind, name: objectName, fieldPath },
      source: { component: row.reporter, host: row.node },
      type,
      reason,
      message,
      count,
    });
    return { ...event, firstSeen, lastSeen };
  }

  /** Identical rows are distinct events, so the name ends with an ordinal. */
  private generateName({ namespace, objectName, reason, message, isUpdate }: EventRow): string {
    const digest = hash(
      "sha256",
      JSON.stringify([namespace, objectName, reason, message]),
      "base64url",
    ).slice(0, 16);
    const ordinal = Math.max(1, (this.ordinalByDigest.get(digest) ?? 0) + (isUpdate ? 0 : 1));
    this.ordinalByDigest.set(digest, ordinal);
    return `${digest}.${ordinal}`;
  }
}
