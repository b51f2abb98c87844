"use client";

import { Send } from "lucide-react";
import { type ReactNode, useState, useTransition } from "react";
import type { TestResult } from "@/lib/alerts/receivers/send-test-alert";
import { callApi } from "../api-client";
import { Button } from "../ui/button";
import { ErrorNotice } from "../ui/notice";

export function TestAlertButton(): ReactNode {
  const [{ results, error }, setOutcome] = useState<{ results?: TestResult[]; error?: string }>({});
  const [isPending, startTransition] = useTransition();
  async function sendTestAlert(): Promise<void> {
    setOutcome(
      await callApi<{ results: TestResult[] }>("POST", "/api/alerts/test").catch((cause: Error) => ({
        error: cause.message,
      })),
    );
  }
  return (
    <div className="border-line flex flex-wrap items-center gap-x-4 gap-y-2 border-t px-5 py-3">
      <Button disabled={isPending} onClick={() => startTransition(sendTestAlert)}>
        <Send aria-hidden />
        Send a test alert
      </Button>
      <div role="status" className="flex flex-wrap gap-x-4">
        {!isPending &&
          results?.map((result) => (
            <p key={result.receiver} className={result.error ? "text-fix" : "text-quiet"}>
              {result.receiver}: {result.error ?? "sent"}
            </p>
          ))}
      </div>
      {error && <ErrorNotice>{error}</ErrorNotice>}
    </div>
  );
}
