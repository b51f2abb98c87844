import * as z from "zod";
import { DecisionChange } from "../../../lib/explore/triage";
import type { Sample } from "../../../lib/mine/model/summary";
import { Time, formatIsoTime } from "./rows";

/** The output schemas that get_finding and get_pattern share. Both are used inside `untrusted` objects. */

export const Decisions = z
  .array(z.object({ state: DecisionChange.shape.state, note: z.string(), link: z.string().optional() }))
  .describe("The user's triage decisions.");

export const Samples = z.array(
  z.object({
    text: z.string(),
    time: Time,
    instance: z.string().describe("The pod, node or involved object."),
    file: z.string().optional().describe("The log file in the input."),
    line: z.number().optional(),
    before: z.string().optional().describe("The first line of the previous record."),
    after: z.string().optional().describe("The first line of the next record."),
  }),
);

export function formatSamples(samples: Sample[]): z.input<typeof Samples> {
  return samples.map((sample) => ({ ...sample, time: formatIsoTime(sample.time) }));
}
