import { Inbox } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { StoredAnalysis } from "@/db/analyses";
import type { Collection } from "@/db/collections";
import { getCollectorPhase } from "@/lib/collect/live/health";
import { formatPlural } from "@/lib/core/format";
import { describeTotals } from "@/lib/export/document/report-text";
import { CollectionLine } from "../live/collection-line";
import { StateBadge } from "../live/state-badge";
import { paths } from "../query/paths";
import { Badge } from "../ui/badge";
import { Card, CardLink } from "../ui/card";
import { EmptyState } from "../ui/notice";
import { AnalysisActions } from "./analysis-actions";
import { CaptureLine } from "./coverage";

export function AnalysisList({
  analyses,
  collections,
}: {
  analyses: StoredAnalysis[];
  collections: Collection[];
}): ReactNode {
  const collectionsById = new Map(collections.map((collection) => [collection.id, collection]));
  return (
    <Card
      title="Analyses"
      action={analyses.length > 1 && <CardLink href={paths.trend()}>Trend</CardLink>}
      flush
    >
      {analyses.length === 0 ? (
        <EmptyState
          icon={Inbox}
          title="No analyses yet"
          hint="What you upload is listed here, and stays until you delete it."
        />
      ) : (
        <ul className="divide-line divide-y">
          {analyses.map((analysis) => {
            const collection = collectionsById.get(analysis.id);
            return (
              <li key={analysis.id} className="hover:bg-well/60 flex items-center gap-1 pr-3">
                <Link
                  href={paths.overview(analysis.id)}
                  prefetch={false}
                  className="min-w-0 flex-1 px-5 py-3 -outline-offset-2"
                >
                  <span className="flex flex-wrap items-center gap-x-2">
                    <span className="truncate font-medium">{analysis.name}</span>
                    {collection && <StateBadge phase={getCollectorPhase(collection)} />}
                    {analysis.verdicts.activeFaults > 0 && (
                      <Badge variant="fix">{formatPlural(analysis.verdicts.activeFaults, "fault")}</Badge>
                    )}
                    {!analysis.complete && <Badge variant="review">Incomplete</Badge>}
                  </span>
                  <span className="text-muted mt-0.5 block text-xs wrap-anywhere">
                    <CaptureLine analysis={analysis} />
                  </span>
                  {collection && (
                    <span className="text-muted block text-xs wrap-anywhere">
                      <CollectionLine collection={collection} />
                    </span>
                  )}
                  <span className="text-muted block text-xs">{describeTotals(analysis)}</span>
                </Link>
                <AnalysisActions id={analysis.id} name={analysis.name} />
              </li>
            );
          })}
        </ul>
      )}
    </Card>
  );
}
