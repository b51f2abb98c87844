"use client";

import type { ReactNode } from "react";
import { getParamValues } from "../query/params";
import { useQuery } from "../query/use-query";
import { INPUT_STYLE } from "../ui/field";

interface Props {
  /** Label of the option that does not group. */
  emptyLabel: string;
  /** Values of the `by` parameter. */
  groupings: string[];
}

export function GroupingSelect({ emptyLabel, groupings }: Props): ReactNode {
  const { params, updateParams } = useQuery();
  const [selected = ""] = getParamValues(params, "by");
  return (
    <label className="flex items-center gap-2 font-medium whitespace-nowrap">
      Group by
      <span className="w-44 font-normal">
        <select
          value={selected}
          onChange={({ target }) => updateParams({ by: target.value, owner: undefined, show: undefined })}
          className={INPUT_STYLE}
        >
          {[...new Set(["", ...groupings, selected])].map((grouping) => (
            <option key={grouping} value={grouping}>
              {grouping.replace(":", ": ") || emptyLabel}
            </option>
          ))}
        </select>
      </span>
    </label>
  );
}
