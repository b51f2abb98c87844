import type { Overview } from "../analysis/report";
import type { Finding } from "../diagnose/model/finding";
import type { Filter } from "../explore/filter";
import type { Pattern } from "../mine/patterns/pattern";

/** `absent` needs evidence: the run collected the source, and for long enough. */
export type RunStatus = "present" | "absent" | "not collected" | "undecided";

/** One finding or pattern in one run. */
export interface RunResult {
  status: RunStatus;
  /** The id of the finding or pattern in this run, if the run reports it. */
  id?: string;
  /** Log records and event occurrences. Null if there is no source of records in this run. */
  count: number | null;
  /** Null if `count` is, or without timestamps. */
  ratePerMinute: number | null;
}

export interface RunHistory {
  /** Count of the runs with status `present`. */
  runCount: number;
  /** Count of the runs with status `present` or `absent`. */
  decidedRunCount: number;
  /** `runCount / decidedRunCount`. */
  runShare: number;
  /** Indexes into `Trend.runs`. */
  firstRunIndex: number;
  lastRunIndex: number;
  /** In the order of `Trend.runs`. */
  results: RunResult[];
}

/** The descriptive fields of a row are from the last run that reports it. */
export type FindingHistory = RunHistory &
  Pick<Finding, "rule" | "verdict" | "title" | "namespace" | "workload">;
export type PatternHistory = RunHistory &
  Pick<Pattern, "kind" | "namespace" | "workload" | "container" | "reason" | "template">;

export interface RunNames {
  firstRun: string;
  lastRun: string;
}

export interface TrendRun extends Pick<Overview, "name" | "cluster" | "window" | "complete" | "problems"> {
  /** True if the run shares records with the previous one, so it is counted from the end of that one. */
  overlaps: boolean;
}

export interface Trend {
  schemaVersion: 1;
  complete: boolean;
  filter?: Filter;
  /** Set if a time range cuts a bucket or a counted Event. */
  estimated?: true;
  anonymised?: true;
  runs: TrendRun[];
  /** By verdict, then by descending last run, first run and peak rate. */
  findings: (FindingHistory & RunNames)[];
  /** By descending peak noise score. */
  patterns: (PatternHistory & RunNames)[];
}

/** `results` must contain a result with status `present`. */
export function summarizeResults(results: RunResult[]): RunHistory {
  const statuses = results.map(({ status }) => status);
  const runCount = statuses.filter((status) => status === "present").length;
  const decidedRunCount = runCount + statuses.filter((status) => status === "absent").length;
  return {
    runCount,
    decidedRunCount,
    runShare: runCount / decidedRunCount,
    firstRunIndex: statuses.indexOf("present"),
    lastRunIndex: statuses.lastIndexOf("present"),
    results,
  };
}

export function getPeakRate({ results }: RunHistory): number {
  return results.reduce((peak, { ratePerMinute }) => Math.max(peak, ratePerMinute ?? 0), 0);
}
