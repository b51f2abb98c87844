import type { Protocol } from "./protocol";

export const webhook: Protocol = {
  buildPayload: (notifications) => ({
    schemaVersion: 1,
    alerts: notifications.map(({ startedAt, endedAt, ...fields }) => ({
      ...fields,
      startedAt: new Date(startedAt).toISOString(),
      endedAt: endedAt === undefined ? undefined : new Date(endedAt).toISOString(),
    })),
  }),
  permanentStatuses: [400, 413, 422],
};
