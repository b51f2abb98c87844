import { maxBy, sumBy } from "../core/arrays";
import { MINUTE_MS } from "../core/format";
import { type Interval, clipIntervals, mergeIntervals, sumIntervalMs } from "../core/intervals";
import { type Series, findBucketRange, floorTime, getBucketStart } from "../mine/model/series";

const MIN_RISE_FACTOR = 3;
const MIN_RISE_COUNT = 30;
/** A start-up burst fills at most two buckets. */
const MIN_ELEVATED_BUCKETS = 3;
/** A rate that the baseline reached in this many separate bursts is periodic, not a rise. */
const MIN_PERIODIC_BURSTS = 2;

interface Bucket extends Interval {
  count: number;
}

/** The counts of several series in one time range, and the time in which a record would have been counted. */
export class RateWindow {
  private readonly buckets: Bucket[];
  private readonly observed: Interval[];

  constructor(
    series: Series[],
    covered: Interval[],
    private readonly range: Interval,
  ) {
    this.buckets = sumBuckets(series, range);
    // A flood causes gaps in its own source, so a bucket with records counts as observed.
    this.observed = mergeIntervals([...clipIntervals(covered, range.start, range.end), ...this.buckets]);
  }

  /** Records per minute in the buckets that end after `start`, and not after `end`. */
  computeRate(start: number, end = this.range.end): number {
    const buckets = this.buckets.filter((bucket) => bucket.end > start && bucket.end <= end);
    const observedMs = sumIntervalMs(this.observed, Math.min(start, buckets[0]?.start ?? start), end);
    return observedMs > 0 ? (sumBy(buckets, ({ count }) => count) * MINUTE_MS) / observedMs : 0;
  }

  /** Returns the start of a rise that began at or after `minStart`, has `minBaselineMs` before it, and continues. */
  findRise(minStart: number, minBaselineMs: number): number | undefined {
    const changePoint = this.findChangePoint(minStart, minBaselineMs);
    if (changePoint === undefined) return undefined;
    const [previousRate, rate] = [this.computeRate(-Infinity, changePoint), this.computeRate(changePoint)];
    const isElevated = (bucket: Bucket): boolean =>
      (bucket.count * MINUTE_MS) / (bucket.end - bucket.start) >= rate / 2;
    const later = this.buckets.filter(({ start }) => start >= changePoint);
    const earlierBursts = mergeIntervals(
      this.buckets.filter((bucket) => bucket.start < changePoint && isElevated(bucket)),
    );
    const isRise =
      Math.min(rate, this.computeRate(this.range.end - MINUTE_MS)) >= MIN_RISE_FACTOR * previousRate &&
      sumBy(later, ({ count }) => count) >= MIN_RISE_COUNT &&
      later.filter(isElevated).length >= MIN_ELEVATED_BUCKETS &&
      later.at(-1)!.end > this.range.end - MINUTE_MS &&
      earlierBursts.length < MIN_PERIODIC_BURSTS;
    return isRise ? changePoint : undefined;
  }

  /** Returns the bucket start that best splits the window into a lower and then a higher Poisson rate. */
  private findChangePoint(minStart: number, minBaselineMs: number): number | undefined {
    const [totalCount, totalMs] = [sumBy(this.buckets, ({ count }) => count), sumIntervalMs(this.observed)];
    const candidates: { start: number; logLikelihood: number }[] = [];
    let earlierCount = 0;
    for (const { start, count } of this.buckets) {
      const earlierMs = start < minStart ? 0 : sumIntervalMs(this.observed, -Infinity, start);
      if (earlierMs >= minBaselineMs && earlierCount / earlierMs < totalCount / totalMs) {
        const logLikelihood =
          computeLogLikelihood(earlierCount, earlierMs) +
          computeLogLikelihood(totalCount - earlierCount, totalMs - earlierMs);
        candidates.push({ start, logLikelihood });
      }
      earlierCount += count;
    }
    return maxBy(candidates, ({ logLikelihood }) => logLikelihood)?.start;
  }
}

/** Omits the terms that are equal for every change point. */
function computeLogLikelihood(count: number, durationMs: number): number {
  return count === 0 ? 0 : count * Math.log(count / durationMs);
}

/** Sums the buckets that overlap `range` at the coarsest step among them. The last bucket is cut at `range.end`. */
function sumBuckets(allSeries: Series[], range: Interval): Bucket[] {
  const slices = allSeries
    .map((series) => ({ series, indexes: findBucketRange(series, range.start, range.end) }))
    .filter(({ indexes: [startIndex, endIndex] }) => startIndex < endIndex);
  const stepMs = slices.reduce((maxStepMs, { series }) => Math.max(maxStepMs, series.stepMs), 0);
  const countsByStart = new Map<number, number>();
  for (const { series, indexes } of slices) {
    for (let index = indexes[0]; index < indexes[1]; index++) {
      const start = floorTime(getBucketStart(series, index), stepMs);
      countsByStart.set(start, (countsByStart.get(start) ?? 0) + series.counts[index]!);
    }
  }
  return Array.from(countsByStart, ([start, count]) => ({
    start,
    end: Math.min(start + stepMs, range.end),
    count,
  })).sort((a, b) => a.start - b.start);
}
