import type { Notification } from "./notification";

/** The behaviour that differs between receiver types. */
export interface Protocol {
  /** Maps the configured URL to the URL of requests. Defaults to the identity. */
  resolveEndpoint?: (url: URL) => URL;
  buildPayload: (notifications: Notification[], now: number) => unknown;
  /** The HTTP statuses after which the same request cannot succeed. */
  permanentStatuses: number[];
  /** Set if the receiver does not store alerts durably, so that firing ones are sent again at this interval. */
  refreshIntervalMs?: number;
}
