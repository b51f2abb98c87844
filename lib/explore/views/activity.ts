import { HOUR_MS } from "../../core/format";
import { Filter } from "../filter";
import { PAGING_PARAMS, type Page, paginateRows } from "../paging";
import { getFilteredWindow, selectPatterns } from "../select";
import { isMuted } from "../triage";
import { type PatternRow, toPatternRow } from "./pattern-row";
import { defineView } from "./view";

const MAX_STOPPED_AGE_MS = HOUR_MS;

/** The patterns that changed in the last hour: new and rising ones by descending rate, and then stopped ones. */
export const activityView = defineView(
  Filter.safeExtend(PAGING_PARAMS),
  (analysis, query, triage): Page<PatternRow> => {
    const minStoppedAt = (analysis.window?.end ?? 0) - MAX_STOPPED_AGE_MS;
    const patterns = selectPatterns(analysis, query)
      .filter(
        ({ id, activity }) =>
          activity &&
          (activity.change !== "stopped" || activity.changedAt >= minStoppedAt) &&
          !isMuted(triage, id),
      )
      .sort(
        ({ activity: a }, { activity: b }) =>
          b!.ratePerMinute - a!.ratePerMinute || b!.previousRatePerMinute - a!.previousRatePerMinute,
      );
    const context = { report: analysis, triage, window: getFilteredWindow(analysis, query) };
    return paginateRows(patterns, query, (pattern) => toPatternRow(pattern, context));
  },
);
