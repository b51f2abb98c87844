import type { Problem, SkippedFiles, SourceCoverage } from "../collect/collected-data";
import type { QuerySource } from "../collect/log-store/query-source";
import type { LogLevelRow } from "../diagnose/evidence/log-levels";
import type { Finding } from "../diagnose/model/finding";
import type { DatedRollout } from "../history/rollouts";
import type { Pattern } from "../mine/patterns/pattern";
import type { WorkloadRef } from "../mine/patterns/workload-resolver";
import type { IdentifierKind } from "../parse/kubernetes/identifiers";
import type { ApiLoad } from "./api-load";
import type { LabelIndex } from "./label-index";
import type { TimeSpan, Timeline } from "./timeline";

export interface EmitterVolume extends WorkloadRef {
  /** Log records, or event occurrences. */
  count: number;
  bytes: number;
  share: number;
}

interface Totals {
  /** Physical lines read from container logs (`podLines`) and node logs (`nodeLines`). */
  podLines: number;
  nodeLines: number;
  /** The part of `podLines + nodeLines` that is in no pattern: blank lines, markers and duplicates. */
  skippedLines: number;
  logBytes: number;
  eventObjects: number;
  eventOccurrences: number;
  /** The part of `eventObjects` from tables without counts. Each counts as one occurrence. Absent if 0. */
  eventsWithoutCount?: number;
  /** 0 for a live cluster. */
  files: number;
  filesRead: number;
  patterns: number;
}

/** A report without its findings and patterns. */
export interface Overview {
  name: string;
  /** False if the input was truncated or corrupt, or the collection has gaps. `problems` lists the locations. */
  complete: boolean;
  problems: Problem[];
  /** Files that were skipped without an error, by reason. */
  skipped: SkippedFiles[];
  /** How ambiguous input was read, as sentences. Absent if there is none. */
  assumptions?: string[];
  /** Set if the input was a query of a log store. */
  querySource?: QuerySource;
  cluster: {
    platform: "OpenShift" | "Kubernetes";
    version: string | null;
    /** The latest completed install or upgrade of OpenShift. */
    installWindow?: TimeSpan;
  };
  /** From the oldest record to the capture time; null if no record has a timestamp. */
  window: TimeSpan | null;
  /** The start of a live collection. Earlier records are its backlog. */
  startedAt?: number;
  totals: Totals;
  verdicts: {
    activeFaults: number;
    /** The part of `activeFaults` that has `stateUnknown`. Absent from an analysis of 0.1.0. */
    unknownFaults?: number;
    activeReviews: number;
    ended: number;
    quiet: number;
    /** Count and total size of the log patterns in findings with verdict `quiet`. */
    quietPatterns: number;
    quietBytes: number;
  };
  emitters: Record<Pattern["kind"], EmitterVolume[]>;
  timelines: Record<Pattern["kind"], Timeline>;
  collected: SourceCoverage;
  images: (WorkloadRef & { container: string; image: string })[];
  /** Those that `listRollouts` selects. Absent from an analysis of 0.1.0. */
  rollouts?: DatedRollout[];
  /** Names from the input's objects, for `--anonymise`. Absent from an analysis of 0.1.0. */
  identifiers?: Partial<Record<IdentifierKind, string[]>>;
  /** For grouping by owner. Absent from an analysis of 0.1.0. */
  labels?: LabelIndex;
  logLevels: LogLevelRow[];
  /** Absent if the input has neither audit logs nor APIRequestCount objects. */
  apiLoad?: ApiLoad;
  /** Set only by `--source`. `problem` says why a part of the directory was not searched. */
  sourceSearch?: { readFileCount: number; problem?: string };
}

export interface Report extends Overview {
  schemaVersion: 1;
  /** Set on a filtered report if the count of any pattern in its time range is interpolated. */
  estimated?: true;
  /** By descending importance. */
  findings: Finding[];
  /** By descending noise score. */
  patterns: Pattern[];
}
