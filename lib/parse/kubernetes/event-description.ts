import { hash } from "node:crypto";
import { matchesMostLines } from "../log/framings/framing";
import { isGeneratedPodName } from "../log/pod-names";
import { removeColours } from "../text/colours";
import type { LineSink } from "../text/line-splitter";
import type { EventRow } from "./event-row";
import { LAST_SEEN, MAX_ROW_BYTES, parseLastSeen } from "./event-table";

const HEADER = /^\s*Type\s+Reason\s+Age\s+From\s+Message\s*$/m;
const ROW = new RegExp(
  String.raw`^\s*(?<type>[A-Z][a-z]+)\s+(?:(?<reason>\S+(?: \S+){0,8}?)\s+)?(?<age>${LAST_SEEN})(?:\s+|$)`,
);
/** The From cell is empty unless column padding follows it, or the paste has lost all padding. */
const PADDED_SOURCE = /^([^\s,]+)(?:, (\S+))?(?:\s{2,}|\t|$)/;
const UNPADDED_SOURCE = /^([^\s,]+)(?:, (\S+))?\s*/;
const FIELD_PATH = /^(spec\.\w+\{[^{}]+\}): /;
const FIELD = /^(\s*)([A-Z][\w -]{0,40}):(?:\s+(.*))?$/;
const DESCRIPTION_START = /^(\s*)Name:\s+\S+\n\1(?:Namespace|Labels|Roles|Created|Description):/m;
const DESCRIPTION_LINE = /^(?:\s|[A-Z][\w -]{0,40}:|(?:Normal|Warning|Type)\s|----|```)/;
const MAX_TITLE_LINES = 4;

/** Only a custom resource's description has a `Kind` field. The first field that is present identifies the others. */
const KIND_BY_FIELD = Object.entries({
  "QoS Class": "Pod",
  Node: "Pod",
  Unschedulable: "Node",
  Roles: "Node",
  StrategyType: "Deployment",
  "Desired Number of Nodes Scheduled": "DaemonSet",
  "Update Strategy": "StatefulSet",
  Schedule: "CronJob",
  Parallelism: "Job",
  "Pods Status": "ReplicaSet",
  "Session Affinity": "Service",
  "Used By": "PersistentVolumeClaim",
  "Reclaim Policy": "PersistentVolume",
  "Min replicas": "HorizontalPodAutoscaler",
  "Min available": "PodDisruptionBudget",
  "Max unavailable": "PodDisruptionBudget",
  "Default backend": "Ingress",
  Subsets: "Endpoints",
  "Latest Version": "DeploymentConfig",
});

/** `lines` are the first lines of `head`. A log that quotes a description is not one. */
export function isDescription(head: string, lines: string[]): boolean {
  if (
    lines.filter((line) => /^\s*(?:Normal|Warning)\s/.test(line) && ROW.test(line)).length >
    lines.length / 2
  )
    return true;
  const hasStart = DESCRIPTION_START.test(lines.slice(0, MAX_TITLE_LINES + 2).join("\n"));
  return hasStart || (HEADER.test(removeColours(head)) && matchesMostLines(lines, DESCRIPTION_LINE, 0.6));
}

/** Parses the events in the output of `kubectl describe` or `oc describe`, for any number of objects. */
export class DescriptionReader implements LineSink {
  readonly hasCounts = true;
  /** Count of lines in an event table that are neither a row nor the continuation of one. */
  unparsedLineCount = 0;
  /** The top-level fields of the current object. */
  private readonly fields = new Map<string, string>();
  private readonly ordinalByDigest = new Map<string, number>();
  private topLevelIndent = Infinity;
  private isInTable = false;
  private pendingRow?: EventRow;

  constructor(private readonly onRow: (row: EventRow) => void) {}

  writeLine(bytes: Buffer, start: number, end: number): void {
    const text = removeColours(bytes.toString("utf8", start, Math.min(end, start + MAX_ROW_BYTES))).trimEnd();
    const row = ROW.exec(text);
    // A row of a Conditions table can have the same shape, but never these types.
    if (row && (this.isInTable || /^(?:Normal|Warning)$/.test(row.groups!.type!))) return this.beginRow(row);
    const [, indent = "", key, value = ""] = FIELD.exec(text) ?? [];
    if (!text || /^\s*(?:```|\S*[$#] (?:kubectl|oc) )/.test(text)) {
      this.end();
      this.isInTable = false;
    } else if (HEADER.test(text)) {
      this.end();
      this.isInTable = true;
    } else if (key && (!this.isInTable || key === "Name" || key === "Events")) {
      this.readField(indent.length, key, value);
    } else if (this.pendingRow) {
      if (this.pendingRow.message.length < MAX_ROW_BYTES) this.pendingRow.message += `\n${text}`;
    } else if (this.isInTable && /[^\s-]/.test(text)) {
      this.unparsedLineCount++;
    }
  }

  end(): void {
    const row = this.pendingRow;
    this.pendingRow = undefined;
    if (row) this.onRow({ ...row, name: row.objectName && this.generateName(row) });
  }

  private readField(indent: number, key: string, value: string): void {
    if (indent > this.topLevelIndent) return;
    this.end();
    // A paste can start inside a nested section, or contain a second table without its object.
    if (key === "Name" || indent < this.topLevelIndent || (key === "Events" && this.fields.has(key))) {
      this.fields.clear();
      this.ordinalByDigest.clear();
    }
    this.topLevelIndent = indent;
    this.fields.set(key, value);
    this.isInTable = key === "Events" && !value;
  }

  private beginRow(match: RegExpExecArray): void {
    this.end();
    this.isInTable = true;
    const { type = "", reason = "", age = "" } = match.groups!;
    const rest = match.input.slice(match[0].length);
    const isPadded = /\S(?:\s\s|\t)/.test(match[0]);
    const [source = "", reporter = "", node] = (isPadded ? PADDED_SOURCE : UNPADDED_SOURCE).exec(rest) ?? [];
    const [prefix = "", fieldPath] = FIELD_PATH.exec(rest.slice(source.length)) ?? [];
    const objectName = this.fields.get("Name") ?? "";
    const namespace = this.fields.get("Namespace") ?? "";
    this.pendingRow = {
      namespace: namespace.startsWith("<") ? "" : namespace,
      type,
      reason,
      kind: this.inferKind(objectName),
      objectName,
      fieldPath,
      reporter,
      node: node ?? /^[^</]+/.exec(this.fields.get("Node") ?? "")?.[0],
      message: rest.slice(source.length + prefix.length),
      ...parseLastSeen(age),
    };
  }

  private inferKind(objectName: string): string {
    const kind = this.fields.get("Kind") ?? KIND_BY_FIELD.find(([field]) => this.fields.has(field))?.[1];
    return kind ?? (isGeneratedPodName(objectName) ? "Pod" : "");
  }

  /** An object that is described twice yields equal names, so its events count once. */
  private generateName({ kind, objectName, reason, message }: EventRow): string {
    const digest = hash("sha256", JSON.stringify([kind, objectName, reason, message]), "base64url");
    const ordinal = (this.ordinalByDigest.get(digest) ?? 0) + 1;
    this.ordinalByDigest.set(digest, ordinal);
    return `${digest.slice(0, 16)}.${ordinal}`;
  }
}
