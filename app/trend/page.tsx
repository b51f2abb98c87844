import { ChartColumn } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { CSV_FORMAT, HTML_FORMAT, JSON_FORMAT, MARKDOWN_FORMAT } from "@/components/export/download-formats";
import { DownloadMenu } from "@/components/export/download-menu";
import { FilterBar } from "@/components/filter/filter-bar";
import { KeyboardShortcuts } from "@/components/keyboard-shortcuts";
import type { Params } from "@/components/query/params";
import { paths } from "@/components/query/paths";
import { RunSelect } from "@/components/trend/run-select";
import { TrendView } from "@/components/trend/trend-view";
import { EmptyState, ErrorNotice } from "@/components/ui/notice";
import { PageHeading } from "@/components/ui/page-heading";
import { type StoredAnalysis, listAnalyses } from "@/db/analyses";
import { InputError } from "@/lib/core/errors";
import { Filter, Text } from "@/lib/explore/filter";
import { describeCapture } from "@/lib/export/document/report-text";
import { getBackend } from "@/server/backend";
import { parsePageQuery } from "../analyses/[id]/query-view";
import { AnalysisIds, loadTrend } from "../api/trend/load-trend";

export const metadata: Metadata = { title: "Trend" };

const DEFAULT_RUN_COUNT = 10;
const FORMATS = [
  MARKDOWN_FORMAT,
  HTML_FORMAT,
  JSON_FORMAT,
  { ...CSV_FORMAT, hint: "One row per result, for a spreadsheet" },
];

const Query = Filter.safeExtend({ analysis: AnalysisIds.optional(), show: Text.optional() });

export default async function TrendPage(props: { searchParams: Promise<Params> }): Promise<ReactNode> {
  const { query, params, notice } = parsePageQuery(Query, await props.searchParams);
  const analyses = (await listAnalyses(getBackend().store)).sort(compareByCaptureTime);
  const {
    analysis: analysisIds = analyses.slice(-DEFAULT_RUN_COUNT).map(({ id }) => id),
    show,
    ...filter
  } = query;
  const trend =
    analysisIds.length > 0 &&
    (await loadTrend(analysisIds, { filter }).catch((error: unknown) => {
      if (error instanceof InputError) return error;
      throw error;
    }));
  const lastAnalysis = analyses.find(({ id }) => id === analysisIds.at(-1));
  return (
    <div className="space-y-4 pt-5">
      <PageHeading title="Trend" hint="When each finding and pattern began and ended, from run to run.">
        {trend && !(trend instanceof InputError) && (
          <DownloadMenu
            label="Download"
            path="/api/trend"
            params={{ ...params, analysis: analysisIds, show: undefined }}
            formats={FORMATS}
          />
        )}
      </PageHeading>
      {notice}
      {analyses.length > 0 && (
        <RunSelect
          analyses={analyses.map((analysis) => ({
            id: analysis.id,
            label: `${analysis.name} · ${describeCapture(analysis)}`,
          }))}
          selectedIds={analysisIds}
        />
      )}
      {lastAnalysis && (
        <FilterBar
          analysisId={lastAnalysis.id}
          window={(filter.from ?? filter.to) ? lastAnalysis.window : null}
          facets={["namespace", "workload", "kind", "level", "verdict"]}
          placeholder="Search findings and patterns"
        />
      )}
      {!trend ? (
        <EmptyState icon={ChartColumn} title="No analyses yet" hint="Upload one bundle for each run." />
      ) : trend instanceof InputError ? (
        <ErrorNotice>{trend.message}</ErrorNotice>
      ) : (
        <TrendView trend={trend} analysisIds={analysisIds} params={params} />
      )}
      <KeyboardShortcuts searchPage={paths.trend()} />
    </div>
  );
}

function compareByCaptureTime(a: StoredAnalysis, b: StoredAnalysis): number {
  return (a.window?.end ?? a.createdAt) - (b.window?.end ?? b.createdAt) || a.createdAt - b.createdAt;
}
