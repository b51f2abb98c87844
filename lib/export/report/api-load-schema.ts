import * as z from "zod";
import type { ApiLoad } from "../../analysis/api-load";
import { API_SOURCE_KINDS } from "../../mine/api-load/api-usage";

const requestCount = z.number().nonnegative();

export function createApiLoadSchema(Time: z.ZodType<number>): z.ZodType<ApiLoad> {
  const Caller = z.looseObject({
    username: z.string(),
    requestCount,
    programs: z.array(z.string()).describe("The products of its user agents"),
    workloads: z.array(z.looseObject({ namespace: z.string(), workload: z.string() })),
    operations: z
      .array(
        z.looseObject({ verb: z.string(), resource: z.string(), code: z.int().optional(), requestCount }),
      )
      .describe("Busiest first. Small rows may be omitted"),
  });
  return z
    .looseObject({
      sourceKind: z.enum(API_SOURCE_KINDS),
      requestCount,
      window: z.looseObject({ start: Time, end: Time }).nullable(),
      seconds: z.number().positive().describe("The covered time"),
      isLowerBound: z.boolean().describe("True if the counts of callers can be too low"),
      unattributedCount: requestCount.describe("The requests of no entry of callers"),
      routineCount: requestCount.describe("Lease renewals and node heartbeats"),
      callers: z.array(Caller).describe("Busiest first, one for each user name"),
      verbs: z.array(z.looseObject({ verb: z.string(), requestCount })),
      codes: z.array(z.looseObject({ code: z.int(), requestCount })).describe("Empty without audit logs"),
      resources: z.array(z.looseObject({ resource: z.string(), requestCount })),
    })
    .describe("From audit logs or APIRequestCount objects. Absent if the input has neither");
}
