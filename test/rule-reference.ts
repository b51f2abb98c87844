import { compareText } from "../lib/core/arrays";
import type { Rule } from "../lib/diagnose/model/rule";

/** Renders docs/rules.md. */
export function renderRuleReference(rules: Rule[]): string {
  const sorted = rules.toSorted((a, b) => compareText(a.id, b.id));
  const sections = sorted.map(({ id, documentation, severity, transient }) =>
    [
      `## ${id}\n\n${documentation.summary}\n`,
      `- **Evidence:** ${documentation.evidence}`,
      `- **Look-alikes:** ${documentation.lookAlikes}`,
      `- **Verdict:** ${documentation.verdict}.${transient ? " Never more than `review` when it is confined to an install or to rollouts." : ""}`,
      `- **Usual severity:** ${severity} of 5\n`,
    ].join("\n"),
  );
  return [
    "<!-- Generated from lib/diagnose/rules by `npm run docs`. -->\n\n# Rules\n",
    "A verdict of `fix` also needs [a second signal](findings.md#evidence-for-fix). [Findings](findings.md) explains that,\nthe order, and how to add your own known issues.\n",
    ...sections,
  ].join("\n");
}
