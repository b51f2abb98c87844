import type { Level } from "../../parse/log/level";
import type { Series } from "../model/series";
import type { Instance, Sample, SeenRange, SlotValue, Variant } from "../model/summary";
import type { Cadence } from "./cadence";
import type { Noise } from "./noise";
import type { SourceLocation } from "./source-location";

/** The origin of a pattern's records. */
export interface Emitter {
  kind: "log" | "event";
  /** Empty for node logs. */
  namespace: string;
  workload: string;
  /** Deployment, DaemonSet, StaticPod, Unit and so on; empty if unknown. */
  workloadKind: string;
  /** Logs only. */
  container?: string;
  /** Events only. */
  reporter?: string;
  reason?: string;
}

export interface Slot {
  /** The type of the values, such as `ip`, `duration` or `name`. */
  kind: string;
  /** The most frequent values. Omitted values account for the remainder of the pattern's count. */
  values: SlotValue[];
}

export interface Template {
  template: string;
  /** The template as a sequence of literal strings and indexes into `slots`. */
  parts: (string | number)[];
  slots: Slot[];
}

export const ACTIVITY_CHANGES = ["new", "rising", "stopped"] as const;

/** How a pattern or finding differs from its own history. */
export interface Activity {
  change: (typeof ACTIVITY_CHANGES)[number];
  changedAt: number;
  /** Over the last five minutes, or since `changedAt` if that is shorter. */
  ratePerMinute: number;
  previousRatePerMinute: number;
}

/** One message template of one emitter, with its statistics. */
export interface Pattern extends Emitter, Template, Cadence, SeenRange {
  id: string;
  level: Level;
  /** The call site, as `file.go:123`. */
  source: string | null;
  /** The message reports an HTTP status of 400 or above. */
  httpError: boolean;
  /** Log records, or event occurrences. */
  count: number;
  /** Physical lines; 0 for events. */
  lines: number;
  bytes: number;
  /** Fraction of all log bytes, or of all event occurrences. */
  share: number;
  /** Mean rate from `firstSeen` to `lastSeen`. See `computeRatePerMinute` for short durations. */
  ratePerMinute: number | null;
  /** False only if the pattern's source was read for long enough after its last record to show that it ended. */
  active: boolean;
  /** Set if `active` is true only because the source does not cover the end of the data. */
  stateUnknown?: true;
  /** Live collections only. */
  activity?: Activity;
  noise: Noise;
  series: Series;
  instances: Instance[];
  variants: Variant[];
  samples: Sample[];
  /** Set on a slice whose time range cuts a bucket or a counted Event, so that its counts and bytes are interpolated. */
  estimated?: true;
  explanation?: Explanation;
  /** Set only by `--source`. */
  sourceLocation?: SourceLocation;
  /** Events only: the number of Event objects that contribute to `count`. */
  eventObjects?: number;
  /**
   * Events only: most occurrences come from Event objects that record only a first and last time, so the period is a
   * mean.
   */
  timesEstimated?: boolean;
  /** Events only: client-go's rate limiter dropped occurrences, so `count` may be too low. */
  rateLimited?: boolean;
}

/** The catalog entry of a pattern's message. `text` is plain text, with names and commands in backticks. */
export interface Explanation {
  id: string;
  class: string;
  text: string;
  link: string;
}
