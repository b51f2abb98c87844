import type { SeenRange } from "../../mine/model/summary";
import type { Activity } from "../../mine/patterns/pattern";
import type { SourceLine } from "../../mine/patterns/source-location";
import type { WorkloadRef } from "../../mine/patterns/workload-resolver";

/** A real fault; undecided; or harmless and safe to silence. */
export const VERDICTS = ["fix", "review", "quiet"] as const;
export type Verdict = (typeof VERDICTS)[number];
/** Who can act: the application's developer, the cluster's administrator, or the vendor of a managed component. */
export const ACTORS = ["developer", "administrator", "vendor"] as const;
export type Actor = (typeof ACTORS)[number];
export type Confidence = "high" | "medium" | "low";

export interface Command {
  purpose: string;
  /** Quoted for a POSIX shell. */
  command: string;
}

/** A line of a manifest that sets a namespace on the cluster-scoped `object`. */
export interface ManifestLocation extends SourceLine {
  /** `Kind/name` */
  object: string;
  fix: string;
}

/** One cause and its patterns. Text fields are plain text, with names and quotations in backticks. */
export interface Finding extends WorkloadRef, SeenRange {
  /** A hash of `rule` and the rule's group key. It does not depend on any text field. */
  id: string;
  rule: string;
  verdict: Verdict;
  confidence: Confidence;
  /** False only if the data shows that it ended. */
  active: boolean;
  /** Set if `active` is true only because its sources do not cover the end of the data. */
  stateUnknown?: true;
  /** Live collections only. */
  activity?: Activity;
  /** Set if it was confined to an install, an upgrade or rollouts. */
  during?: "install" | "rollout";
  /** Absent from an analysis of 0.1.0. */
  actor?: Actor;
  /** The workload that writes the records, if it is not their subject: a kubelet about a pod, or an event's reporter. */
  emitter?: WorkloadRef;
  title: string;
  cause: string;
  fix: string;
  evidence: string[];
  commands: Command[];
  /** A command that shows whether it still occurs. */
  verify: string;
  link?: string;
  /** The affected workloads, by descending count. */
  affected: WorkloadRef[];
  patternIds: string[];
  logRecords: number;
  logBytes: number;
  eventOccurrences: number;
  /** The cluster-scoped objects, as `Kind/name`, whose manifests set a namespace. */
  strayNamespaceObjects?: string[];
  /** Set only by `--source`. */
  manifestLocations?: ManifestLocation[];
  /** Set on a finding about API load. The lists select its rows of `apiLoad`. */
  apiRequests?: { count: number; usernames: string[]; verbs: string[]; resources: string[]; codes: number[] };
}
