import { getMatchKeys, listFindingChanges } from "../compare/finding-changes";
import type { Finding } from "../diagnose/model/finding";
import type { Filter } from "../explore/filter";
import type { MeasuredRun } from "./run";
import { RunPairing } from "./run-pairing";

/** One finding across all runs: its active occurrences by run index, in ascending order. */
export type FindingTrack = Map<number, [Finding, ...Finding[]]>;

/** Groups the active findings of `runs`. Returns the tracks that match the filter in any run. */
export function listFindingTracks(runs: MeasuredRun[], filter: Filter): FindingTrack[] {
  const tracks: FindingTrack[] = [];
  const tracksById = new Map<string, FindingTrack>();
  for (const [runIndex, run] of runs.entries()) {
    const pairings: RunPairing[] = [];
    const isSameCause = (earlier: Finding, earlierIndex: number, finding: Finding): boolean => {
      if (earlier.rule !== finding.rule) return false;
      const pairing = (pairings[earlierIndex] ??= new RunPairing(
        { before: runs[earlierIndex]!, after: run },
        filter,
      ));
      const earlierKeys = new Set(getMatchKeys(earlier, "before", pairing));
      return getMatchKeys(finding, "after", pairing).some((key) => earlierKeys.has(key));
    };
    const findTrack = (finding: Finding): FindingTrack | undefined =>
      tracksById.get(finding.id) ??
      tracks.find((track) => {
        const [earlierIndex, occurrences] = [...track].findLast(([index]) => index < runIndex) ?? [];
        return occurrences?.some((earlier) => isSameCause(earlier, earlierIndex!, finding));
      });
    // A comparison of a run with itself lists each of its active findings once.
    for (const { finding } of listFindingChanges(new RunPairing({ before: run, after: run }, filter))) {
      const track: FindingTrack = findTrack(finding) ?? new Map<number, [Finding]>();
      if (track.size === 0) tracks.push(track);
      track.set(runIndex, track.has(runIndex) ? [...track.get(runIndex)!, finding] : [finding]);
      tracksById.set(finding.id, track);
    }
  }
  return tracks.filter((track) =>
    [...track].some(([index, findings]) =>
      findings.some(({ id }) => runs[index]!.selectedFindingIds.has(id)),
    ),
  );
}
