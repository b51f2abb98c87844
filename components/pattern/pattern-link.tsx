import type { ReactNode } from "react";
import type { PatternRow } from "@/lib/explore/views/pattern-row";
import { ActivityBadge } from "../live/activity-badge";
import { paths } from "../query/paths";
import { HighlightedText } from "../ui/highlighted-text";
import { RowLink } from "../ui/row-link";
import { PatternOrigin } from "./pattern-origin";
import { TemplateText } from "./template-text";

/** The main cell of a pattern row. */
export function PatternLink({
  analysisId,
  pattern,
  search,
}: {
  analysisId: string;
  pattern: Omit<PatternRow, "trend">;
  search?: string;
}): ReactNode {
  return (
    <RowLink href={paths.pattern(analysisId, pattern.id)} className="space-y-1">
      <span className="line-clamp-2 font-mono text-xs leading-5 wrap-anywhere group-hover:underline">
        <TemplateText pattern={pattern} search={search} />
      </span>
      {pattern.excerpt && (
        <span className="border-line text-muted line-clamp-2 border-l-2 pl-2 font-mono text-xs wrap-anywhere">
          <HighlightedText text={pattern.excerpt} search={search} />
        </span>
      )}
      {pattern.explanation && (
        <span className="text-muted line-clamp-1 text-xs wrap-anywhere">
          {pattern.explanation.text.replaceAll("`", "")}
        </span>
      )}
      <PatternOrigin pattern={pattern} />
      <ActivityBadge activity={pattern.activity} />
    </RowLink>
  );
}
