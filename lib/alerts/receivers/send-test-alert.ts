import { createTestNotification } from "./notification";
import type { Receiver } from "./receiver";

export interface TestResult {
  receiver: string;
  /** Absent if the receiver accepted the alert. */
  error?: string;
}

/** Sends one request to each of `receivers`, without retries. */
export function sendTestAlert(receivers: Receiver[], externalUrl: string | undefined): Promise<TestResult[]> {
  const notification = createTestNotification(externalUrl, Date.now());
  return Promise.all(
    receivers.map(async (receiver) => ({
      receiver: receiver.name,
      error: (await receiver.send([notification]))?.message,
    })),
  );
}
