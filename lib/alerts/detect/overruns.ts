import { Allowances } from "../../check/allowances";
import { type Overrun, findOverruns } from "../../check/budgets";
import type { CheckConfig } from "../../check/config";
import { MEASURES, computeTotal } from "../../check/limit";
import { describeOverrun } from "../../check/messages";
import { maxBy } from "../../core/arrays";
import { HOUR_MS } from "../../core/format";
import type { Pattern } from "../../mine/patterns/pattern";
import { classifyOnset } from "./onset";
import {
  type DetectionContext,
  type Signal,
  describePatternCause,
  describeRecentRate,
  getReadEnd,
  sliceByTime,
} from "./signal";

/** A `regression` budget needs a baseline report, which a collection does not have. */
const SCOPES = ["pattern", "workload", "namespace"] as const;

/** Unlike `check`, which takes the peak of all data, this applies each limit to its latest period. */
export function detectOverruns(context: DetectionContext, config: CheckConfig): Signal[] {
  const { report, findings, findingByPatternId, coverage, now } = context;
  const sliceLatest = (patterns: Pattern[], periodMs: number | null): Pattern[] =>
    patterns.flatMap(
      (pattern) =>
        sliceByTime(pattern, getReadEnd(pattern, coverage) - (periodMs ?? Infinity), Infinity) ?? [],
    );
  const periodsMs = config.budgets.flatMap((budget) =>
    MEASURES.flatMap((measure) => (budget[measure] ? (budget[measure].periodMs ?? Infinity) : [])),
  );
  const recent = sliceLatest(context.patterns, Math.max(HOUR_MS, ...periodsMs));
  const allowances = new Allowances(config.allow, recent, findings, findingByPatternId, now);
  const counted = recent.filter((pattern) => !allowances.findForPattern(pattern));
  return SCOPES.flatMap((per) => findOverruns(counted, per, config, findingByPatternId, report)).flatMap(
    (overrun) => {
      const latest = sliceLatest(overrun.patterns, overrun.limit.periodMs);
      const total = computeTotal(latest, overrun.measure);
      return total > overrun.limit.amount ? buildSignal({ ...overrun, peak: total }, latest, context) : [];
    },
  );
}

/** The overrun of a workload or a namespace is attributed to its largest pattern. */
function buildSignal(overrun: Overrun, patterns: Pattern[], context: DetectionContext): Signal {
  const { per, measure } = overrun;
  const { id } = maxBy(patterns, (pattern) => computeTotal([pattern], measure))!;
  const largest = context.patterns.find((pattern) => pattern.id === id)!;
  const rate = `${describeRecentRate(patterns, context)}: ${describeOverrun(overrun, undefined)}`;
  const signal = describePatternCause(largest, "budget", rate, context);
  const scopeKeys: Partial<Record<Overrun["per"], string>> = {
    workload: `workload/${largest.namespace}/${largest.workload}`,
    namespace: `namespace/${largest.namespace}`,
  };
  return { ...signal, key: scopeKeys[per] ?? signal.key, state: classifyOnset([largest], context) };
}
