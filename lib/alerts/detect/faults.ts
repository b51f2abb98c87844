import { classifyOnset } from "./onset";
import { type DetectionContext, type Signal, describeFinding, describeRecentRate } from "./signal";

/** A fault that loses its second signal becomes `review`, but has not ended. So those findings continue an alert. */
export function detectFaults(context: DetectionContext): Signal[] {
  const patternsById = new Map(context.patterns.map((pattern) => [pattern.id, pattern]));
  return context.findings
    .filter(({ verdict }) => verdict !== "quiet")
    .map((finding) => {
      const patterns = finding.patternIds.flatMap((id) => patternsById.get(id) ?? []);
      const isConfirmed = finding.verdict === "fix" && !finding.stateUnknown;
      // The patterns of a finding can also have older records about other subjects.
      const isRecent =
        finding.activity?.change === "new" && finding.activity.changedAt > context.alertingStartedAt;
      return {
        ...describeFinding(finding, patterns, "fix", describeRecentRate(patterns, context), context),
        state: isConfirmed ? (isRecent ? "new" : classifyOnset(patterns, context)) : "continuing",
      };
    });
}
