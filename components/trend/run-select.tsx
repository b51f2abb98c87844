"use client";

import type { ReactNode } from "react";
import type { AnalysisOption } from "../compare/analysis-select";
import { getParamValues } from "../query/params";
import { useQuery } from "../query/use-query";
import { CheckableInput } from "../ui/field";

interface Props {
  /** Oldest first, which becomes the order of the runs. */
  analyses: AnalysisOption[];
  selectedIds: string[];
}

export function RunSelect({ analyses, selectedIds }: Props): ReactNode {
  const { params, updateParams } = useQuery();
  // The parameter is updated before the page, so it is ahead of `selectedIds` during a navigation.
  const currentIds = params.analysis ? getParamValues(params, "analysis") : selectedIds;
  const checkedIds = analyses.map(({ id }) => id).filter((id) => currentIds.includes(id));
  const toggleRun = (toggledId: string): void =>
    updateParams({
      analysis: analyses.map(({ id }) => id).filter((id) => checkedIds.includes(id) !== (id === toggledId)),
    });
  return (
    <details className="border-line bg-card rounded-xl border">
      <summary className="cursor-pointer px-5 py-3 font-medium">
        Select runs: {checkedIds.length} of {analyses.length} analyses
      </summary>
      <div className="max-h-72 space-y-1.5 overflow-y-auto px-5 pt-1 pb-4 wrap-anywhere">
        {analyses.map(({ id, label }) => (
          <CheckableInput
            key={id}
            type="checkbox"
            label={label}
            checked={checkedIds.includes(id)}
            disabled={checkedIds.length === 1 && checkedIds[0] === id}
            onChange={() => toggleRun(id)}
          />
        ))}
      </div>
    </details>
  );
}
