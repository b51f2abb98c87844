import type { ReactNode } from "react";
import { describeSourceLocation } from "@/lib/export/report/source-sections";
import { type SourceLocation, formatSourceLine } from "@/lib/mine/patterns/source-location";
import { Card } from "../ui/card";
import { CodeBlock } from "../ui/code-block";

export function SourceCard({ sourceLocation }: { sourceLocation: SourceLocation }): ReactNode {
  return (
    <Card title="Source location">
      <p className="wrap-anywhere">
        <code>{formatSourceLine(sourceLocation)}</code>
        <span className="text-muted"> · {describeSourceLocation(sourceLocation)}</span>
      </p>
      <CodeBlock text={sourceLocation.statement} />
    </Card>
  );
}
