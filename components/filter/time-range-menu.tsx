"use client";

import { Clock } from "lucide-react";
import { type ReactNode, type SubmitEvent, useState } from "react";
import type { TimeSpan } from "@/lib/analysis/timeline";
import { HOUR_MS } from "@/lib/core/format";
import { RECENT_RANGES, RecentRange } from "@/lib/explore/recent-range";
import { usePreferences } from "../preferences/preferences-provider";
import { TimeRange } from "../preferences/time";
import { formatWallClock, parseWallClock } from "../preferences/zone";
import { type Params, formatTimeParam, getParamValues } from "../query/params";
import { useQuery } from "../query/use-query";
import { Button, getChipStyle } from "../ui/button";
import { TextField } from "../ui/field";
import { Popup } from "../ui/popup";

/** Sets `last`, or `from` and `to` like the timeline brush, but by keyboard and with exact times. */
export function TimeRangeMenu({ window }: { window: TimeSpan }): ReactNode {
  const { params, updateParams } = useQuery();
  const { zone } = usePreferences();
  const [isOpen, setOpen] = useState(false);
  const [error, setError] = useState<string>();
  const parseTimeParam = (name: string): number => Date.parse(getParamValues(params, name)[0] ?? "");
  const recentRange = RECENT_RANGES[RecentRange.safeParse(params.last).data ?? "all"];
  const selectedRange = {
    start: parseTimeParam("from") || Math.max(window.start, window.end - recentRange.durationMs),
    end: parseTimeParam("to") || window.end + 1000,
  };
  const isSet = Boolean(parseTimeParam("from") || parseTimeParam("to"));

  function selectRange(rangeParams: Params): void {
    updateParams({ from: undefined, to: undefined, last: undefined, ...rangeParams });
    setError(undefined);
    setOpen(false);
  }
  function handleSubmit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const formData = new FormData(event.currentTarget);
    const [from, to] = ["from", "to"].map((name) => parseWallClock(formData.get(name) as string, zone));
    if (from! < to!) selectRange({ from: formatTimeParam(from!), to: formatTimeParam(to!) });
    else setError("The end must be after the start.");
  }
  const renderField = (label: string, name: string, time: number): ReactNode => (
    <TextField
      label={label}
      name={name}
      type="datetime-local"
      step={1}
      required
      defaultValue={formatWallClock(time, zone)}
    />
  );
  return (
    <Popup
      label="Time range"
      className="w-72 space-y-3 p-3"
      open={isOpen}
      onOpenChange={setOpen}
      trigger={
        <button className={getChipStyle(isSet || recentRange !== RECENT_RANGES.all)}>
          <Clock aria-hidden />
          <span className="truncate">{isSet ? <TimeRange {...selectedRange} /> : recentRange.label}</span>
        </button>
      }
    >
      <div className="flex flex-wrap gap-1.5">
        {Object.entries(RECENT_RANGES)
          .filter(
            ([last, { durationMs }]) =>
              last === "all" || durationMs <= Math.max(HOUR_MS, window.end - window.start),
          )
          .map(([last, { label }]) => (
            <button key={last} className={getChipStyle(false)} onClick={() => selectRange({ last })}>
              {label}
            </button>
          ))}
      </div>
      <form onSubmit={handleSubmit} className="space-y-3">
        {renderField(`From (${zone})`, "from", selectedRange.start)}
        {renderField("To", "to", selectedRange.end)}
        {error && (
          <p role="alert" className="text-fix">
            {error}
          </p>
        )}
        <Button type="submit" variant="primary">
          Apply
        </Button>
      </form>
    </Popup>
  );
}
