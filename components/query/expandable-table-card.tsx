import type { ReactNode } from "react";
import { formatCount } from "@/lib/core/format";
import { Card, CardLink } from "../ui/card";
import { type Column, Table } from "../ui/table";
import { type Params, buildHref } from "./params";

interface Props<Row> {
  title: string;
  columns: Column<Row>[];
  rows: Row[];
  rowLimit: number;
  /** The row limit while `params.show` is `title`. */
  expandedRowLimit: number;
  params: Params;
}

/** A table of the first `rowLimit` rows, with a link that shows more. Renders nothing if `rows` is empty. */
export function ExpandableTableCard<Row>({
  title,
  columns,
  rows,
  rowLimit,
  expandedRowLimit,
  params,
}: Props<Row>): ReactNode {
  if (rows.length === 0) return null;
  const isExpanded = params.show === title;
  const visibleRows = rows.slice(0, isExpanded ? expandedRowLimit : rowLimit);
  const expandLink = !isExpanded && visibleRows.length < rows.length && (
    <CardLink href={buildHref(params, { show: title })}>
      Show {rows.length > expandedRowLimit ? `the first ${expandedRowLimit} of` : "all"}{" "}
      {formatCount(rows.length)}
    </CardLink>
  );
  return (
    <Card title={title} action={expandLink} flush>
      <Table
        label={`Table: ${title}`}
        columns={columns}
        rows={visibleRows}
        getRowKey={(row) => String(visibleRows.indexOf(row))}
      />
    </Card>
  );
}
