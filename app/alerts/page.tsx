import { BellOff, BellRing } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AlertTable, ReceiverTable } from "@/components/alerts/alert-tables";
import { TestAlertButton } from "@/components/alerts/test-alert-button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/notice";
import { PageHeading } from "@/components/ui/page-heading";
import { listRecentAlerts } from "@/db/alerts";
import { getBackend } from "@/server/backend";

export const metadata: Metadata = { title: "Alerts" };

export default async function AlertsPage(): Promise<ReactNode> {
  const backend = getBackend();
  const [receivers, alerts] = [await backend.alerts.listReceivers(), await listRecentAlerts(backend.store)];
  return (
    <div className="mx-auto max-w-5xl space-y-5 pt-10">
      <PageHeading
        title="Alerts"
        hint="New faults, floods, budget overruns and lost coverage in live collections"
      />
      <Card title="Receivers" flush>
        {receivers.length > 0 ? (
          <>
            <ReceiverTable receivers={receivers} />
            <TestAlertButton />
          </>
        ) : (
          <EmptyState
            icon={BellOff}
            title="No receiver is configured"
            hint="Start the server with KUBEHUSH_ALERTMANAGER_URL, KUBEHUSH_SLACK_URL, KUBEHUSH_WEBHOOK_URL or --alert-config. Receivers cannot be set in the dashboard."
          />
        )}
      </Card>
      {receivers.length + alerts.length > 0 && (
        <Card title="Recent alerts" flush>
          {alerts.length > 0 ? (
            <AlertTable alerts={alerts} />
          ) : (
            <EmptyState icon={BellRing} title="No alerts in the last 7 days" />
          )}
        </Card>
      )}
    </div>
  );
}
