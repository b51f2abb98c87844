import { groupBy, maxBy, sumBy } from "../../core/arrays";
import type { AnnotatedPattern } from "../model/annotated-pattern";

/** A state that was left and re-entered `count` times. */
export interface StateFlap {
  /** The condition type, or `from/to` if the condition has no name. */
  label: string;
  count: number;
}

const STATE = String.raw`["'[]?([A-Za-z]+)["'\]]?`;
const TRANSITION = new RegExp(
  String.raw`(?:"?\b(\w+)"?:? )?(?:(?:(?:status |state )?(?:changed|transition(?:ed|ing)?|went|moved) )?from ${STATE} to|${STATE} (?:->|=>)) ${STATE}(?![\w/.-]\w)`,
  "g",
);
/** A substring of every `TRANSITION` match that is much faster to search for. */
const TRANSITION_PREFILTER = /from \S+ to | [-=]> /;
const GENERIC_NAME = /^(?:status|state|phase|health|condition)$/i;
const BAD_STATE =
  /\b(?:(?<!(?:shut|shutting|scal\w+|tear\w*) )down|offline|unhealthy|unavailable|unreachable|degraded|disconnected|not ready|lost)\b|(?:Unhealthy|NotReady|Degraded|Unavailable|Lost)\b/i;
const GOOD_STATE =
  /\b(?:up|online|healthy|available|reachable|recovered|restored|(?:re)?connected|ready|(?:re-?)?established)\b|[a-z](?:Succeeded|Ready|Healthy|Available|Recovered)\b/i;
const COUNT_TOLERANCE = 0.1;

function parseTransitions({
  messages,
}: AnnotatedPattern): { type: string; from: string; to: string; count: number }[] {
  return messages.flatMap(({ text, count }) =>
    [...text.matchAll(TRANSITION)].map(([, type = "", from, arrowFrom, to]) => ({
      type,
      from: (from ?? arrowFrom)!,
      to: to!,
      count,
    })),
  );
}

export function reportsTransition(annotated: AnnotatedPattern): boolean {
  return (
    /from |[-=]> /.test(annotated.maskedText) &&
    /\b(?:changed?|transition\w*|went|moved|state|status|condition|phase)\b/i.test(annotated.maskedText) &&
    annotated.messages.some(({ text }) => TRANSITION_PREFILTER.test(text) && text.search(TRANSITION) >= 0)
  );
}

/** Counts the transitions between each pair of states. `count` is that of the less frequent direction. */
export function countStateFlaps(annotatedPatterns: AnnotatedPattern[]): StateFlap[] {
  return groupBy(
    annotatedPatterns.flatMap(parseTransitions),
    ({ type, from, to }) => `${type} ${[from, to].sort().join()}`,
  ).map((group) => {
    const { type, from, to } = group[0];
    const directionCounts = groupBy(group, (transitions) => transitions.to).map((transitions) =>
      sumBy(transitions, ({ count }) => count),
    );
    const label = /^[A-Z]/.test(type) && !GENERIC_NAME.test(type) ? type : `${from}/${to}`;
    return { label, count: directionCounts.length > 1 ? Math.min(...directionCounts) : 0 };
  });
}

/** If `annotated` reports a bad state, returns the candidate of the same emitter that reports recovery as often. */
export function findRecovery(
  annotated: AnnotatedPattern,
  candidates: AnnotatedPattern[],
): AnnotatedPattern | undefined {
  if (!annotated.isSustained || !BAD_STATE.test(getStateText(annotated))) return undefined;
  const recoveries = candidates.filter(
    (other) =>
      Math.abs(other.count / annotated.count - 1) <= COUNT_TOLERANCE &&
      other.emitterKey === annotated.emitterKey &&
      GOOD_STATE.test(getStateText(other)) &&
      !BAD_STATE.test(getStateText(other)),
  );
  return maxBy(recoveries, ({ count }) => count);
}

function getStateText({ reason, maskedTemplate }: AnnotatedPattern): string {
  return reason || maskedTemplate;
}

export function getBadState(annotated: AnnotatedPattern): string {
  return annotated.reason || BAD_STATE.exec(annotated.maskedTemplate)![0];
}
