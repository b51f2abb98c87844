import type { LineIndex } from "./line-index";

const VERBOSITY_CALL = /\bV\((?:[^()]|\([^()]*\))+\)/;
const LEVEL_IN_CALLEE = /(?:\.|\.at)(debug|trace|finest|finer|fine|verbose)[a-z]{0,7}(?:$|\()/i;
const LEVEL_IN_CONDITION = /(?:\bis|Enabled(?:For)?\([\w.]*?)(debug|trace)/i;
const POSITIVE_CONDITION = /^\s*(?:\} else |el)?if\b(?!.*(?:!(?!=)|\bnot\b|\|\||\bor\b))/;
const MAX_BLOCK_LINES = 200;

/** Returns the verbosity or level that `callee`, or a block around `lineNumber`, requires: `V(4)` or `debug`. */
export function findVerbosityGate(callee: string, lines: LineIndex, lineNumber: number): string | null {
  const ownGate = VERBOSITY_CALL.exec(callee)?.[0] ?? LEVEL_IN_CALLEE.exec(callee)?.[1]!.toLowerCase();
  if (ownGate) return ownGate;
  // Indentation identifies the enclosing blocks in every supported language.
  let indent = lines.getLine(lineNumber).search(/\S/);
  for (let current = lineNumber - 1; current > Math.max(0, lineNumber - MAX_BLOCK_LINES); current--) {
    const line = lines.getLine(current);
    const lineIndent = line.search(/\S/);
    if (lineIndent < 0 || lineIndent >= indent) continue;
    indent = lineIndent;
    if (!POSITIVE_CONDITION.test(line)) continue;
    const gate = VERBOSITY_CALL.exec(line)?.[0] ?? LEVEL_IN_CONDITION.exec(line)?.[1]!.toLowerCase();
    if (gate) return gate;
  }
  return null;
}
