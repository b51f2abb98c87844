import type { ReactNode } from "react";
import type { Alert, EndReason } from "@/lib/alerts/alert";
import { formatCount } from "@/lib/core/format";
import type { ReceiverStatus } from "@/server/backend";
import { Time } from "../preferences/time";
import { Badge } from "../ui/badge";
import { RowLink } from "../ui/row-link";
import { CellNote, type Column, Table } from "../ui/table";

const END_LABELS: Record<EndReason, string> = {
  resolved: "Resolved",
  muted: "Muted",
  disabled: "Condition disabled",
  "collection-ended": "Collection ended",
};

const RECEIVER_COLUMNS: Column<ReceiverStatus>[] = [
  { title: "Name", className: "font-medium whitespace-nowrap", cell: ({ name }) => name },
  { title: "Type", minBreakpoint: "sm", cell: ({ type }) => type },
  {
    title: "Last request",
    isMain: true,
    cell: ({ lastAttempt }) =>
      lastAttempt ? (
        <>
          <span className={lastAttempt.error && "text-fix"}>{lastAttempt.error ?? "Accepted"}</span>
          <CellNote>
            <Time time={lastAttempt.time} />
          </CellNote>
        </>
      ) : (
        <span className="text-muted">No alert sent yet</span>
      ),
  },
  { title: "Pending", numeric: true, cell: ({ pendingCount }) => formatCount(pendingCount) },
];

const ALERT_COLUMNS: Column<Alert>[] = [
  { title: "State", cell: (alert) => <StateBadge alert={alert} /> },
  {
    title: "Alert",
    isMain: true,
    cell: ({ labels, details }) => (
      <RowLink href={details.path}>
        <span className="block truncate font-medium group-hover:underline">{details.title}</span>
        <CellNote>
          {labels.collectionName} · {details.rate}
        </CellNote>
      </RowLink>
    ),
  },
  {
    title: "Conditions",
    minBreakpoint: "md",
    className: "whitespace-nowrap",
    cell: ({ details }) => details.conditions.join(", "),
  },
  {
    title: "Started",
    numeric: true,
    minBreakpoint: "sm",
    cell: ({ startedAt }) => <Time time={startedAt} isStacked />,
  },
  {
    title: "Ended",
    numeric: true,
    minBreakpoint: "md",
    cell: ({ end }) => end && <Time time={end.time} isStacked />,
  },
];

export function ReceiverTable({ receivers }: { receivers: ReceiverStatus[] }): ReactNode {
  return (
    <Table label="Receivers" columns={RECEIVER_COLUMNS} rows={receivers} getRowKey={({ name }) => name} />
  );
}

export function AlertTable({ alerts }: { alerts: Alert[] }): ReactNode {
  return <Table label="Alerts" columns={ALERT_COLUMNS} rows={alerts} getRowKey={({ id }) => id} />;
}

function StateBadge({ alert: { isSuppressed, end } }: { alert: Alert }): ReactNode {
  if (isSuppressed) return <Badge>Preexisting, not sent</Badge>;
  if (!end) return <Badge variant="fix">Firing</Badge>;
  return <Badge variant={end.reason === "resolved" ? "quiet" : "neutral"}>{END_LABELS[end.reason]}</Badge>;
}
