import { MAX_PATH_LENGTH } from "./limits";

/** Why a file is not read or not counted. The keys are stable codes in JSON reports; the sentences can change. */
export const SKIP_REASONS = {
  // By path
  "not-needed": "No rule needs it",
  "collector-output": "The collector's own output",
  "insights-data": "Insights data, which repeats parts of the gather",
  secret: "Secrets are never opened",
  link: "Links are not followed",
  "path-too-long": `Its path is longer than ${MAX_PATH_LENGTH} characters`,
  // By content
  empty: "Empty",
  "kubectl-error": "An error message of kubectl or oc",
  markup: "An HTML page, an SVG image or an XML document",
  binary: "Neither text nor a tar or zip archive",
  "unrecognised-text": "Not recognised as a log or a list of events",
  "unknown-layout": "JSON or CSV whose text field is unknown",
  "audit-log": "Among the audit logs, but holds no API requests",
  "other-objects": "Holds no events or pods",
  "no-log-lines": "Holds only blank lines, or an error in place of the log",
  "duplicate-log": "A second copy of a log",
  "duplicate-events": "Repeats events that another file holds in full",
};

export type SkipCode = keyof typeof SKIP_REASONS;
