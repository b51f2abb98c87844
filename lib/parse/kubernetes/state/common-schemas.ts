import * as z from "zod";
import { createListSchema, message, text, time } from "../lenient-schemas";

export const Metadata = z.object({ name: z.string(), namespace: text });

export const Conditions = createListSchema(
  z.object({ type: text, status: text, reason: message, message, lastTransitionTime: time }),
);
