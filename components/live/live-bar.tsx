"use client";

import { Pause, Play, Square } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { CollectionState } from "@/db/collections";
import { formatCount, formatPlural, formatSeconds } from "@/lib/core/format";
import type { CollectionStatus } from "@/server/backend";
import { callApi } from "../api-client";
import { Button } from "../ui/button";
import { TextField } from "../ui/field";
import { FormDialog } from "../ui/form-dialog";
import { ErrorNotice } from "../ui/notice";
import { Popup } from "../ui/popup";
import { describeScope } from "./describe-scope";
import { StateBadge } from "./state-badge";
import { useLiveStatus } from "./use-live-status";

export function LiveBar({
  analysisId,
  initialStatus,
}: {
  analysisId: string;
  initialStatus: CollectionStatus;
}): ReactNode {
  const { status, isRefreshDeferred, error } = useLiveStatus(analysisId, initialStatus);
  const [failedRequest, setFailedRequest] = useState<{ state: CollectionState; message: string }>();
  const { state, health, needsToken, scope } = status;
  const phase = error === undefined ? status.phase : "unknown";
  const requestError = failedRequest?.state === state ? failedRequest.message : undefined;
  const requestState = (nextState: CollectionState, token?: FormDataEntryValue | null): Promise<void> =>
    callApi("PATCH", `/api/collections/${analysisId}`, { state: nextState, token });
  function changeState(nextState: CollectionState): void {
    setFailedRequest(undefined);
    requestState(nextState).catch(({ message }: Error) => setFailedRequest({ state, message }));
  }
  const metrics =
    phase === "running"
      ? [
          status.hasAgents
            ? formatPlural(health.agents, "agent")
            : `${formatCount(health.following)} followed · ${formatCount(health.polling)} polled`,
          `${formatCount(health.linesPerSecond)} lines/s`,
          `lag ${formatSeconds(health.lagSeconds)}`,
        ]
      : phase === "stalled"
        ? [`last report ${formatSeconds((status.checkedAt - health.tickedAt) / 1000)} ago`]
        : [];
  const errorMessage = error ?? requestError ?? health.failure;
  return (
    <section aria-label="Collection" className="space-y-3">
      <div className="border-line bg-card flex flex-wrap items-center gap-x-4 gap-y-2 rounded-xl border py-2 pr-2 pl-4">
        <StateBadge phase={phase} />
        {/* Truncated to one line, so that status updates cause no layout shift. */}
        <p className="text-muted min-w-40 flex-1 truncate tabular-nums">
          {isRefreshDeferred && <span className="text-ink font-medium">Refresh deferred · </span>}
          {[...metrics, formatPlural(health.gaps, "gap"), describeScope(scope)].join(" · ")}
        </p>
        {phase === "running" && health.errors.length > 0 && <ErrorList errors={health.errors} />}
        {state === "running" && (
          <Button onClick={() => changeState("paused")}>
            <Pause /> Pause
          </Button>
        )}
        {state === "paused" &&
          (status.usesToken ? (
            <FormDialog
              trigger={
                <Button>
                  <Play /> Resume
                </Button>
              }
              title="Resume collecting"
              description={
                needsToken
                  ? "Enter the token again: tokens are stored only in memory."
                  : "Enter a new token, or leave the field empty to keep the current one."
              }
              submit={{ label: "Resume", variant: "primary" }}
              onSubmit={(formData) => requestState("running", formData.get("token") || undefined)}
            >
              <TextField label="Token" name="token" type="password" required={needsToken} />
            </FormDialog>
          ) : (
            <Button onClick={() => changeState("running")}>
              <Play /> Resume
            </Button>
          ))}
        {state !== "stopped" && status.canStop && (
          <FormDialog
            trigger={
              <Button>
                <Square /> Stop
              </Button>
            }
            title="Stop collecting?"
            description="The results are kept, but a stopped collection cannot be resumed. To resume later, pause it instead."
            submit={{ label: "Stop", variant: "danger" }}
            onSubmit={() => requestState("stopped")}
          />
        )}
      </div>
      {errorMessage && <ErrorNotice>{errorMessage}</ErrorNotice>}
    </section>
  );
}

function ErrorList({ errors }: { errors: string[] }): ReactNode {
  return (
    <Popup
      label="Errors"
      align="end"
      className="w-xl p-4"
      trigger={
        <button className="text-fix font-medium underline">{formatPlural(errors.length, "error")}</button>
      }
    >
      <ul className="list-disc space-y-1 pl-4 wrap-anywhere">
        {errors.map((error) => (
          <li key={error}>{error}</li>
        ))}
      </ul>
      <p className="text-muted mt-2 text-xs">kubehush retries, and resumes reading when the error clears.</p>
    </Popup>
  );
}
