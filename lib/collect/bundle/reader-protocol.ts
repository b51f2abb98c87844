import type { DecompressionBudget, ExceededLimit } from "../../sources/limits";
import type { FileResult } from "./file-result";
import type { RingSlice } from "./ring-buffer";
import type { MappedMember } from "./select-export-reader";

export interface WorkerData extends Pick<DecompressionBudget, "limits" | "counts"> {
  ring: SharedArrayBuffer;
}

/**
 * A member is sent as a `file` to open, or as `stream`, its chunks and `end`. An extra `end` wakes a reader so
 * that it can stop.
 */
export type ReaderRequest =
  | { type: "file"; member: MappedMember; file: string; size: number }
  | { type: "stream"; member: MappedMember }
  | { type: "chunk"; slice: RingSlice }
  | { type: "end"; failure?: string };

/**
 * A reader processes members in request order, and replies `done` after each. For backpressure, it reports every
 * byte of a file once as `consumed`, and every ring buffer slice as `freed`.
 */
export type ReaderReply =
  | { type: "consumed" | "freed"; bytes: number }
  | { type: "result"; result: FileResult }
  | { type: "done" }
  | { type: "limit exceeded"; message: string; values: ExceededLimit };
