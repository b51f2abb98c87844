import type { ReactNode } from "react";
import { sumBy } from "@/lib/core/arrays";
import { formatBytes, formatEmitter } from "@/lib/core/format";
import type { Page } from "@/lib/explore/paging";
import {
  TOTAL_LABELS,
  buildCostColumns,
  describeBasis,
  describeNotProjected,
  formatGib,
  formatMoney,
} from "@/lib/savings/describe";
import type { Cost, PatternCost, Savings } from "@/lib/savings/savings";
import { SubjectLink } from "../export/subject-link";
import type { Params } from "../query/params";
import { paths } from "../query/paths";
import { Card } from "../ui/card";
import { Pager } from "../ui/pager";
import { Stats } from "../ui/stats";
import { type Column, Table, toTableColumns } from "../ui/table";
import { VerdictBadge } from "../verdict/verdict-badge";

export function SavingsTotals({ savings }: { savings: Savings }): ReactNode {
  const totals = Object.entries(savings.totals) as [keyof Savings["totals"], Cost][];
  return (
    <>
      <Stats
        items={[
          ...totals.map(([category, { gibPerDay, costPerMonth }]) => ({
            label: TOTAL_LABELS[category],
            value: `${formatGib(gibPerDay)} GiB a day`,
            note:
              costPerMonth === null ? "Set a price to see the cost" : `${formatMoney(costPerMonth)} a month`,
          })),
          {
            label: "Not projected",
            value: formatBytes(sumBy(savings.notProjected, ({ bytes }) => bytes)),
            note: "Ended, or without a rate",
          },
        ]}
      />
      <p className="text-muted text-[13px]">
        {[describeBasis(savings), ...describeNotProjected(savings)].join(" ")}
      </p>
    </>
  );
}

interface Props {
  analysisId: string;
  savings: Savings;
  page: Page<PatternCost>;
  params: Params;
}

export function CostTable({ analysisId, savings, page, params }: Props): ReactNode {
  const columns: Column<PatternCost>[] = [
    {
      title: "Pattern",
      isMain: true,
      cell: (row) => (
        <SubjectLink
          href={paths.pattern(analysisId, row.id)}
          text={row.template}
          note={formatEmitter(row)}
          isCode
        />
      ),
    },
    {
      title: "Verdict",
      minBreakpoint: "md",
      cell: ({ verdict }) => verdict && <VerdictBadge verdict={verdict} />,
    },
    ...toTableColumns(buildCostColumns(savings), ["Verdict", "Owner", "Emitter", "Pattern"]),
  ];
  return (
    <>
      <Card flush>
        {page.total > 0 ? (
          <Table label="Cost of each pattern" columns={columns} rows={page.rows} getRowKey={({ id }) => id} />
        ) : (
          <p className="text-muted px-5 py-8 text-center">
            No matching log pattern lasts long enough to be projected.
          </p>
        )}
      </Card>
      <Pager pagination={page} params={params} />
    </>
  );
}
