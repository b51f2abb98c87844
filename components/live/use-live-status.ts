import { useRouter } from "next/navigation";
import { useEffect, useEffectEvent, useState, useTransition } from "react";
import type { CollectionStatus } from "@/server/backend";
import { callApi } from "../api-client";

const POLL_INTERVAL_MS = 400;
const POLL_TIMEOUT_MS = 15_000;
/** The results of a collector that does not report become incomplete without a publish. */
const STALLED_REFRESH_INTERVAL_MS = 10_000;

interface LiveStatus {
  status: CollectionStatus;
  /** True if newer results exist, but the refresh is deferred while the user interacts with the page. */
  isRefreshDeferred: boolean;
  error?: string;
}

/** True if a table or list is hovered or has keyboard focus, text is selected, or a refresh could remove an open form. */
function isUserInteracting(): boolean {
  const isRowActive = document.querySelector("main :is(tbody, ol):is(:hover, :has(:focus-visible))") !== null;
  const isFormOpen = document.querySelector("[role=dialog] form") !== null;
  return isRowActive || isFormOpen || getSelection()?.isCollapsed === false;
}

function isPageStale(rendered: CollectionStatus, current: CollectionStatus): boolean {
  const isOverdue = current.checkedAt - rendered.checkedAt > STALLED_REFRESH_INTERVAL_MS;
  return (
    current.health.publishedAt > rendered.health.publishedAt ||
    current.phase !== rendered.phase ||
    (current.state === "running" && current.phase !== "running" && isOverdue)
  );
}

/** Polls the collection status, and refreshes the page when newer results exist and the user is not interacting. */
export function useLiveStatus(analysisId: string, renderedStatus: CollectionStatus): LiveStatus {
  const router = useRouter();
  const [liveStatus, setLiveStatus] = useState<LiveStatus>({
    status: renderedStatus,
    isRefreshDeferred: false,
  });
  const [isRefreshing, startRefresh] = useTransition();

  const handleStatus = useEffectEvent((status: CollectionStatus) => {
    const isStale = isPageStale(renderedStatus, status);
    const isRefreshDeferred = isStale && isUserInteracting();
    setLiveStatus({ status, isRefreshDeferred });
    if (isStale && !isRefreshDeferred && !isRefreshing) startRefresh(() => router.refresh());
  });

  useEffect(() => {
    const setError = (error: string): void =>
      setLiveStatus(({ status }) => ({ status, isRefreshDeferred: false, error }));
    let isRequestPending = false;
    const timer = setInterval(() => {
      if (isRequestPending || document.hidden) return;
      isRequestPending = true;
      const timeout = setTimeout(
        () => setError(`The kubehush server has not responded for ${POLL_TIMEOUT_MS} ms.`),
        POLL_TIMEOUT_MS,
      );
      void callApi<CollectionStatus>("GET", `/api/collections/${analysisId}?watching`)
        .then(
          (status) => handleStatus(status),
          (error: Error) => setError(error.message),
        )
        .finally(() => {
          clearTimeout(timeout);
          isRequestPending = false;
        });
    }, POLL_INTERVAL_MS);
    return () => clearInterval(timer);
  }, [analysisId]);

  return liveStatus;
}
