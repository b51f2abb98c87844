import Link from "next/link";
import type { ReactNode } from "react";
import { formatCount, formatEmitter, formatNamespace, formatShare } from "@/lib/core/format";
import type { ApiCallerRow, ApiLoadPage, ApiOperationRow } from "@/lib/explore/views/api-load";
import { formatRequestRate } from "@/lib/export/report/api-load-section";
import { type Params, buildHref } from "../query/params";
import { paths } from "../query/paths";
import { Badge } from "../ui/badge";
import { CellNote, type Column, Table } from "../ui/table";
import { VerdictLink } from "../verdict/verdict-badge";

interface Props {
  analysisId: string;
  data: ApiLoadPage;
  seconds: number;
  params: Params;
}

/** The callers or the requests of `data`, whichever it has. */
export function ApiLoadTable({ analysisId, data, seconds, params }: Props): ReactNode {
  const { callers, operations, selectedCount, breakdowns } = data;
  const countColumns: Column<{ requestCount: number }>[] = [
    { title: "Requests", numeric: true, cell: ({ requestCount }) => formatCount(requestCount) },
    {
      title: "Share",
      numeric: true,
      minBreakpoint: "sm",
      cell: ({ requestCount }) => formatShare(requestCount / selectedCount),
    },
    { title: "Rate", numeric: true, cell: ({ requestCount }) => formatRequestRate(requestCount, seconds) },
  ];
  const renderUserLink = (username: string): ReactNode => (
    <CellLink href={buildHref(params, { username, by: "request" })}>{username}</CellLink>
  );
  const callerColumns: Column<ApiCallerRow>[] = [
    {
      title: "User",
      isMain: true,
      cell: ({ username, programs }) => (
        <>
          <span className="font-medium">{renderUserLink(username)}</span>
          <CellNote>{programs.join(", ")}</CellNote>
        </>
      ),
    },
    {
      title: "Workload",
      minBreakpoint: "md",
      className: "min-w-72",
      cell: ({ workloads }) =>
        workloads.map((workloadRef) => (
          <CellLink
            key={formatEmitter(workloadRef)}
            href={paths.patterns(analysisId, {
              namespace: formatNamespace(workloadRef),
              workload: workloadRef.workload,
            })}
          >
            {workloadRef.workload}
          </CellLink>
        )),
    },
    ...countColumns,
    { title: "Finding", cell: ({ finding }) => <VerdictLink analysisId={analysisId} finding={finding} /> },
  ];
  const operationColumns: Column<ApiOperationRow>[] = [
    { title: "Verb", cell: ({ verb }) => verb },
    {
      title: "Resource and user",
      isMain: true,
      cell: ({ resource, username, isRoutine }) => (
        <>
          <span className="font-medium wrap-anywhere">{resource}</span>{" "}
          {isRoutine && <Badge variant="neutral">routine</Badge>}
          <span className="text-muted text-xs">{renderUserLink(username)}</span>
        </>
      ),
    },
    ...(breakdowns.code.length > 0
      ? [{ title: "Status", cell: ({ code }: ApiOperationRow) => code ?? "–" }]
      : []),
    ...countColumns,
  ];
  return callers ? (
    <Table
      label="API callers"
      columns={callerColumns}
      rows={callers.rows}
      getRowKey={({ username }) => username}
    />
  ) : (
    <Table
      label="API requests"
      columns={operationColumns}
      rows={operations!.rows}
      getRowKey={({ username, verb, resource, code }) => `${username} ${verb} ${resource} ${code}`}
    />
  );
}

function CellLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <Link href={href} prefetch={false} className="block w-fit wrap-anywhere hover:underline">
      {children}
    </Link>
  );
}
