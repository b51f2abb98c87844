import { InputError } from "../../core/errors";
import type { Syntax } from "../../parse/file-type";
import { DumpSplitter } from "../../parse/kubernetes/dump-splitter";
import type { ClusterEvent } from "../../parse/kubernetes/event";
import { DescriptionReader } from "../../parse/kubernetes/event-description";
import { type EventRow, EventRowConverter } from "../../parse/kubernetes/event-row";
import { EventTableReader } from "../../parse/kubernetes/event-table";
import { IdentifyingFields } from "../../parse/kubernetes/identifiers";
import { JsonObjectReader } from "../../parse/kubernetes/json-object-reader";
import type { ObjectReader as Reader } from "../../parse/kubernetes/kubernetes-object";
import { PodObject } from "../../parse/kubernetes/pod";
import { STATE_RESOURCES } from "../../parse/kubernetes/state/state-resources";
import { YamlObjectReader } from "../../parse/kubernetes/yaml-object-reader";
import { type PruneYaml, createSchemaPruner, pruneManagedFields } from "../../parse/kubernetes/yaml-pruning";
import type { Framing, StreamLabels } from "../../parse/log/framings/framing";
import { parseCaptureTimes } from "../../parse/log/timestamp-parser";
import { NEWLINE } from "../../parse/text/ascii";
import { LineSplitter } from "../../parse/text/line-splitter";
import type { BundleMember, FileRole } from "../../sources/bundle-layout";
import { LimitError } from "../../sources/limits";
import type { OnFileResult } from "./file-result";
import { LogReader } from "./log-reader";
import { ObjectCollector } from "./object-collector";

const BATCH_ROWS = 2000;
const prunePods = createSchemaPruner([PodObject]);
const STATE_PRUNERS = new Map(
  STATE_RESOURCES.map(({ plural, schema, prune }) => [
    plural,
    prune ?? createSchemaPruner([IdentifyingFields, schema]),
  ]),
);

function selectPruner({ kind, names }: FileRole): PruneYaml {
  if (kind === "pods") return prunePods;
  return (kind === "cluster state" && STATE_PRUNERS.get(names.plural ?? "")) || pruneManagedFields;
}

export function createLogReader(
  file: string,
  origin: StreamLabels | undefined,
  framing: Framing | undefined,
  onResult: OnFileResult,
): Reader {
  const log = new LogReader(origin, { file, framing });
  return { write: (chunk) => log.write(chunk), end: () => onResult({ logs: [log.finish()] }) };
}

export function createObjectReader({ role }: BundleMember, syntax: Syntax, onResult: OnFileResult): Reader {
  const collector = new ObjectCollector(role, onResult);
  const objects: Reader =
    syntax === "json" ? new JsonObjectReader(collector) : new YamlObjectReader(collector, selectPruner(role));
  return {
    write: (chunk) => objects.write(chunk),
    end(isTruncated) {
      objects.end(isTruncated);
      collector.flush();
    },
  };
}

/** Reads objects on which no count depends. Errors are dropped, so that they do not make the report incomplete. */
export function createOptionalObjectReader(
  member: BundleMember,
  syntax: Syntax,
  onResult: OnFileResult,
): Reader {
  const reader = createObjectReader(member, syntax, (result) => onResult({ ...result, error: undefined }));
  let isOversized = false;
  return {
    write(chunk) {
      try {
        if (!isOversized) reader.write(chunk);
      } catch (error) {
        if (!(error instanceof InputError) || error instanceof LimitError) throw error;
        isOversized = true;
      }
    },
    end: (isTruncated) => reader.end(isTruncated || isOversized),
  };
}

/** Reads YAML or JSON documents, and any logs that `kubectl cluster-info dump` writes between them. */
export function createDumpReader(member: BundleMember, syntax: Syntax, onResult: OnFileResult): Reader {
  let documents: Reader | undefined;
  let log: LogReader | undefined;
  let linesBefore = 0;
  const closeLog = (markerLineCount: number): void => {
    const mined = log!.finish();
    onResult({ logs: [{ ...mined, lines: mined.lines + markerLineCount }] });
    linesBefore += mined.lines + markerLineCount - 1;
    log = undefined;
  };
  const sections = new DumpSplitter({
    write(bytes) {
      if (log) return log.write(bytes);
      (documents ??= createObjectReader(member, syntax, onResult)).write(bytes);
      for (let index = bytes.indexOf(NEWLINE); index >= 0; index = bytes.indexOf(NEWLINE, index + 1))
        linesBefore++;
    },
    openSection(section) {
      documents?.end(false);
      documents = undefined;
      log = new LogReader(section, { file: member.path, linesBefore: ++linesBefore });
    },
    closeSection: (hasOwnLine) => closeLog(hasOwnLine ? 2 : 1),
  });
  return {
    write: (chunk) => sections.write(chunk),
    end(isTruncated) {
      try {
        if (sections.end()) return;
        closeLog(1);
        onResult({ error: "it ends inside a container's log" });
      } finally {
        documents?.end(isTruncated);
      }
    },
  };
}

export function createTableReader(kind: "event table" | "description", onResult: OnFileResult): Reader {
  return createRowReader(onResult, (onRow) => {
    const table = kind === "description" ? new DescriptionReader(onRow) : new EventTableReader(onRow);
    const lines = new LineSplitter(table);
    return {
      write: (chunk) => lines.write(chunk),
      end() {
        lines.end();
        table.end();
        if (!table.hasCounts) onResult({ lacksCounts: true });
        if (table.unparsedLineCount > 0)
          onResult({ error: `${table.unparsedLineCount} lines were not rows of the table` });
      },
    };
  });
}

/** Imports the HTML parser lazily, because few inputs need it. */
export async function createPageReader(onResult: OnFileResult): Promise<Reader> {
  const { createEventPageReader } = await import("../../parse/kubernetes/event-page");
  let error: string | undefined;
  return createRowReader(
    (result) => onResult({ ...result, error }),
    (onRow) => createEventPageReader(onRow, (reason) => (error ??= reason)),
  );
}

function createRowReader(
  onResult: OnFileResult,
  createReader: (onRow: (row: EventRow) => void) => Reader,
): Reader {
  const events = new EventRowConverter();
  const rows: ClusterEvent[] = [];
  const reader = createReader((row) => {
    if (rows.push(events.createEvent(row)) === BATCH_ROWS) onResult({ rows: rows.splice(0) });
  });
  return {
    write: (chunk) => reader.write(chunk),
    end(isTruncated) {
      reader.end(isTruncated);
      onResult({ rows });
    },
  };
}

export function createCaptureTimeReader(head: Buffer, onResult: OnFileResult): Reader {
  return { write() {}, end: () => onResult({ captureTimes: parseCaptureTimes(head.toString()) }) };
}
