import { type FindingChange, listFindingChanges } from "../compare/finding-changes";
import { type Measurement, classifyChange } from "../compare/measurement";
import { type SideName, getOtherSide } from "../compare/pairing";
import { sumBy } from "../core/arrays";
import type { Finding } from "../diagnose/model/finding";
import type { Filter } from "../explore/filter";
import type { FindingTrack } from "./finding-tracks";
import type { PatternTrack } from "./pattern-tracker";
import { type MeasuredRun, sumRates } from "./run";
import { RunPairing, listRootTracks } from "./run-pairing";
import type { RunResult, RunStatus } from "./trend";

const STATUS_BY_CHANGE: Record<FindingChange["change"], RunStatus> = {
  introduced: "absent",
  fixed: "absent",
  "first collected": "not collected",
  "not collected": "not collected",
  undecided: "undecided",
  remains: "present",
};

const NOT_COLLECTED: RunResult = { status: "not collected", count: null, ratePerMinute: null };

/** The comparison of the evaluated run, on `side`, with a run that has the finding or pattern. */
interface ReferenceComparison {
  pairing: RunPairing;
  side: SideName;
  changes?: Map<Finding, FindingChange["change"]>;
}

/** Computes the results of one run. What it lacks is compared with the last earlier run that has it, or else the next. */
export class RunEvaluator {
  private readonly run: MeasuredRun;
  private readonly comparisons = new Map<number, ReferenceComparison>();

  constructor(
    private readonly runs: MeasuredRun[],
    private readonly runIndex: number,
    private readonly filter: Filter,
  ) {
    this.run = runs[runIndex]!;
  }

  evaluatePattern(track: PatternTrack): RunResult {
    const measurement = this.run.measurements.get(track);
    if (measurement) return { ...createResult("present", [measurement]), id: measurement.patternIds[0] };
    const referenceIndex = this.findReference((index) => this.runs[index]!.measurements.has(track));
    const { pairing, side } = this.compareWith(referenceIndex);
    const { before, after, primary } = pairing.getTrackPair(track);
    if (!before || !after) return NOT_COLLECTED;
    const isUndecided =
      pairing.coverage[side].mayBeInOverflow(primary) || classifyChange(before, after) === "undecided";
    return createResult(isUndecided ? "undecided" : "absent", [{ before, after }[side]]);
  }

  evaluateFinding(track: FindingTrack): RunResult {
    const findings = track.get(this.runIndex);
    if (findings) {
      const measurements = listRootTracks(
        this.run,
        findings.flatMap(({ patternIds }) => patternIds),
      ).map((patternTrack) => this.run.measurements.get(patternTrack)!);
      return { ...createResult("present", measurements), id: findings[0].id };
    }
    const { from, to } = this.run.input;
    if ((from ?? to) !== undefined && !this.run.overview.window) return NOT_COLLECTED;
    const referenceIndex = this.findReference((index) => track.has(index));
    const [reference] = track.get(referenceIndex)!;
    const comparison = this.compareWith(referenceIndex);
    const { pairing, side } = comparison;
    comparison.changes ??= new Map(
      listFindingChanges(pairing).map(({ finding, change }) => [finding, change]),
    );
    // A finding that is active on both sides is listed only once.
    const status = STATUS_BY_CHANGE[comparison.changes.get(reference) ?? "remains"];
    if (status === "not collected") return NOT_COLLECTED;
    const pairs = pairing.getPairs(getOtherSide(side), reference.patternIds);
    return createResult(
      status,
      pairs.flatMap((pair) => pair[side] ?? []),
    );
  }

  private findReference(hasSubject: (runIndex: number) => boolean): number {
    const indexes = [...this.runs.keys()].filter(hasSubject);
    return indexes.findLast((index) => index < this.runIndex) ?? indexes[0]!;
  }

  private compareWith(referenceIndex: number): ReferenceComparison {
    let comparison = this.comparisons.get(referenceIndex);
    if (!comparison) {
      const [reference, side] = [
        this.runs[referenceIndex]!,
        referenceIndex < this.runIndex ? "after" : "before",
      ] as const;
      const sides = { before: reference, after: reference, [side]: this.run };
      comparison = { pairing: new RunPairing(sides, this.filter), side };
      this.comparisons.set(referenceIndex, comparison);
    }
    return comparison;
  }
}

function createResult(status: RunStatus, measurements: Measurement[]): RunResult {
  return {
    status,
    count: measurements.length > 0 ? sumBy(measurements, ({ count }) => count) : null,
    ratePerMinute: sumRates(measurements),
  };
}
