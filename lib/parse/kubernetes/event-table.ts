import { removeColours } from "../text/colours";
import type { LineSink } from "../text/line-splitter";
import type { EventRow } from "./event-row";

type Cells = Partial<Record<string, string>>;

const COLUMN = /LAST ?SEEN|FIRST ?SEEN|\S+/g;
const HEADER = /^\s*(?:[A-Z]+\s+){0,2}LAST ?SEEN\s[A-Z\s]*\bREASON\s[A-Z\s]*\bMESSAGE\b[A-Z\s]*$/;
const AGE = String.raw`(?:(?:\d{1,9}[smhdy]){1,2}|<unknown>|<invalid>)`;
export const LAST_SEEN = String.raw`${AGE}(?: \(x\d{1,15} over ${AGE}\))?`;

/** Regex source for the cells of each column. A row may omit the cells of `OPTIONAL_COLUMNS`. */
const CELL_PATTERNS: Cells = {
  EVENT: "ADDED|MODIFIED|DELETED",
  NAMESPACE: String.raw`[a-z\d-]{1,63}`,
  LASTSEEN: LAST_SEEN,
  FIRSTSEEN: AGE,
  COUNT: String.raw`\d{1,15}`,
  TYPE: "Normal|Warning|[A-Z][a-z]+(?=\\s+[A-Z])",
  REASON: String.raw`[^\s/]+(?: [^\s/]+){0,8}?`,
  OBJECT: String.raw`[\w.]+/\S*|[a-z]+`,
  SUBOBJECT: String.raw`spec\.\S+|implicitly required container \S+`,
  SOURCE: String.raw`[^\s,]+(?:, \S+)?(?=\s\s|\t)`,
};
const OPTIONAL_COLUMNS = ["TYPE", "REASON", "SUBOBJECT", "SOURCE"];
/** A row without a header, from `--no-headers` or `grep`. */
const HEADERLESS_ROW = new RegExp(
  String.raw`^\s*(${CELL_PATTERNS.NAMESPACE}\s+)?${LAST_SEEN}\s+(?:Normal|Warning)\s+\S+\s+[\w.]+/\S+\s`,
);
const DEFAULT_COLUMNS = ["LASTSEEN", "TYPE", "REASON", "OBJECT", "MESSAGE"];
const UNIT_MS: Partial<Record<string, number>> = { s: 1e3, m: 6e4, h: 36e5, d: 864e5, y: 365 * 864e5 };
export const MAX_ROW_BYTES = 16_384;
/** `kubectl get` prints kinds in lower case. */
const KINDS =
  `Pod Node Deployment ReplicaSet DaemonSet StatefulSet Job CronJob ReplicationController DeploymentConfig
  HorizontalPodAutoscaler PersistentVolume PersistentVolumeClaim PodDisruptionBudget ConfigMap EndpointSlice
  ClusterOperator ClusterVersion ClusterServiceVersion MachineConfigPool MachineSet`.split(/\s+/);
const KIND_BY_LOWER_CASE = new Map(KINDS.map((kind) => [kind.toLowerCase(), kind]));

export function isEventTable(lines: string[]): boolean {
  const rows = lines.filter((line) => HEADERLESS_ROW.test(line));
  return lines.slice(0, 10).some((line) => HEADER.test(line)) || rows.length > lines.length / 2;
}

/**
 * Parses the output of `kubectl get events` and `kubectl events`. Cells are matched by content, because a watch
 * changes its column widths. A table has ages and no timestamps, so times are negative offsets from 0.
 */
export class EventTableReader implements LineSink {
  /** Count of lines after the header that are neither a row nor the continuation of one. */
  unparsedLineCount = 0;
  /** False for the default table of `kubectl get events`, which prints a repeated event as one plain row. */
  hasCounts = false;
  private columns?: { leadingPattern: RegExp; trailingNames: string[] };
  private pendingRow?: Cells;

  constructor(private readonly onRow: (row: EventRow) => void) {}

  writeLine(bytes: Buffer, start: number, end: number): void {
    const text = removeColours(bytes.toString("utf8", start, Math.min(end, start + MAX_ROW_BYTES))).trimEnd();
    if (text.startsWith("```")) return;
    if (HEADER.test(text.slice(0, 1000)))
      return this.setColumns(text.match(COLUMN)!.map((name) => name.replace(" ", "")));
    const headerlessMatch = this.columns ? null : HEADERLESS_ROW.exec(text);
    if (headerlessMatch)
      this.setColumns(headerlessMatch[1] ? ["NAMESPACE", ...DEFAULT_COLUMNS] : DEFAULT_COLUMNS);

    const match = this.columns?.leadingPattern.exec(text.replace(/(?<=\s\s)\s+/g, "").trimStart());
    if (match) {
      this.end();
      this.pendingRow = { ...match.groups, MESSAGE: match.input.slice(match[0].length) };
    } else if (this.pendingRow) {
      if (this.pendingRow.MESSAGE!.length < MAX_ROW_BYTES) this.pendingRow.MESSAGE += `\n${text}`;
    } else if (this.columns && text) {
      this.unparsedLineCount++;
    }
  }

  end(): void {
    const cells = this.pendingRow;
    if (!cells) return;
    this.pendingRow = undefined;
    const { trailingNames } = this.columns!;
    // Each column after MESSAGE is one word, so these columns are read from the right.
    const words = cells.MESSAGE!.trimEnd().split(/(\s+)/);
    if (trailingNames.length > 0 && words.length >= 2 * trailingNames.length - 1) {
      for (const name of trailingNames.toReversed()) cells[name] = words.splice(-2).at(-1);
    }
    // `kubectl events` omits a count of 1, but differs from `kubectl get events` by its capitalised kinds.
    this.hasCounts ||=
      cells.COUNT !== undefined || /\(x\d/.test(cells.LASTSEEN ?? "") || /^[A-Z]/.test(cells.OBJECT ?? "");
    if (cells.EVENT !== "DELETED") this.onRow(toEventRow({ ...cells, MESSAGE: words.join("") }));
  }

  private setColumns(names: string[]): void {
    this.end();
    const messageIndex = names.indexOf("MESSAGE");
    const cellPatterns = [...new Set(names.slice(0, messageIndex))].map(
      (name) =>
        `(?:(?<${name}>${CELL_PATTERNS[name] ?? "\\S+"})(?:\\s+|$))${OPTIONAL_COLUMNS.includes(name) ? "?" : ""}`,
    );
    this.columns = {
      leadingPattern: new RegExp(`^${cellPatterns.join("")}`),
      trailingNames: names.slice(messageIndex + 1),
    };
  }
}

function toEventRow(cells: Cells): EventRow {
  // Before Kubernetes 1.14, tables had NAME and KIND instead of OBJECT.
  const [kind = "", objectName = ""] = cells.OBJECT?.split("/") ?? [
    cells.KIND,
    cells.NAME?.replace(/\.[\da-f]{16}$/, ""),
  ];
  const [reporter = "", node] = cells.SOURCE?.split(", ") ?? [];
  const { count, firstSeen, lastSeen } = parseLastSeen(cells.LASTSEEN ?? "", cells.FIRSTSEEN, cells.COUNT);
  // A watch prints each row with age 0, so its time is unknown.
  const isWatched = lastSeen === 0;
  return {
    namespace: cells.NAMESPACE ?? "",
    name: /\.[\da-f]{16}$/.test(cells.NAME ?? "") ? cells.NAME : undefined,
    type: cells.TYPE ?? "",
    reason: cells.REASON ?? "",
    kind: KIND_BY_LOWER_CASE.get(kind) ?? kind.replace(/^./, (initial) => initial.toUpperCase()),
    objectName,
    fieldPath: cells.SUBOBJECT,
    reporter,
    node,
    message: cells.MESSAGE!,
    count,
    ...(isWatched && !firstSeen ? { firstSeen: null, lastSeen: null } : { firstSeen, lastSeen }),
    isUpdate: isWatched && cells.LASTSEEN!.includes("(x"),
  };
}

/** Parses `2m` or `2m (x7 over 5m)`. A wide table has `firstAgeCell` and `countCell` instead of the parenthesis. */
export function parseLastSeen(
  text: string,
  firstAgeCell?: string,
  countCell = "",
): Pick<EventRow, "count" | "firstSeen" | "lastSeen"> {
  const [, lastAge, count = countCell, firstAge = firstAgeCell] = /^(\S*)(?: \(x(\d+) over (\S+)\))?/.exec(
    text,
  )!;
  const lastSeen = parseAge(lastAge);
  return {
    count: /^\d{1,15}$/.test(count) ? Number(count) : 1,
    firstSeen: lastSeen === null ? null : Math.min(parseAge(firstAge) ?? lastSeen, lastSeen),
    lastSeen,
  };
}

function parseAge(age = ""): number | null {
  const parts = [...age.matchAll(/(\d{1,9})([smhdy])/g)];
  const ageMs = parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * UNIT_MS[unit!]!, 0);
  return parts.length === 0 || ageMs > 30 * UNIT_MS.y! ? null : 0 - ageMs;
}
