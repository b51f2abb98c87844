import { listUnique } from "../core/arrays";
import { formatBytes, formatEmitter, markEstimate } from "../core/format";
import type { Column } from "../export/document/document";
import type { CallSiteChange } from "./call-site-changes";

export const CALL_SITES_HEADING = "Largest call sites";

export const CALL_SITE_CHANGE_COLUMNS: Column<CallSiteChange>[] = [
  {
    title: "Bytes",
    style: "number",
    cell: ({ before, after }) =>
      [before, after].map(({ bytes, estimated }) => markEstimate(formatBytes(bytes), estimated)).join(" → "),
  },
  {
    title: "Per minute",
    style: "number",
    cell: ({ before, after }) =>
      [before, after]
        .map(({ bytesPerMinute }) =>
          bytesPerMinute === null ? "unknown" : formatBytes(Math.round(bytesPerMinute)),
        )
        .join(" → "),
  },
  { title: "Call site", style: "code", cell: describeSources },
  { title: "Emitter", cell: formatEmitter },
  { title: "Largest pattern", style: "code", cell: ({ template }) => template },
];

/** Returns `sync.go:40 → 52` for a statement that moved within its file. */
function describeSources({ before, after }: CallSiteChange): string {
  const [first = "", second] = listUnique([before, after].flatMap(({ source }) => source ?? []));
  const filePrefix = first.replace(/\d+$/, "");
  return second
    ? `${first} → ${second.startsWith(filePrefix) ? second.slice(filePrefix.length) : second}`
    : first;
}
