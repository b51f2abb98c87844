import type { Columns } from "../../core/encoding/columns";
import type { Interval } from "../../core/intervals";
import type { AuditSegment } from "../../mine/api-load/audit-segment";
import type { SeenRange } from "../../mine/model/summary";
import type { MinedLog } from "../../mine/stream/log-miner";
import type { TaggedStream } from "../../mine/stream/stream-demultiplexer";
import type { StateFragment } from "../../parse/kubernetes/cluster-state";
import type { ClusterVersion } from "../../parse/kubernetes/cluster-version";
import type { ContainerIdentity } from "../../parse/kubernetes/container-status";
import type { ClusterEvent } from "../../parse/kubernetes/event";
import type { ClusterKey, Identifier } from "../../parse/kubernetes/identifiers";
import type { OperatorResource } from "../../parse/kubernetes/operator-resource";
import type { Pod } from "../../parse/kubernetes/pod";
import type { StreamLabels } from "../../parse/log/framings/framing";
import type { LogTail } from "../../parse/log/log-tail";
import type { SkipCode } from "../../sources/skip-reasons";

export interface EncodedStream extends Omit<TaggedStream, "groups">, SeenRange {
  bytes: number;
  groupCount: number;
  groups: Columns;
}

export interface FileLog extends Omit<MinedLog, "streams"> {
  streams: EncodedStream[];
  /** Labels from the file's path. Undefined for a loose file, whose emitter is inferred from its name. */
  origin?: StreamLabels;
  isNodeLog: boolean;
  /** Size and CRC-32 of the content. */
  digest: string;
  /** Only for the log of a container's previous instance. */
  tail?: LogTail;
}

/** The result of reading one file, or one batch of a large file. */
export interface FileResult {
  logs?: FileLog[];
  events?: ClusterEvent[];
  /** Events from a table or HTML page, with fewer fields. Table times are relative: at most 0. */
  rows?: ClusterEvent[];
  /** True if the file is an event table that omits the count of each event. */
  lacksCounts?: boolean;
  pods?: Pod[];
  stateFragments?: StateFragment[];
  operators?: OperatorResource[];
  versions?: ClusterVersion[];
  identifiers?: Identifier[];
  clusterKeys?: ClusterKey[];
  containerIdentity?: ContainerIdentity;
  /** `interval` covers this batch and all earlier ones. */
  audit?: { segments: AuditSegment[]; interval: Interval };
  captureTimes?: number[];
  /** Why part of the file could not be read. */
  error?: string;
  /** Why an undamaged file produced no data. */
  skipped?: SkipCode;
  /** The redacted message, if `skipped` is "kubectl-error". */
  kubectlError?: string;
}

export type OnFileResult = (result: FileResult) => void;
