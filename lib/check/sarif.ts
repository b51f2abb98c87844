import manifest from "#package" with { type: "json" };
import { listUnique } from "../core/arrays";
import { formatEmitter, sanitizeText } from "../core/format";
import type { SourceLine } from "../mine/patterns/source-location";
import type { CheckResult, Violation } from "./check-result";
import { describeViolation } from "./messages";

const SCHEMA_URI =
  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const MAX_SUBJECT_LENGTH = 200;

const RULE_DESCRIPTIONS: Record<Violation["per"], string> = {
  pattern: "A message exceeds its budget",
  regression: "A message is new or louder than in the baseline",
  workload: "A workload exceeds its budget",
  namespace: "A namespace exceeds its budget",
  caller: "An API caller exceeds its budget or its baseline",
  finding: "A cause of noise is active",
};

const LEVELS: Record<Violation["outcome"], "error" | "warning" | "note"> = {
  failed: "error",
  undecided: "warning",
  allowed: "note",
  "in baseline": "note",
  noted: "note",
};

/** Renders SARIF 2.1.0. A viewer annotates only the first location of a result, so each line gets its own result. */
export function renderSarif({ name, outcome, problems, violations }: CheckResult): string[] {
  const rules = listUnique(violations.map(({ per }) => per)).map((per) => ({
    id: getRuleId(per),
    shortDescription: { text: RULE_DESCRIPTIONS[per] },
  }));
  const results = violations.flatMap((violation) => {
    const locations = violation.sourceLocations?.map(toPhysicalLocation) ?? [
      { artifactLocation: { uri: encodePath(name) } },
    ];
    return locations.map((physicalLocation) => toResult(violation, physicalLocation));
  });
  const invocation = {
    executionSuccessful: outcome !== "incomplete",
    toolExecutionNotifications: problems.map(({ path, reason }) => ({
      level: "error",
      message: toMessage(`${path}: ${reason}`),
    })),
  };
  const driver = { name: manifest.name, version: manifest.version, rules };
  const run = { tool: { driver }, invocations: [invocation], results };
  return [`${JSON.stringify({ $schema: SCHEMA_URI, version: "2.1.0", runs: [run] }, null, 2)}\n`];
}

function getRuleId(per: Violation["per"]): string {
  return `kubehush/${per}`;
}

function toResult(violation: Violation, physicalLocation: object): object {
  const { per, outcome, subject, allowance } = violation;
  const emitter = formatEmitter(violation);
  return {
    ruleId: getRuleId(per),
    level: LEVELS[outcome],
    message: toMessage(
      `${emitter}: ${subject.slice(0, MAX_SUBJECT_LENGTH)}: ${describeViolation(violation)}.`,
    ),
    locations: [{ physicalLocation, logicalLocations: [{ fullyQualifiedName: emitter }] }],
    suppressions: allowance === undefined ? [] : [{ kind: "external", justification: allowance }],
    properties: { outcome },
  };
}

function toPhysicalLocation({ path, line }: SourceLine): object {
  return { artifactLocation: { uri: encodePath(path), uriBaseId: "%SRCROOT%" }, region: { startLine: line } };
}

function encodePath(path: string): string {
  return path.toWellFormed().split("/").map(encodeURIComponent).join("/");
}

/** In a SARIF message, brackets form a link and braces a placeholder, so those of log text are escaped. */
function toMessage(text: string): { text: string } {
  return {
    text: sanitizeText(text.toWellFormed())
      .replace(/[\\[\]]/g, "\\$&")
      .replace(/[{}]/g, "$&$&"),
  };
}
