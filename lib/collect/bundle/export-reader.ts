import { crc32 } from "node:zlib";
import { sumBy } from "../../core/arrays";
import { formatCount } from "../../core/format";
import { ExportMiner } from "../../mine/exports/export-miner";
import type { MinedLog } from "../../mine/stream/log-miner";
import type { ExportLayout } from "../../parse/exports/detect-export";
import type { DocumentReader, DocumentSink } from "../../parse/exports/document-sink";
import type { FieldMapping } from "../../parse/exports/field-mapping";
import { formatFieldNames, listFieldNames } from "../../parse/exports/field-names";
import type { JsonObject } from "../../parse/exports/json-value";
import { RecordMapper } from "../../parse/exports/record-mapper";
import type { ObjectReader } from "../../parse/kubernetes/kubernetes-object";
import { NO_ZONE } from "../../parse/log/time-zones";
import type { BundleMember } from "../../sources/bundle-layout";
import { getStreamKey, parseStreamKey } from "./export-source";
import type { EncodedStream, FileLog, FileResult } from "./file-result";
import { encodeStream } from "./log-reader";

const MAX_QUOTED_LENGTH = 60;
const MAX_UNMAPPED_SAMPLES = 20;

export interface ExportResult extends FileResult {
  /** The fields of a file whose text field is unknown. */
  fieldNames?: string[];
}

export type OnExportResult = (result: ExportResult) => void;

/** A bundle has many JSON and CSV files that are not logs, so only a file that the user named is an error. */
export function createUnknownLayoutResult({ role }: BundleMember, sample: JsonObject[]): ExportResult {
  const fieldNames = listFieldNames(sample);
  return role.kind === "anything"
    ? { fieldNames, error: `its text field is unknown (its fields are ${formatFieldNames(fieldNames)})` }
    : { fieldNames, skipped: "unknown-layout" };
}

/** Mines one export of a log store. */
export class ExportReader implements ObjectReader, DocumentSink {
  private readonly reader: DocumentReader;
  private readonly mapper: RecordMapper;
  private readonly miner: ExportMiner;
  private readonly streams: EncodedStream[] = [];
  private lastLog!: Omit<MinedLog, "streams">;
  private lineCount = 0;
  private checksum = 0;
  private size = 0;
  private mappedCount = 0;
  private unmappedCount = 0;
  private readonly unmappedSample: JsonObject[] = [];
  private hasTimeWithoutZone = false;
  private firstError?: string;
  private errorCount = 0;

  constructor(
    private readonly member: BundleMember,
    layout: ExportLayout,
    private readonly mapping: FieldMapping,
    private readonly onResult: OnExportResult,
  ) {
    this.reader = layout.createReader(this);
    this.mapper = new RecordMapper(layout.syntax, mapping);
    this.miner = new ExportMiner({ file: member.path, parseStreamKey, onLog: (log) => this.addLog(log) });
  }

  write(chunk: Buffer): void {
    if (chunk.length > 0) this.checksum = crc32(chunk, this.checksum);
    this.size += chunk.length;
    this.reader.write(chunk);
  }

  end(): void {
    this.reader.end();
    this.miner.finish();
    if (this.mappedCount === 0 && this.unmappedCount > 0)
      return this.onResult(createUnknownLayoutResult(this.member, this.unmappedSample));
    this.onResult({
      logs: this.createFileLogs(),
      error: this.listErrors().join("; ") || undefined,
    });
  }

  addDocument(document: JsonObject, position: number): void {
    const record = this.mapper.mapDocument(document);
    if (record) {
      this.mappedCount++;
      this.hasTimeWithoutZone ||= record.lacksZone;
      this.miner.addRecord(getStreamKey(record), record, position);
    } else if (this.unmappedCount++ < MAX_UNMAPPED_SAMPLES) this.unmappedSample.push(document);
  }

  reportError(reason: string): void {
    this.firstError ??= reason;
    this.errorCount++;
  }

  private addLog({ streams, ...log }: MinedLog): void {
    this.lastLog = log;
    this.lineCount += log.lines;
    for (const stream of streams.map(encodeStream)) {
      // In whole seconds, consecutive pages of an export can have equal fingerprints.
      const isPrecise = [stream.firstSeen, stream.lastSeen].some(
        (time) => time !== null && time % 1000 !== 0,
      );
      this.streams.push(isPrecise ? stream : { ...stream, opening: undefined, ending: undefined });
    }
  }

  /** Returns a log of the containers' streams, and a log of the journal's. */
  private createFileLogs(): FileLog[] {
    const isUnit = ({ labels }: EncodedStream): boolean => labels !== undefined && "unit" in labels;
    const unitStreams = this.streams.filter(isUnit);
    const unitLines = sumBy(unitStreams, ({ lines }) => lines);
    const createLog = (streams: EncodedStream[], lines: number, isNodeLog: boolean): FileLog => ({
      ...this.lastLog,
      zoneAbbreviations: [...this.lastLog.zoneAbbreviations, ...(this.hasTimeWithoutZone ? [NO_ZONE] : [])],
      streams,
      lines,
      isNodeLog,
      digest: `${this.size} ${this.checksum} ${isNodeLog}`,
    });
    const podStreams = this.streams.filter((stream) => !isUnit(stream));
    return [
      createLog(podStreams, this.lineCount - unitLines, false),
      createLog(unitStreams, unitLines, true),
    ];
  }

  private listErrors(): string[] {
    const { firstError, errorCount, unmappedCount, mapper } = this;
    const errors = mapper
      .listUnmatchedFields()
      .map((field) => `no record has the ${field} field "${this.mapping[field]}"`);
    if (firstError)
      errors.push(
        errorCount > 1 ? `${firstError} (the first of ${formatCount(errorCount)} errors)` : firstError,
      );
    if (unmappedCount > 0)
      errors.push(
        `no text field was found in ${formatCount(unmappedCount)} of ${formatCount(unmappedCount + this.mappedCount)} records`,
      );
    if (mapper.invalidTime)
      errors.push(`the time "${mapper.invalidTime.slice(0, MAX_QUOTED_LENGTH)}" has an unknown format`);
    return errors;
  }
}
