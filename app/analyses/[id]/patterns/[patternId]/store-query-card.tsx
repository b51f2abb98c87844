import type { ReactNode } from "react";
import { TimeRange } from "@/components/preferences/time";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { formatPlural } from "@/lib/core/format";
import type { Pattern } from "@/lib/mine/patterns/pattern";
import { buildPatternQuery, isSameContainer } from "@/lib/pattern-query/pattern-query";
import { PRODUCT_TITLES, usesLogql } from "@/lib/sources/log-store/products";
import { loadAnalysis, loadResults } from "../../page-data";

/** Renders nothing unless the analysis was read from a log store. */
export async function StoreQueryCard({
  analysisId,
  pattern,
}: {
  analysisId: string;
  pattern: Pattern;
}): Promise<ReactNode> {
  const { querySource } = await loadAnalysis(analysisId);
  if (!querySource || pattern.kind !== "log") return null;
  const { reader } = await loadResults(analysisId);
  const { patterns } = await reader.readReport("", (other) => isSameContainer(other, pattern));
  const { text, overlapCount } = buildPatternQuery(pattern, patterns, querySource);
  const { product, index, start, end } = querySource;
  return (
    <Card title={`Find these lines in ${PRODUCT_TITLES[product]}`}>
      <p className="text-muted wrap-anywhere">
        {usesLogql(product) ? "LogQL" : `A Lucene query of ${index}`}, for{" "}
        <TimeRange start={start} end={end} />.
        {pattern.lines > pattern.count && " It finds the first line of each record."}
        {overlapCount > 0 && ` It also matches lines of ${formatPlural(overlapCount, "similar pattern")}.`}
      </p>
      <CodeBlock text={text} />
    </Card>
  );
}
