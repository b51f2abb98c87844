import { deserializeItems, getSerializedLength, serializeColumns } from "../../core/encoding/bytes";
import { type Columns, decodeColumns } from "../../core/encoding/columns";
import { compressBrotliSync, decompressBrotliSync } from "../../core/encoding/compression";
import type { LoadSummaries } from "../../mine/model/summary";
import { TEMPLATE_SUMMARY } from "../../mine/model/summary-codecs";
import { TemporaryFile } from "../../sources/temporary-file";

/** Slightly more than the template summaries of a cluster with 300 pods. */
const MAX_MEMORY_BYTES = 96 * 2 ** 20;
/** The part for audit segments, which cost little to spill because they are not compressed. */
const MAX_SEGMENT_BYTES = 16 * 2 ** 20;

/**
 * Buffers the template summaries of each log until all files are read. They cannot be merged earlier, because a
 * later file may be a longer duplicate or name the pod's owner. Above the memory limit they spill losslessly to a
 * temporary file; they are already redacted.
 */
export class SpillBuffer {
  private readonly temporaryFile = new TemporaryFile();
  private remainingSegmentBytes = MAX_SEGMENT_BYTES;

  constructor(private remainingBytes = MAX_MEMORY_BYTES) {}

  store(columns: Columns): LoadSummaries {
    const size = getSerializedLength(columns);
    if (size > this.remainingBytes) return this.spillToDisk(columns);
    this.remainingBytes -= size;
    const retained = [columns];
    return (options) => decodeColumns(options?.retain ? retained[0]! : retained.pop()!, TEMPLATE_SUMMARY);
  }

  /** Buffers a segment of an audit log. Returns the function that loads it. */
  storeBytes(bytes: Uint8Array): () => Uint8Array {
    if (bytes.length <= Math.min(this.remainingBytes, this.remainingSegmentBytes)) {
      this.remainingBytes -= bytes.length;
      this.remainingSegmentBytes -= bytes.length;
      return createLoader(bytes);
    }
    const extent = this.temporaryFile.append(Buffer.from(bytes));
    return () => this.temporaryFile.read(extent);
  }

  close(): void {
    this.temporaryFile.close();
  }

  private spillToDisk(columns: Columns): LoadSummaries {
    const extent = this.temporaryFile.append(compressBrotliSync(serializeColumns(columns)));
    return () => deserializeItems(decompressBrotliSync(this.temporaryFile.read(extent)), TEMPLATE_SUMMARY);
  }
}

/** Closures of one function share their variables, so an inline closure would keep spilled bytes in memory too. */
function createLoader(bytes: Uint8Array): () => Uint8Array {
  return () => bytes;
}
