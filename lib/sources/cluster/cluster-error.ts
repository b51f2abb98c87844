import * as z from "zod";
import { type ErrorCode, InputError, getErrorMessage } from "../../core/errors";
import { redact } from "../../parse/secrets/redact";
import { parseRetryAfterMs } from "../http/backoff";

const MAX_MESSAGE_LENGTH = 400;
/** The error of `hpagent` for a CONNECT request that fails. It has no code. */
const PROXY_REFUSAL = /^Bad response: (\d+)$/;
const Status = z.object({ message: z.string() });

const NETWORK_ERRORS: [pattern: RegExp, code: ErrorCode, formatMessage: (server: string) => string][] = [
  [
    /^ECONNREFUSED$/,
    "connection-failed",
    (server) =>
      `Cannot connect to ${server}: the connection was refused. Check that the cluster is running and the port is correct.`,
  ],
  [
    /^(?:ENOTFOUND|EAI_AGAIN)$/,
    "connection-failed",
    (server) => `The host name of ${server} does not resolve.`,
  ],
  [
    /^E(?:HOST|NET)UNREACH$/,
    "connection-failed",
    (server) => `There is no route to ${server}. A VPN or a proxy may be required.`,
  ],
  [
    /^ETIMEDOUT$|^AbortError$|^TimeoutError$|^ABORT_ERR$/,
    "timeout",
    (server) => `Request to ${server} timed out.`,
  ],
  [
    /^ECONNRESET$|PREMATURE_CLOSE/,
    "connection-failed",
    (server) => `The connection to ${server} closed unexpectedly.`,
  ],
  [/^CERT_HAS_EXPIRED$/, "tls-failed", (server) => `The certificate of ${server} has expired.`],
  [/ALTNAME/, "tls-failed", (server) => `The certificate of ${server} does not match its host name.`],
  [
    /SELF_SIGNED|UNABLE_TO_(?:VERIFY|GET_ISSUER)|CERT_SIGNATURE/,
    "tls-failed",
    (server) =>
      `The certificate of ${server} is not signed by a CA that is trusted. Provide the cluster's CA certificate.`,
  ],
  [
    /^EPROTO$|^ERR_SSL/,
    "tls-failed",
    (server) =>
      `The TLS handshake with ${server} failed. The server may not support HTTPS, or may reject the client certificate.`,
  ],
];

const STATUS_ERROR_CODES: Partial<Record<number, ErrorCode>> = {
  401: "unauthorized",
  403: "permission-denied",
  404: "not-found",
};

type ClusterErrorValues = Readonly<{
  server?: string;
  status?: number;
  retryAfterMs?: number;
  timeoutMs?: number;
}>;

/** A failed request to the Kubernetes API. `message` names the cause and is redacted. */
export class ClusterError extends InputError {
  declare readonly values: ClusterErrorValues;

  constructor(code: ErrorCode, message: string, values: ClusterErrorValues) {
    super(code, redact(message).slice(0, MAX_MESSAGE_LENGTH), values);
  }
}

export function createStatusError(status: number, message: string, retryAfterMs?: number): ClusterError {
  return new ClusterError(STATUS_ERROR_CODES[status] ?? "request-failed", message, { status, retryAfterMs });
}

export function createResponseError(status: number, body: string, retryAfter?: string): ClusterError {
  if (status === 401)
    return createStatusError(
      status,
      "The API server rejected the credentials (401). The token may be invalid or expired.",
    );
  let message = `The server responded with status ${status}.`;
  try {
    message = Status.parse(JSON.parse(body)).message;
  } catch {
    // A body that is not a Status object does not come from an API server, and is not shown.
  }
  return createStatusError(status, message, parseRetryAfterMs(retryAfter));
}

/** Converts a Node network error, or an exception of the client library. */
export function toClusterError(error: unknown, server: string): InputError {
  if (error instanceof InputError) return error;
  const { code, name } = error as { code?: string; name?: string };
  const proxyStatus = PROXY_REFUSAL.exec(getErrorMessage(error))?.[1];
  if (proxyStatus)
    return new ClusterError(
      "connection-failed",
      `The proxy refused the connection to ${server} with status ${proxyStatus}.`,
      { server },
    );
  const [, errorCode = "request-failed", formatMessage] =
    NETWORK_ERRORS.find(([pattern]) => pattern.test(String(code)) || pattern.test(name ?? "")) ?? [];
  const message =
    formatMessage?.(server) ?? `Request to ${server} failed: ${getErrorMessage(error).split("\n")[0]}`;
  return new ClusterError(errorCode, message, { server });
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof ClusterError && statuses.includes(error.values.status ?? 0);
}
