"use client";

import { type ReactNode, type SubmitEvent, useState } from "react";
import type { TimeSpan } from "@/lib/analysis/timeline";
import { usePreferences } from "../preferences/preferences-provider";
import { formatWallClock, parseWallClock } from "../preferences/zone";
import { formatTimeParam } from "../query/params";
import { useQuery } from "../query/use-query";
import { Button } from "../ui/button";
import { TextField } from "../ui/field";

/** Selects the two time ranges to compare within one analysis. */
export function TimeRangeForm(defaultRanges: Record<"before" | "after", TimeSpan>): ReactNode {
  // The defaults move with a live analysis, and would replace what the user types.
  const [rangesAtFocus, setRangesAtFocus] = useState<typeof defaultRanges>();
  const { before, after } = rangesAtFocus ?? defaultRanges;
  const { updateParams, isPending } = useQuery();
  const { zone } = usePreferences();
  function handleSubmit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const formData = new FormData(event.currentTarget);
    const formatRange = (side: string): string =>
      formData
        .getAll(side)
        .map((time) => formatTimeParam(parseWallClock(time as string, zone)))
        .join("..");
    updateParams({ at: undefined, before: formatRange("before"), after: formatRange("after") });
  }
  const renderField = (label: string, side: string, time: number): ReactNode => (
    <TextField
      key={`${label} ${time} ${zone}`}
      label={label}
      name={side}
      type="datetime-local"
      step={1}
      required
      defaultValue={formatWallClock(time, zone)}
    />
  );
  return (
    <form
      onSubmit={handleSubmit}
      onFocus={() => setRangesAtFocus({ before, after })}
      className="grid items-end gap-3 sm:grid-cols-2 xl:grid-cols-[repeat(4,minmax(0,1fr))_auto]"
    >
      {renderField(`Before, from (${zone})`, "before", before.start)}
      {renderField("Before, to", "before", before.end)}
      {renderField("After, from", "after", after.start)}
      {renderField("After, to", "after", after.end)}
      <Button type="submit" variant="primary" disabled={isPending}>
        Compare
      </Button>
    </form>
  );
}
