import type { ReactNode } from "react";
import type { Page } from "@/lib/explore/paging";
import { buildOwnerColumns } from "@/lib/savings/describe";
import type { OwnerCost, Savings } from "@/lib/savings/savings";
import { type Params, buildHref, formatQueryString } from "../query/params";
import { NoRows } from "../ranking/no-rows";
import { Card } from "../ui/card";
import { Pager } from "../ui/pager";
import { RowLink } from "../ui/row-link";
import { type Column, Table, toTableColumns } from "../ui/table";

interface Props {
  savings: Savings;
  page: Page<OwnerCost>;
  params: Params;
  /** The request that downloads all owners' savings. */
  download: { path: string; params: Params };
}

export function OwnerCostTable({ savings, page, params, download }: Props): ReactNode {
  const columns: Column<OwnerCost>[] = [
    {
      title: "Owner",
      isMain: true,
      className: "min-w-32",
      cell: ({ owner }) => (
        <RowLink href={buildHref(params, { owner })}>
          <span className="block truncate font-medium group-hover:underline">{owner}</span>
        </RowLink>
      ),
    },
    ...toTableColumns(buildOwnerColumns(savings), ["Owner"]),
    {
      title: "Download",
      isTitleHidden: true,
      cell: ({ owner, totals }) =>
        totals.all.gibPerDay > 0 && (
          <a
            href={download.path + formatQueryString({ ...download.params, owner, format: "csv" })}
            download
            aria-label={`CSV for ${owner}`}
            className="text-accent font-medium hover:underline"
          >
            CSV
          </a>
        ),
    },
  ];
  return (
    <>
      <Card flush>
        {page.total > 0 ? (
          <Table
            label="Cost of each owner"
            columns={columns}
            rows={page.rows}
            getRowKey={({ owner }) => owner}
          />
        ) : (
          <NoRows rowNoun="owner" params={params} emptyHint="Nothing has been collected yet." />
        )}
      </Card>
      <Pager pagination={page} params={params} />
    </>
  );
}
