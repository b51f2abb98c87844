import parseDuration from "parse-duration";
import * as z from "zod";
import { CONDITIONS } from "./alert";

const DURATION_ERROR = "expected a duration such as 90s or 5m";
const DurationMs = z
  .string(DURATION_ERROR)
  .regex(/^(?:\d+[smhd])+$/, DURATION_ERROR)
  .transform((text) => parseDuration(text)!);

/** Durations are in milliseconds. */
export const AlertThresholds = z.strictObject({
  conditions: z
    .array(z.enum(CONDITIONS))
    .min(1)
    .default([...CONDITIONS]),
  flood: z
    .strictObject({
      recordsPerMinute: z.number().positive().default(600),
      eventsPerMinute: z.number().positive().default(20),
    })
    .prefault({}),
  resolveAfter: DurationMs.prefault("5m"),
  coverageLostAfter: DurationMs.prefault("5m"),
});

/** Decides what alerts. It holds no secret and is plain JSON, because it is sent to collector processes. */
export interface AlertRules extends z.output<typeof AlertThresholds> {
  /** The text of a `kubehush check` config. Undefined for the default budgets. */
  checkConfigSource?: string;
}
