import type { Readable } from "node:stream";
import type { DeliveryStatus } from "../db/alert-deliveries";
import type { Collection, CollectionState } from "../db/collections";
import type { Store } from "../db/schema";
import type { ReceiverType } from "../lib/alerts/receivers/receiver";
import type { TestResult } from "../lib/alerts/receivers/send-test-alert";
import type { CollectorPhase } from "../lib/collect/live/health";
import type { PreflightReport } from "../lib/collect/live/preflight";
import type { CollectionScope, CollectionSettings } from "../lib/collect/live/settings";
import type { ErrorCode } from "../lib/core/errors";
import type { FieldMapping } from "../lib/parse/exports/field-mapping";
import type { QueryPreview } from "../lib/sources/log-store/log-store";
import type { LogStoreRequest } from "../lib/sources/log-store/request";
import type { QueryProgress } from "../lib/sources/log-store/volume";

export interface ErrorResult {
  error: string;
  /** Defaults to the code of the response status. */
  code?: ErrorCode;
}

const DEFAULT_ERROR_CODES = {
  400: "invalid-argument",
  401: "unauthorized",
  403: "permission-denied",
  404: "not-found",
  422: "invalid-argument",
  500: "internal-error",
} satisfies Record<number, ErrorCode | "internal-error">;

export type ErrorStatus = keyof typeof DEFAULT_ERROR_CODES;

/** Returns the JSON body of every API error response, whether a route or the listener sends it. */
export function createErrorBody(
  status: ErrorStatus,
  error: string,
  code?: ErrorCode,
): { error: string; code: string } {
  return { error, code: code ?? DEFAULT_ERROR_CODES[status] };
}

export interface Upload {
  name: string;
  body: Readable;
  /** The Content-Type header, including its boundary, if `body` is multipart/form-data. */
  multipartType?: string;
  fieldMapping?: FieldMapping;
  signal: AbortSignal;
}

export type ImportResult = { id: string } | (ErrorResult & { isInputError: boolean; fieldNames?: string[] });

type AsyncResult<Result> = Promise<Result | ErrorResult>;

export interface ClusterChoices {
  contexts: { name: string; namespace?: string }[];
  currentContext: string;
  inCluster: boolean;
}

export interface ClusterAccess {
  listChoices: () => AsyncResult<ClusterChoices>;
  checkAccess: (settings: CollectionSettings, token?: string) => AsyncResult<PreflightReport>;
  /** Returns the preflight report instead of an id if a required permission is missing. */
  startCollection: (
    settings: CollectionSettings,
    token?: string,
  ) => AsyncResult<{ id: string } | PreflightReport>;
  setState: (collection: Collection, state: CollectionState, token?: string) => AsyncResult<{ id: string }>;
  needsToken: (collection: Collection) => boolean;
}

export interface LogStoreAccess {
  previewQuery: (request: LogStoreRequest, signal: AbortSignal) => AsyncResult<QueryPreview>;
  runQuery: (
    request: LogStoreRequest,
    signal: AbortSignal,
    onProgress: (progress: QueryProgress) => void,
  ) => Promise<ImportResult>;
}

/** One line of the streamed response of a query. The last line has `id` or `error`. */
export type QueryEvent = { progress: QueryProgress } | { id: string } | { error: string; code: string };

export interface ReceiverStatus extends DeliveryStatus {
  name: string;
  type: ReceiverType;
}

export interface AlertAccess {
  listReceivers: () => Promise<ReceiverStatus[]>;
  sendTestAlert: () => Promise<TestResult[]>;
}

/** Services that the server process provides to pages and routes. */
interface Backend {
  store: Store;
  clusters: ClusterAccess;
  logStores: LogStoreAccess;
  alerts: AlertAccess;
  importArchive: (upload: Upload) => Promise<ImportResult>;
}

/** Next bundles its own copy of this module, so both copies share the backend through `globalThis`. */
const globals = globalThis as { kubehushBackend?: Backend };

export function setBackend(backend: Backend): void {
  globals.kubehushBackend = backend;
}

export function getBackend(): Backend {
  if (!globals.kubehushBackend) throw new Error("Start the dashboard with `npm start` or `kubehush serve`.");
  return globals.kubehushBackend;
}

export interface CollectionStatus extends Pick<Collection, "state" | "server" | "health"> {
  phase: CollectorPhase;
  /** The time of this status, by the server's clock. */
  checkedAt: number;
  scope: CollectionScope;
  canStop: boolean;
  hasAgents: boolean;
  usesToken: boolean;
  needsToken: boolean;
}
