/** Codes are stable, so that programs and tests do not depend on the wording of a message. */
export type ErrorCode =
  // Arguments and files
  | "invalid-argument"
  | "invalid-config"
  | "not-found"
  | "read-failed"
  | "write-failed"
  | "output-conflict"
  | "listen-failed"
  // Inputs
  | "empty-input"
  | "unsupported-input"
  | "unknown-layout"
  | "no-records"
  | "multiple-clusters"
  | "limit-exceeded"
  | "invalid-report"
  | "partial-report"
  | "empty-selection"
  // The store
  | "store-unavailable"
  | "unsupported-version"
  | "corrupt-store"
  // Clusters and agents
  | "invalid-kubeconfig"
  | "token-required"
  | "unauthorized"
  | "permission-denied"
  | "connection-failed"
  | "tls-failed"
  | "timeout"
  | "request-failed"
  | "collection-conflict";

/** The values that a message names, such as a path or a limit. */
export type ErrorValues = Readonly<Record<string, string | number | undefined>>;

/** An error that the user can correct. `message` is written for that user, and is shown without a stack trace. */
export class InputError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly values: ErrorValues = {},
  ) {
    super(message);
  }
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
