import type { ApiUsage } from "../mine/api-load/api-usage";
import type { MinedPattern } from "../mine/patterns/cluster-templates";
import type { CoveredSource } from "../mine/patterns/coverage-index";
import type { CaptureWindow } from "../mine/patterns/score-patterns";
import type { WorkloadRef, WorkloadResolver } from "../mine/patterns/workload-resolver";
import type { ClusterState } from "../parse/kubernetes/cluster-state";
import type { ClusterVersion } from "../parse/kubernetes/cluster-version";
import type { ClusterEvent } from "../parse/kubernetes/event";
import type { Identifier } from "../parse/kubernetes/identifiers";
import type { OperatorResource } from "../parse/kubernetes/operator-resource";
import type { Pod } from "../parse/kubernetes/pod";
import type { LogTail } from "../parse/log/log-tail";
import type { SkipCode } from "../sources/skip-reasons";

/** The deduplicated output of a source. Later stages treat a bundle and a live cluster alike. */
export interface CollectedData {
  logs: MinedPattern[];
  /** Physical lines read, including those that no pattern counts. */
  podLines: number;
  nodeLines: number;
  events: ClusterEvent[];
  pods: Pod[];
  clusterState: ClusterState;
  /** Undefined if the source has neither audit logs nor APIRequestCount objects. */
  apiUsage?: ApiUsage;
  previousLogTails: PreviousLogTail[];
  workloads: WorkloadResolver;
  operators: OperatorResource[];
  version?: ClusterVersion;
  /** The `plural.group` of each resource that is known to have no namespace. */
  clusterScoped: Set<string>;
  window: CaptureWindow | null;
  /** Live only: the start of the collection. */
  startedAt?: number;
  problems: Problem[];
  /** Bundles only. */
  files?: { seen: number; read: number };
  /** Bundles only: files that were not read or not counted, by descending file count. */
  skipped?: SkippedFiles[];
  /** Bundles only: how ambiguous input was read, as sentences. */
  assumptions?: string[];
  /** Bundles only: the message of the first file that contains only an error of kubectl or oc. */
  kubectlError?: string;
  /** Bundles only: the count of `events` from tables that omit how often each event occurred. */
  eventsWithoutCount?: number;
  /** Bundles only: from paths, and from objects other than pods and events. May hold duplicates. */
  identifiers?: Identifier[];
  collected?: SourceCoverage;
}

/** The end of the log of a container's previous instance, which usually states why it exited. */
export interface PreviousLogTail extends LogTail {
  namespace: string;
  pod: string;
  container: string;
}

/** A file, archive or live source that could not be read completely. */
export interface Problem {
  path: string;
  reason: string;
  /** Set if only the records after this time are missing. */
  from?: number;
}

/** Files that were skipped for the same reason. Skipped files do not make the analysis incomplete. */
export interface SkippedFiles {
  /** Undefined in analyses and reports that 0.1.0 saved. */
  code?: SkipCode;
  reason: string;
  files: number;
  bytes: number;
  /** The first few paths, in alphabetical order. */
  examples: string[];
}

/** The logs and event lists that were read, even if empty. Distinguishes a silent source from an uncollected one. */
export interface SourceCoverage {
  containers: (WorkloadRef & { container: string })[];
  eventNamespaces: string[];
  /** True if a label selector filtered the events. */
  bySelector?: boolean;
  /** Undefined in analyses and reports that 0.1.0 saved. */
  sources?: CoveredSource[];
}
