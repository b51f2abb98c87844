import { expect, test } from "vitest";
import { type Phase, STARTED_AT, createTimedPattern, toIntervals, toTime } from "../../test/timed-patterns";
import type { Report } from "../analysis/report";
import type { Finding, Verdict } from "../diagnose/model/finding";
import { type Triage, indexTriage } from "../explore/triage";
import { markActivity } from "../history/mark-activity";
import { CoverageIndex } from "../mine/patterns/coverage-index";
import type { Pattern } from "../mine/patterns/pattern";
import type { Alert } from "./alert";
import { AlertTracker } from "./alert-tracker";
import { AlertThresholds } from "./rules";

/** Times are in minutes after the start of the collection. */
interface Scenario {
  phases: Phase[];
  kind?: Pattern["kind"];
  getVerdict?: (minute: number) => Verdict | undefined;
  getIds?: (minute: number) => { patternId?: string; findingId?: string };
  /** The source is unreadable in this range, which stays a gap. */
  outage?: [start: number, end: number];
  mutedFrom?: number;
  lookback?: number;
  /** The first evaluation, if alerts were configured after the collection started. */
  alertingFrom?: number;
  rules?: object;
  checkConfigSource?: string;
  /** Restarts the collector before each evaluation in this range. */
  restarts?: [start: number, end: number];
}

const STEP_MINUTES = 0.25;
const LAST_MINUTE = 40;

function buildReport({ phases, kind = "log", outage, lookback = 60, ...scenario }: Scenario, minute: number) {
  const covered =
    !outage || minute <= outage[0]
      ? [[-lookback, minute]]
      : [[-lookback, outage[0]], ...(minute > outage[1] ? [[outage[1], minute]] : [])];
  const readPhases = covered.flatMap(([from, to]) =>
    phases
      .map(([start, end, rate]): Phase => [Math.max(start, from!), Math.min(end, to!), rate])
      .filter(([start, end, rate]) => (end - start) * rate >= 1),
  );
  const source = { kind, namespace: "shop", workload: "api" };
  const sources = [{ ...source, intervals: toIntervals(...covered) }];
  const report = {
    cluster: {},
    window: null,
    collected: { sources },
    patterns: [],
    findings: [],
  } as unknown as Report;
  if (readPhases.length === 0) return report;

  const { patternId = "p1", findingId = "f1" } = scenario.getIds?.(minute) ?? {};
  const pattern = createTimedPattern([readPhases], {
    id: patternId,
    kind,
    template: "cache miss",
    variants: [],
  });
  const active = minute - readPhases.at(-1)![1] <= 5;
  Object.assign(pattern, {
    active,
    lines: pattern.count,
    bytes: 100 * pattern.count,
    noise: { repetition: 1 },
  });
  report.patterns = [pattern];
  const verdict = scenario.getVerdict?.(minute);
  const { firstSeen, lastSeen } = pattern;
  const text = { title: "The cache is down", cause: "Connections are refused.", fix: "Start it." };
  if (verdict)
    report.findings = [
      {
        ...source,
        ...text,
        id: findingId,
        verdict,
        active,
        firstSeen,
        lastSeen,
        patternIds: [patternId],
      } as unknown as Finding,
    ];
  markActivity(report, new CoverageIndex(sources), STARTED_AT);
  return report;
}

function runScenario(scenario: Scenario) {
  const {
    outage,
    mutedFrom = Infinity,
    lookback = 60,
    alertingFrom = 0,
    restarts,
    checkConfigSource,
  } = scenario;
  const createTracker = () =>
    new AlertTracker({ ...AlertThresholds.parse(scenario.rules ?? {}), checkConfigSource });
  const alertsById = new Map<string, Alert>();
  let tracker = createTracker();
  for (let minute = alertingFrom; minute <= LAST_MINUTE; minute += STEP_MINUTES) {
    if (restarts && minute >= restarts[0] && minute <= restarts[1]) tracker = createTracker();
    const isFailing = outage && minute > outage[0] && minute <= outage[1];
    const patternDecisions = new Map(minute >= mutedFrom ? [["p1", { state: "muted" } as Triage]] : []);
    const changedAlerts = tracker.evaluate({
      collection: { id: "prod", name: "Production" },
      report: buildReport(scenario, minute),
      problems: isFailing ? [{ path: "API server", reason: "connection refused" }] : [],
      triage: indexTriage({ patternDecisions }),
      openAlerts: [...alertsById.values()].filter(({ end }) => !end),
      dataStartedAt: toTime(-lookback),
      alertingStartedAt: toTime(alertingFrom),
      now: toTime(minute),
    });
    for (const alert of changedAlerts) alertsById.set(alert.id, alert);
  }
  return [...alertsById.values()].filter(({ isSuppressed }) => !isSuppressed);
}

function summarizeAlert({ details, startedAt, end }: Alert) {
  const toMinute = (time: number) => (time - STARTED_AT) / 60_000;
  return `${details.conditions.join("+")} ${toMinute(startedAt)}${end ? `, ${end.reason} ${toMinute(end.time)}` : ""}`;
}

const isFaultFrom = (start: number) => (minute: number) => (minute >= start ? "fix" : "review");
const buildAllowance = (expires: string) =>
  `allow: [{ name: known, reason: Known, link: "https://bugs.example/1", expires: ${expires}, match: { workload: api } }]`;

// prettier-ignore
const CASES: Record<string, [Scenario, ...expected: string[]]> = {
  "a flood alerts after 30 s, and resolves once": [{ phases: [[10, 12, 1200]] }, "flood 10.5, resolved 17.5"],
  "an event flood has its own threshold": [{ phases: [[10, 12, 40]], kind: "event", rules: { conditions: ["flood"] } }, "flood 10.5, resolved 17.5"],
  "a new pattern below the threshold does not alert": [{ phases: [[10, 40, 300]] }],
  "a lower threshold applies": [{ phases: [[10, 40, 300]], rules: { flood: { recordsPerMinute: 100 } } }, "flood 10.5"],
  "a start-up burst does not alert": [{ phases: [[10, 10.1, 20_000], [10.1, 40, 10]] }],
  "a short pause does not resolve a flood": [{ phases: [[10, 11, 1200], [14, 15, 1200]] }, "flood 10.5, resolved 20.5"],
  "a flood that returns after its resolution alerts again": [{ phases: [[5, 6, 1200], [30, 31, 1200]] }, "flood 5.5, resolved 11.5", "flood 30.5, resolved 36.5"],
  "a rise resolves at its previous rate": [{ phases: [[-5, 10, 400], [10, 11, 2000], [11, 40, 400]], rules: { conditions: ["flood"] } }, "flood 10.5, resolved 16.5"],
  "a flood in the backlog does not alert": [{ phases: [[-3, 40, 700]], getVerdict: isFaultFrom(1) }],
  "an ongoing flood does not alert without a lookback": [{ phases: [[0, 40, 700]], lookback: 0, getVerdict: isFaultFrom(2) }],
  "a flood that preceded the alert config does not alert": [{ phases: [[10, 40, 700]], alertingFrom: 12, getVerdict: isFaultFrom(13) }],
  "a new fault alerts when its verdict is fix": [{ phases: [[3, 10, 30]], getVerdict: isFaultFrom(5) }, "fix 5, resolved 20.25"],
  "an old review finding alerts when it becomes a fault after the warm-up": [{ phases: [[-30, 40, 30]], getVerdict: isFaultFrom(20) }, "fix 20"],
  "a fault that ended in the backlog alerts when it returns": [{ phases: [[-30, -20, 30], [3, 40, 30]], getVerdict: () => "fix" }, "fix 3.25"],
  "an old fault alerts when it starts to flood": [{ phases: [[-30, 10, 30], [10, 12, 1200], [12, 40, 30]], getVerdict: () => "fix" }, "flood 11.25, resolved 17.5"],
  "a fault that becomes review stays open": [{ phases: [[3, 40, 30]], getVerdict: (minute) => (minute === 5 ? "fix" : "review") }, "fix 5"],
  "three conditions of one finding are one alert": [{ phases: [[10, 20, 1200]], getVerdict: isFaultFrom(12) }, "flood+fix+budget 10.5, resolved 30.25"],
  "a finding with a new id keeps its alert": [{ phases: [[3, 40, 30]], getVerdict: isFaultFrom(5), getIds: (minute) => ({ findingId: minute < 8 ? "f1" : "f2" }) }, "fix 5"],
  "a generalised pattern keeps its alert": [{ phases: [[10, 12, 1200]], getIds: (minute) => ({ patternId: minute < 11 ? "p1" : "p2" }) }, "flood 10.5, resolved 17.5"],
  "restarts repeat nothing": [{ phases: [[10, 12, 1200]], restarts: [10, 12] }, "flood 10.5, resolved 17.5"],
  "a muted pattern does not alert": [{ phases: [[10, 40, 1200]], getVerdict: isFaultFrom(12), mutedFrom: 0 }],
  "muting closes an alert": [{ phases: [[10, 40, 1200]], mutedFrom: 11 }, "flood 10.5, muted 11"],
  "a default budget alerts": [{ phases: [[10, 40, 4]], kind: "event" }, "budget 15.25"],
  "a configured budget applies to its latest period": [{ phases: [[10, 12, 120], [12, 40, 4]], checkConfigSource: "budgets: [{ per: workload, lines: 100/min }]" }, "budget 11, resolved 17.25"],
  "an allowance exempts an overrun": [{ phases: [[10, 40, 4]], kind: "event", checkConfigSource: buildAllowance("2030-01-01") }],
  "an expired allowance does not": [{ phases: [[10, 40, 4]], kind: "event", checkConfigSource: buildAllowance("2020-01-01") }, "budget 15.25"],
  "a short outage does not alert": [{ phases: [], outage: [10, 14] }],
  "nothing resolves while coverage is lost": [{ phases: [[10, 12, 1200]], outage: [11, 30] }, "flood 10.5, resolved 35", "coverage 16.25, resolved 35.25"],
  "a disabled condition does not alert": [{ phases: [[10, 12, 1200]], outage: [11, 30], rules: { conditions: ["fix"] } }],
};

test.each(Object.entries(CASES))("%s", (_name, [scenario, ...expected]) => {
  expect(runScenario(scenario).map(summarizeAlert)).toEqual(expected);
});

test("an alert has the cause, the fix and the page of its finding, and the current rate", () => {
  const [alert] = runScenario({ phases: [[10, 12, 1200]], getVerdict: () => "review" });
  expect(alert!.details).toMatchObject({
    title: "shop/api is flooding: cache miss",
    cause: "Connections are refused.",
    fix: "Start it.",
    rate: "1,200 log records/min",
    path: "/analyses/prod/findings/f1",
  });
});
