import type { Problem } from "../collect/collected-data";
import type { Filter } from "../explore/filter";
import type { SourceLine } from "../mine/patterns/source-location";
import type { WorkloadRef } from "../mine/patterns/workload-resolver";
import type { AllowanceState } from "./allowances";
import type { BudgetScope } from "./config";
import type { UnmatchedBudget } from "./unmatched-budgets";

/** A budget overrun or a reported finding. The outcome `failed` fails the check, and `undecided` makes it incomplete. */
export interface Violation extends WorkloadRef {
  outcome: "failed" | "undecided" | "allowed" | "in baseline" | "noted";
  per: BudgetScope | "finding" | "caller";
  /** The pattern, finding or API caller. For a workload or namespace, the pattern with the highest noise score. */
  subject: string;
  detail: string;
  /** Set if the amount in `detail` is interpolated. */
  estimated?: true;
  patternIds: string[];
  /** `cause` is the title of the related finding, and `finding` is its id. */
  cause?: string;
  finding?: string;
  allowance?: string;
  /** Set only by `--source`. Never empty. */
  sourceLocations?: SourceLine[];
}

export interface CheckResult {
  schemaVersion: 1;
  outcome: "passed" | "failed" | "incomplete";
  name: string;
  baseline: string | null;
  filter?: Filter;
  /** Set if the time range cuts a bucket or a counted Event, or a log has buckets longer than a minute. */
  estimated?: true;
  anonymised?: true;
  problems: Problem[];
  patterns: number;
  violations: Violation[];
  allowances: AllowanceState[];
  unmatchedBudgets: UnmatchedBudget[];
  /** Workloads that have logs in the baseline and none in the input. */
  notCollected: string[];
}
