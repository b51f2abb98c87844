import { expect, test } from "vitest";
import { type Phase, STARTED_AT, createTimedPattern, toIntervals, toTime } from "../../test/timed-patterns";
import type { Finding } from "../diagnose/model/finding";
import { CoverageIndex } from "../mine/patterns/coverage-index";
import type { Pattern } from "../mine/patterns/pattern";
import { markActivity } from "./mark-activity";

interface Case {
  pods: Phase[][];
  /** Covered ranges, in minutes. */
  covered?: number[][];
  overrides?: Partial<Pattern>;
  /** Another pattern of the same source. */
  neighbour?: Phase;
  expected?: [change: string, minute: number, ratePerMinute: number, previousRatePerMinute: number];
}

const createPods = (podCount: number, getPhases: (index: number) => Phase[]) =>
  Array.from({ length: podCount }, (_, index) => getPhases(index));

// prettier-ignore
const CASES: Record<string, Case> = {
  "a flood that begins during the collection is new": { pods: [[[28, 30, 600]]], expected: ["new", 28, 600, 0] },
  "a flood is new after 30 s": { pods: [[[29.5, 30, 600]]], expected: ["new", 29.5, 600, 0] },
  "a flood that fills gaps in its own source is new": { pods: [[[28, 30, 600]]], covered: [[-60, 28.5]], expected: ["new", 28, 600, 0] },
  "a flood that began during a pause is new after the resume": { pods: [[[15, 30, 60]]], expected: ["new", 15, 60, 0] },
  "a new pattern loses its mark after an hour": { pods: [[[10, 80, 60]]], covered: [[-60, 80]] },
  "the backlog is not new": { pods: [[[-10, 30, 60]]] },
  "without a backlog, a pattern that is there from the start is not new": { pods: [[[0.1, 30, 60]]], covered: [[0, 30]] },
  "a slow timer is not new at its first tick": { pods: [[[4, 30, 0.25]]], covered: [[0, 30]] },
  "a slow timer is not new after a rotated backlog": { pods: [[[4, 30, 0.25]]], neighbour: [-1, 30, 600] },
  "a pattern is not new after a gap that hides all of its past": { pods: [[[20, 30, 60]]], covered: [[20, 30]] },
  "the start-up lines of a rollout are not new": { pods: createPods(20, (index) => [[25 + index / 4, 25.1 + index / 4, 200]]) },
  "a rollout that replaces the pods changes nothing": { pods: [[[-10, 26, 60]], [[25, 30, 60]]] },
  "a tenfold rate is rising": { pods: [[[-10, 25, 60], [25, 30, 600]]], expected: ["rising", 25, 600, 60] },
  "a rise is found in a series of minutes": { pods: [[[0, 115, 60], [115, 120, 600]]], covered: [[0, 120]], expected: ["rising", 115, 600, 60] },
  "a flood that returns is rising": { pods: [[[-10, -5, 600], [25, 30, 600]]], expected: ["rising", 25, 600, 0] },
  "a doubled rate is not rising": { pods: [[[-10, 25, 60], [25, 30, 120]]] },
  "a start-up burst is not rising": { pods: [[[-10, 29.5, 60]], [[29.5, 29.7, 3000], [29.7, 30, 60]]] },
  "a rise that has ended is not rising": { pods: [[[-10, 20, 60], [20, 25, 600], [25, 30, 60]]] },
  "a periodic burst is not rising": { pods: [[[-1, 0, 600], [9, 10, 600], [19, 20, 600], [29, 30, 600]]] },
  "a gap is not a lower rate": { pods: [[[-10, 2, 60], [25, 30, 60]]], covered: [[-60, 2], [25, 30]] },
  "backlogs of different lengths are not a rise": { pods: createPods(10, (index) => [[index === 0 ? -60 : -1, 2, 60]]), covered: [[-60, 2]] },
  "a flood that ended is stopped": { pods: [[[10, 20, 600]]], overrides: { active: false }, expected: ["stopped", 20, 0, 600] },
  "a flood that ended in the backlog is not stopped": { pods: [[[-20, -10, 600]]], overrides: { active: false } },
  "a flood is not stopped if the coverage ends with it": { pods: [[[10, 20, 600]]], covered: [[-60, 21]], overrides: { active: false } },
  "a flood of unknown state has no mark": { pods: [[[10, 20, 600]]], covered: [[-60, 21]], overrides: { stateUnknown: true } },
};

test.each(Object.entries(CASES))("%s", (_name, { pods, covered, overrides, neighbour, expected }) => {
  const pattern = createTimedPattern(pods, overrides);
  const { firstSeen, lastSeen, active, stateUnknown } = pattern;
  const finding = { patternIds: [pattern.id], firstSeen, lastSeen, active, stateUnknown } as Finding;
  const patterns = neighbour ? [pattern, createTimedPattern([[neighbour]], { id: "neighbour" })] : [pattern];
  const intervals = toIntervals(...(covered ?? [[-60, 30]]));
  const coverage = new CoverageIndex([{ kind: "log", namespace: "shop", workload: "api", intervals }]);
  markActivity({ patterns, findings: [finding] }, coverage, STARTED_AT);

  expect(finding.activity).toEqual(pattern.activity);
  expect(pattern.activity).toEqual(
    expected && {
      change: expected[0],
      changedAt: expect.closeTo(toTime(expected[1]), -3),
      ratePerMinute: expect.closeTo(expected[2], -1),
      previousRatePerMinute: expect.closeTo(expected[3], -1),
    },
  );
});
