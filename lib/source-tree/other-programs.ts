import { groupBy, listUnique } from "../core/arrays";
import { hasCallSite } from "../explore/call-sites";
import { getEmitterKey } from "../mine/patterns/log-patterns";
import type { Pattern } from "../mine/patterns/pattern";
import { formatSourceLine } from "../mine/patterns/source-location";
import { isDependencyPath } from "./dependencies";
import type { Candidate } from "./select-candidate";

/** With fewer distinct messages, the share that matches says nothing about the program. */
const MIN_MESSAGE_COUNT = 10;
const MIN_MATCHED_SHARE = 0.5;
/** A checkout without vendored code matches only the project's own statements. */
const MIN_PROJECT_STATEMENT_COUNT = 3;

/**
 * A gather holds the logs of many programs, and some share a message with the checkout by coincidence or through
 * another version of a library. Returns the patterns of those programs, except where the call site's line matches too.
 */
export function listCoincidentalMatches(patterns: Pattern[], matches: Map<Pattern, Candidate>): Pattern[] {
  const programs = groupBy(patterns, (pattern) => pattern.reporter ?? getEmitterKey(pattern));
  return programs.flatMap((programPatterns) => {
    const matchedPatterns = programPatterns.filter((pattern) => matches.has(pattern));
    const projectStatements = matchedPatterns
      .map((pattern) => matches.get(pattern)!)
      .filter(({ path }) => !isDependencyPath(path));
    const messageCount = countMessages(programPatterns);
    const mayRunCheckout =
      messageCount < MIN_MESSAGE_COUNT ||
      countMessages(matchedPatterns) >= MIN_MATCHED_SHARE * messageCount ||
      listUnique(projectStatements.map(formatSourceLine)).length >= MIN_PROJECT_STATEMENT_COUNT;
    return mayRunCheckout ? [] : matchedPatterns.filter((pattern) => matches.get(pattern)!.lineDistance > 0);
  });
}

function countMessages(patterns: Pattern[]): number {
  return new Set(patterns.map(({ source, template }) => (hasCallSite({ source }) ? source : template))).size;
}
