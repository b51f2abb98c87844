/** Status of a collector. It is stored on every tick, so that any process can read it. */
export interface CollectionHealth {
  /** Time and process id of the last tick. `pid` is undefined after the final tick. */
  tickedAt: number;
  pid?: number;
  /** Time of the last update of the stored analysis. */
  publishedAt: number;
  containers: number;
  following: number;
  polling: number;
  /** Count of active node agents. */
  agents: number;
  /** Maximum lag of any container, or the age of the oldest unmerged batch. */
  lagSeconds: number;
  linesPerSecond: number;
  gaps: number;
  /** Errors as of the last tick. */
  errors: string[];
  /** The fatal error that paused the collection. */
  failure?: string;
}

export const IDLE_HEALTH: CollectionHealth = {
  tickedAt: 0,
  publishedAt: 0,
  containers: 0,
  following: 0,
  polling: 0,
  agents: 0,
  lagSeconds: 0,
  linesPerSecond: 0,
  gaps: 0,
  errors: [],
};

/** A tick is due twice a second, but waits for a publish, which takes seconds on a large cluster. */
const TICK_TIMEOUT_MS = 20_000;

/** A collection's desired state, or `starting` or `stalled` if it should run and its collector does not. */
export type CollectorPhase = "starting" | "running" | "stalled" | "paused" | "stopped";

export function getCollectorPhase(
  { state, health }: { state: "running" | "paused" | "stopped"; health: CollectionHealth },
  now = Date.now(),
): CollectorPhase {
  if (state !== "running") return state;
  if (health.pid === undefined) return "starting";
  return now - health.tickedAt > TICK_TIMEOUT_MS ? "stalled" : "running";
}
