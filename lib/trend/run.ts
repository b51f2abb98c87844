import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { ComparisonInput } from "../compare/comparison-input";
import { type Measurement, getRatePerMinute } from "../compare/measurement";
import type { SourceSummary } from "../compare/source-summary";
import { sumBy } from "../core/arrays";
import type { WorkloadRef } from "../mine/patterns/workload-resolver";
import type { PatternTrack } from "./pattern-tracker";
import type { TrendRun } from "./trend";

export interface TrackMeasurement extends Measurement {
  /** The workload's name in this run. */
  workloadRef: WorkloadRef;
}

/** What remains of a report after it was read. */
export interface ReducedRun {
  overview: TrendRun;
  /** Its report has no patterns. */
  input: ComparisonInput;
  sources: SourceSummary;
  isEstimated: boolean;
  /** The findings that match the filter. */
  selectedFindingIds: Set<string>;
  /** The noisiest patterns that match the filter. */
  topPatterns: { track: PatternTrack; noiseScore: number }[];
  /** Only the patterns of findings. */
  tracksByPatternId: Map<string, PatternTrack>;
  packedMeasurements: PackedMeasurements;
}

/** A run after all runs were read, when the root of each track is final. */
export interface MeasuredRun extends ReducedRun {
  /** By root track. It has only the tracks that the trend reports. */
  measurements: Map<PatternTrack, TrackMeasurement>;
}

/** The measurements of all tracks in one run, compressed: only later runs determine which of them are needed. */
export class PackedMeasurements {
  private readonly compressedJson: Buffer;

  /** `tracks` and `measurements` are parallel arrays. */
  constructor(
    private readonly tracks: PatternTrack[],
    measurements: TrackMeasurement[],
  ) {
    this.compressedJson = deflateRawSync(JSON.stringify(measurements), { level: 1 });
  }

  unpack(rootTracks: Set<PatternTrack>): Map<PatternTrack, TrackMeasurement> {
    const measurements = JSON.parse(inflateRawSync(this.compressedJson).toString()) as TrackMeasurement[];
    const entries = this.tracks
      .map((track, index) => ({ root: track.findRoot(), measurement: measurements[index]! }))
      .filter(({ root }) => rootTracks.has(root));
    const measurementsByRoot = new Map<PatternTrack, TrackMeasurement>();
    for (const { root, measurement } of entries) {
      const other = measurementsByRoot.get(root);
      measurementsByRoot.set(root, other ? addMeasurements(other, measurement) : measurement);
    }
    return measurementsByRoot;
  }
}

/** Returns the sum of the rates, or null if there is none or one lacks timestamps. */
export function sumRates(measurements: Measurement[]): number | null {
  const rates = measurements.map(getRatePerMinute);
  return rates.length === 0 || rates.includes(null) ? null : sumBy(rates, Number);
}

/** Adds counts and rates. The other fields are those of the measurement with the higher count. */
function addMeasurements(a: TrackMeasurement, b: TrackMeasurement): TrackMeasurement {
  const [larger, smaller] = a.count >= b.count ? [a, b] : [b, a];
  const [count, ratePerMinute] = [a.count + b.count, sumRates([a, b])];
  return {
    ...larger,
    patternIds: [...larger.patternIds, ...smaller.patternIds],
    count,
    bytes: a.bytes + b.bytes,
    seconds: ratePerMinute ? (count * 60) / ratePerMinute : larger.seconds,
    ongoing: a.ongoing || b.ongoing,
  };
}
