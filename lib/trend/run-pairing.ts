import { type BeforeAfter, Pairing, type PatternPair, type SideName, mapSides } from "../compare/pairing";
import { listUnique } from "../core/arrays";
import type { Filter } from "../explore/filter";
import type { PatternTrack } from "./pattern-tracker";
import type { MeasuredRun } from "./run";

/** A `Pairing` of two reduced runs. Its pairs are tracks, so that the rules of `diff` apply without the patterns. */
export class RunPairing extends Pairing {
  private readonly pairsByTrack = new Map<PatternTrack, PatternPair>();

  constructor(
    private readonly runs: BeforeAfter<MeasuredRun>,
    { node }: Filter,
  ) {
    super(
      mapSides((side) => runs[side].input),
      { node },
      mapSides((side) => runs[side].sources),
    );
  }

  override getPairs(side: SideName, patternIds: string[]): PatternPair[] {
    // The base constructor calls this method with no ids, before `runs` is assigned.
    return patternIds.length === 0
      ? []
      : listRootTracks(this.runs[side], patternIds).map((track) => this.getTrackPair(track));
  }

  /** Returns all findings. A trend applies its filter to whole rows. */
  override selectFindingIds(side: SideName): Set<string> {
    return new Set(this.runs[side].input.report.findings.map(({ id }) => id));
  }

  getTrackPair(track: PatternTrack): PatternPair {
    let pair = this.pairsByTrack.get(track);
    if (!pair) {
      // A workload's name can differ between runs, and this pairing normalises only the names of its own two.
      const { before, after } = mapSides((side) => this.runs[side].measurements.get(track));
      const primary = { ...track.primary, ...(after ?? before)?.workloadRef };
      pair = {
        primary,
        before: before ?? this.measureSide("before", [], primary),
        after: after ?? this.measureSide("after", [], primary),
      };
      this.pairsByTrack.set(track, pair);
    }
    return pair;
  }
}

export function listRootTracks({ tracksByPatternId }: MeasuredRun, patternIds: string[]): PatternTrack[] {
  return listUnique(patternIds.flatMap((id) => tracksByPatternId.get(id)?.findRoot() ?? []));
}
