"use client";

import Link from "next/link";
import { usePathname, useRouter } from "next/navigation";
import { type ReactNode, createContext, use, useEffect, useState, useTransition } from "react";
import { type FieldMapping, formatFieldMapping } from "@/lib/parse/exports/field-mapping";
import { paths } from "../query/paths";
import type { ImportSelection } from "./selection";
import { UnknownLayoutRejection, sendImport } from "./send-import";

/** No remaining time is estimated before this, since the first bytes only fill buffers and overstate the rate. */
const WARM_UP_MS = 1500;

export interface RunningImport {
  name: string;
  sentBytes: number;
  totalBytes: number;
  remainingSeconds?: number;
  cancel: () => void;
}

interface ImportState {
  runningImport?: RunningImport;
  error?: string;
  /** Set with `error` if the import can be repeated with a field mapping. */
  unknownLayout?: { selection: ImportSelection; fieldNames: string[] };
  /** Imports the demo if `selection` is undefined. */
  startImport: (selection?: ImportSelection, fieldMapping?: FieldMapping) => void;
  reportError: (error: string) => void;
}

const ImportContext = createContext<ImportState | undefined>(undefined);

export function useImportState(): ImportState {
  return use(ImportContext)!;
}

function createUploadUrl({ name }: ImportSelection, fieldMapping: FieldMapping): string {
  const query = new URLSearchParams({ name: name.slice(0, 200) });
  const mapField = formatFieldMapping(fieldMapping);
  if (mapField) query.set("mapField", mapField);
  return `/api/analyses?${query}`;
}

/** Mounted in the root layout, so that an upload continues across page navigations. */
export function ImportProvider({ children }: { children: ReactNode }): ReactNode {
  const router = useRouter();
  const [runningImport, setRunningImport] = useState<RunningImport>();
  const [failure, setFailure] = useState<Pick<ImportState, "error" | "unknownLayout">>();
  const [, startTransition] = useTransition();
  const isRunning = runningImport !== undefined;

  useEffect(() => {
    if (!isRunning) return;
    const confirmUnload = (event: BeforeUnloadEvent): void => event.preventDefault();
    addEventListener("beforeunload", confirmUnload);
    return () => removeEventListener("beforeunload", confirmUnload);
  }, [isRunning]);

  async function runImport(selection?: ImportSelection, fieldMapping: FieldMapping = {}): Promise<void> {
    const controller = new AbortController();
    const startedAt = performance.now();
    const job = {
      name: selection?.name ?? "Demo cluster",
      totalBytes: selection?.size ?? 0,
      cancel: () => controller.abort(),
    };
    setFailure(undefined);
    setRunningImport({ ...job, sentBytes: 0 });
    try {
      const url = selection ? createUploadUrl(selection, fieldMapping) : "/api/demo";
      const id = await sendImport(url, selection?.body, controller.signal, (sentFraction) => {
        const sentBytes = sentFraction * job.totalBytes;
        const elapsedMs = performance.now() - startedAt;
        const remainingSeconds =
          elapsedMs > WARM_UP_MS ? ((job.totalBytes - sentBytes) * elapsedMs) / sentBytes / 1000 : undefined;
        setRunningImport({ ...job, sentBytes, remainingSeconds });
      });
      startTransition(() => {
        if (location.pathname === "/") router.push(paths.overview(id));
        router.refresh();
        setRunningImport(undefined);
      });
    } catch (cause) {
      setRunningImport(undefined);
      const unknownLayout =
        selection && cause instanceof UnknownLayoutRejection
          ? { selection, fieldNames: cause.fieldNames }
          : undefined;
      if (!controller.signal.aborted) setFailure({ error: (cause as Error).message, unknownLayout });
    }
  }

  return (
    <ImportContext
      value={{
        runningImport,
        ...failure,
        startImport: (selection, fieldMapping) => void runImport(selection, fieldMapping),
        reportError: (error) => setFailure({ error }),
      }}
    >
      {children}
    </ImportContext>
  );
}

/** Links to the list of analyses from other pages, and shows the status of the current import. */
export function ImportStatusLink(): ReactNode {
  const { runningImport, error } = useImportState();
  if (usePathname() === "/") return null;
  return (
    <Link href="/" className="text-muted hover:text-ink ml-auto truncate font-medium">
      {runningImport ? `Importing ${runningImport.name}…` : error ? "The import failed" : "All analyses"}
    </Link>
  );
}
