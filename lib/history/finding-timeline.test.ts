import { expect, test } from "vitest";
import { STARTED_AT, toTime } from "../../test/timed-patterns";
import type { Finding } from "../diagnose/model/finding";
import { buildClusterState } from "../parse/kubernetes/cluster-state";
import type { FindingTransition } from "./finding-history";
import { buildFindingTimeline } from "./finding-timeline";
import { listRollouts } from "./rollouts";

const FINDING = { id: "a", namespace: "shop", workload: "api", title: "api fails" } as Finding;

const createRollout = (minute: number, revision: number, workload = "api") => ({
  namespace: "shop",
  workload,
  kind: "Deployment" as const,
  startedAt: toTime(minute),
  revision,
  images: [`${workload}:${minute}`],
});

const createTransitions = (...minutes: number[]) =>
  minutes.map((minute, index): FindingTransition => ({
    finding: FINDING,
    change: index === 0 ? "opened" : index % 2 === 1 ? "resolved" : "reopened",
    changedAt: toTime(minute),
    recordedAt: toTime(minute),
  }));

test.each<[string, number[], number[], (number | undefined)[]]>([
  ["each transition names the last rollout before it", [5, 9, 19, 59], [10, 20, 60], [2, 3, 4]],
  ["a rollout an hour earlier is not named", [5], [65], [undefined]],
  ["a rollout after the first record did not open it", [10.5], [10], [undefined]],
  ["the rollout that opened it did not resolve it", [9], [10, 20], [1, undefined]],
  ["a revision that is created after the old pods stop resolves it", [20.5], [10, 20], [undefined, 1]],
])("%s", (_name, rolloutMinutes, transitionMinutes, expectedRevisions) => {
  const rollouts = rolloutMinutes.map((minute, index) => createRollout(minute, index + 1));
  const timeline = buildFindingTimeline({
    transitions: createTransitions(...transitionMinutes),
    rollouts: [...rollouts, createRollout(9.9, 7, "web")],
    startedAt: STARTED_AT,
  })!;
  expect(timeline.transitions.map(({ rollout }) => rollout?.revision)).toEqual(expectedRevisions);
  expect(timeline.rollouts).toEqual(rollouts);
  expect(timeline.transitions[0]!.mayBeEarlier).toBeUndefined();
});

test("the finding of a bundle is dated by its records, and may have begun earlier", () => {
  const finding = { ...FINDING, firstSeen: toTime(10), lastSeen: toTime(20), active: false };
  expect(buildFindingTimeline({ finding, transitions: [], rollouts: [createRollout(19, 2)] })).toMatchObject({
    transitions: [
      { change: "opened", changedAt: toTime(10), mayBeEarlier: true },
      { change: "resolved", changedAt: toTime(20), rollout: { images: ["api:19"] } },
    ],
  });
  expect(buildFindingTimeline({ transitions: [] })).toBeUndefined();
});

function selectRollouts(rollouts: ReturnType<typeof createRollout>[], fields: object = {}) {
  const source = {
    clusterState: buildClusterState([{ rollouts }]),
    pods: [],
    workloads: { resolveWorkload: () => ({ workload: "api" }) } as never,
    ...fields,
  };
  return listRollouts(source, [FINDING]);
}

test("a report has the rollouts of workloads with a finding, and those during a collection", () => {
  const rollouts = [createRollout(-9, 1), createRollout(-5, 1, "web"), createRollout(5, 2, "web")];
  expect(selectRollouts(rollouts)).toEqual([rollouts[0]]);
  expect(selectRollouts(rollouts, { startedAt: STARTED_AT })).toEqual([rollouts[0], rollouts[2]]);
});

test("a rollback is dated by its oldest pod", () => {
  const createPod = (minute: number, image: string) => ({
    namespace: "shop",
    createdAt: toTime(minute),
    containers: [{ image }],
  });
  const pods = [createPod(11, "api:10"), createPod(31, "api:0"), createPod(30, "api:0")];
  expect(selectRollouts([createRollout(0, 3), createRollout(10, 2)], { pods })).toEqual([
    { ...createRollout(0, 3), revision: undefined },
    createRollout(10, 2),
    { ...createRollout(0, 3), startedAt: toTime(30), isRollback: true },
  ]);
});
