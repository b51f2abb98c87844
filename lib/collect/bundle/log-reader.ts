import { crc32 } from "node:zlib";
import { sumBy } from "../../core/arrays";
import { encodeColumns } from "../../core/encoding/columns";
import { mergeSeenRanges } from "../../mine/model/summary";
import { TEMPLATE_SUMMARY } from "../../mine/model/summary-codecs";
import { LogMiner } from "../../mine/stream/log-miner";
import type { LogOptions, TaggedStream } from "../../mine/stream/stream-demultiplexer";
import type { StreamLabels } from "../../parse/log/framings/framing";
import { journalFraming } from "../../parse/log/framings/journal";
import { journalJsonFraming } from "../../parse/log/framings/json-lines";
import { LogTailReader } from "../../parse/log/log-tail";
import { isPreviousLog } from "../../sources/bundle-layout";
import type { EncodedStream, FileLog } from "./file-result";

/** Mines one log, and computes its digest for duplicate detection. */
export class LogReader {
  private readonly miner: LogMiner;
  private readonly isNodeLog: boolean;
  private readonly tailReader?: LogTailReader;
  private checksum = 0;
  private size = 0;

  constructor(
    private readonly origin: StreamLabels | undefined,
    options: Pick<LogOptions, "file" | "framing" | "linesBefore">,
  ) {
    const isUnit = origin !== undefined && "unit" in origin;
    this.isNodeLog = isUnit || options.framing === journalFraming || options.framing === journalJsonFraming;
    if (!this.isNodeLog && isPreviousLog(options.file ?? ""))
      this.tailReader = new LogTailReader(options.framing);
    this.miner = new LogMiner({
      ...options,
      instance: isUnit ? origin.node : (origin?.pod ?? ""),
      unit: isUnit ? origin.unit : undefined,
    });
  }

  write(chunk: Buffer): void {
    if (chunk.length > 0) this.checksum = crc32(chunk, this.checksum);
    this.size += chunk.length;
    this.tailReader?.write(chunk);
    this.miner.write(chunk);
  }

  finish(): FileLog {
    const { origin, isNodeLog } = this;
    const { streams, ...log } = this.miner.finish();
    return {
      ...log,
      streams: streams.map(encodeStream),
      origin,
      isNodeLog,
      digest: `${this.size} ${this.checksum}`,
      tail: this.tailReader?.finish(),
    };
  }
}

export function encodeStream({ groups, ...stream }: TaggedStream): EncodedStream {
  return {
    ...stream,
    ...mergeSeenRanges(groups.map(({ summary }) => mergeSeenRanges(summary.instances))),
    bytes: sumBy(groups, ({ summary }) => summary.bytes),
    groupCount: groups.length,
    groups: encodeColumns(groups, TEMPLATE_SUMMARY),
  };
}
