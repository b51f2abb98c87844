import { clsx } from "clsx";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { type Saving, isHistory } from "@/lib/explore/actions";
import type { FindingRow } from "@/lib/explore/views/findings";
import { describeSaving } from "@/lib/export/document/action-text";
import { ActivityBadge } from "../live/activity-badge";
import { paths } from "../query/paths";
import { RoutineButton } from "../triage/routine-button";
import { TriageBadge } from "../triage/triage-decision";
import { ROW_STYLE, RowLink } from "../ui/row-link";
import { VerdictBadge } from "../verdict/verdict-badge";
import { FindingSummary, Prose } from "./finding-explanation";

export function FindingList({
  analysisId,
  findings,
  isCompact,
}: {
  analysisId: string;
  findings: (FindingRow & { saving?: Saving })[];
  /** For a list whose heading states the verdict. Only a current fault has a line of advice. */
  isCompact?: boolean;
}): ReactNode {
  return (
    <ol>
      {findings.map((finding) => (
        <li
          key={finding.id}
          className={clsx(ROW_STYLE, "flex flex-col first:border-t-0 md:flex-row md:items-center")}
        >
          <RowLink
            href={paths.finding(analysisId, finding.id)}
            className={clsx(
              "flex min-w-0 flex-1 flex-col gap-x-4 gap-y-1 px-5 sm:flex-row",
              isCompact ? "py-2" : "py-3",
            )}
          >
            <span
              className={clsx(
                "flex shrink-0 flex-wrap content-start gap-1 empty:hidden",
                !isCompact && "sm:w-28",
              )}
            >
              {!isCompact && <VerdictBadge verdict={finding.verdict} />}
              {finding.triage && <TriageBadge state={finding.triage} />}
            </span>
            <span className="min-w-0 flex-1 space-y-0.5">
              <span className="block font-medium wrap-anywhere">{finding.title}</span>
              {(!isCompact || (finding.verdict === "fix" && !isHistory(finding))) && (
                <span className="line-clamp-2 text-[13px] wrap-anywhere sm:line-clamp-1">
                  <Prose text={isCompact ? finding.fix : finding.cause} />
                </span>
              )}
              <FindingSummary finding={finding} />
              <ActivityBadge activity={finding.activity} />
            </span>
            {finding.saving && (
              <span className="text-quiet shrink-0 text-[13px] font-medium tabular-nums sm:self-center">
                Saves {describeSaving(finding.saving)}
              </span>
            )}
            {!finding.routine && (
              <ChevronRight aria-hidden className="text-muted hidden size-4 shrink-0 self-center sm:block" />
            )}
          </RowLink>
          {finding.routine && (
            <div className="flex shrink-0 flex-col items-start gap-1 px-5 pb-3 text-[13px] md:max-w-64 md:items-end md:py-2 md:pl-0">
              <RoutineButton
                analysisId={analysisId}
                patternIds={finding.patternIds}
                state={finding.routine}
              />
            </div>
          )}
        </li>
      ))}
    </ol>
  );
}
