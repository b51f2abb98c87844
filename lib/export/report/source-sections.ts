import {
  formatBytes,
  formatCount,
  formatEmitter,
  formatPlural,
  formatShare,
  markEstimate,
} from "../../core/format";
import type { CallSite } from "../../explore/call-sites";
import { type SourceLocation, formatSourceLine } from "../../mine/patterns/source-location";
import { type Block, type Column, buildTableSection } from "../document/document";
import type { ExportedReport } from "./exported-report";

const CALL_SITE_COLUMNS: Column<CallSite>[] = [
  {
    title: "Bytes",
    style: "number",
    cell: ({ bytes, estimated }) => markEstimate(formatBytes(bytes), estimated),
  },
  { title: "Share", style: "number", cell: ({ share }) => formatShare(share) },
  {
    title: "Count",
    style: "number",
    cell: ({ count, estimated }) => markEstimate(formatCount(count), estimated),
  },
  { title: "Call site", style: "code", cell: ({ source }) => source },
  { title: "Level", cell: ({ level }) => level },
  { title: "Emitter", cell: formatEmitter },
  { title: "Largest pattern", style: "code", cell: ({ template }) => template },
];

export function buildCallSiteSection({ callSites }: ExportedReport): Block[] {
  return buildTableSection("Largest call sites", CALL_SITE_COLUMNS, callSites);
}

/** Names the owner and the verbosity gate of a statement. */
export function describeSourceLocation({ dependency, gate }: SourceLocation): string {
  const owner = dependency
    ? `dependency ${dependency.module} ${dependency.version ?? "(version unknown)"}`
    : "project code";
  return `${owner} · ${gate ? `gated by ${gate}` : "no verbosity gate found"}`;
}

/** Returns the manifests and statements that `--source` located; no blocks if no checkout was searched. */
export function buildSourceSection({
  sourceSearch,
  locatedStatements,
  findings,
  totals,
}: ExportedReport): Block[] {
  if (!sourceSearch) return [];
  const { rows, patternCount } = locatedStatements;
  const manifestFixes = findings.flatMap(({ manifestLocations = [] }) =>
    manifestLocations.map(({ fix }) => fix),
  );
  const summary = `Located ${formatCount(patternCount)} of ${formatPlural(totals.patterns, "pattern")}, after reading ${formatPlural(sourceSearch.readFileCount, "file")}.`;
  return [
    { heading: "Source locations" },
    { prose: sourceSearch.problem ? `${summary} ${describeSearchProblem(sourceSearch.problem)}` : summary },
    ...(manifestFixes.length > 0 ? [{ list: manifestFixes }] : []),
    ...rows.flatMap(({ sourceLocation, count, bytes }): Block[] => [
      {
        prose: `\`${formatSourceLine(sourceLocation)}\` · ${formatBytes(bytes)} in ${formatPlural(count, "record")} · ${describeSourceLocation(sourceLocation)}`,
      },
      { code: sourceLocation.statement, language: "text" },
    ]),
  ];
}

export function describeSearchProblem(problem: string): string {
  return `Only exact matches are located, because ${problem}.`;
}
