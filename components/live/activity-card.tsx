import type { ReactNode } from "react";
import { formatCount } from "@/lib/core/format";
import type { Page } from "@/lib/explore/paging";
import type { PatternRow } from "@/lib/explore/views/pattern-row";
import { PatternTable } from "../pattern/pattern-table";
import { Card } from "../ui/card";

/** The patterns that are new or rising, or have just stopped. */
export function ActivityCard({
  analysisId,
  page,
}: {
  analysisId: string;
  page: Page<PatternRow>;
}): ReactNode {
  const { rows, total } = page;
  if (total === 0) return null;
  return (
    <Card
      title="Changed in the last hour"
      action={
        total > rows.length && (
          <p className="text-muted text-[13px]">
            The first {rows.length} of {formatCount(total)}, by rate
          </p>
        )
      }
      flush
    >
      <PatternTable
        analysisId={analysisId}
        rows={rows}
        selectColumns={({ pattern, trend, count, verdict }) => [pattern, trend, count, verdict]}
      />
    </Card>
  );
}
