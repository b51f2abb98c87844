import * as z from "zod";
import { redact } from "../secrets/redact";

/** Tools serialise a missing field as null or omit it, so these schemas accept both. */

export const text = z
  .string()
  .nullish()
  .transform((value) => value ?? "");

/** Milliseconds since the epoch. Go's zero time becomes undefined. */
export const time = z
  .string()
  .nullish()
  .transform((value) => {
    const parsed = Date.parse(value ?? "");
    return parsed > 0 ? parsed : undefined;
  });

export function createListSchema<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
}

/** Manually edited YAML can have an unquoted number or boolean where the API has a string. */
export const scalar = z
  .union([z.string(), z.number(), z.boolean(), z.null()])
  .transform((value) => String(value ?? ""));

const MAX_MESSAGE_LENGTH = 2000;

/** Free text, which can quote a secret and has no length limit in the API. */
export const message = text.transform((value) => value && redact(value).slice(0, MAX_MESSAGE_LENGTH));

/** Each value is redacted together with its key, which may be all that identifies it as a secret. */
export const labels = z
  .record(z.string(), scalar)
  .nullish()
  .catch(undefined)
  .transform((values) =>
    Object.fromEntries(
      Object.entries(values ?? {}).map(([key, value]) => [key, redact(`${key}=${value}`, key.length + 1)]),
    ),
  );

export const flag = z
  .boolean()
  .nullish()
  .catch(undefined)
  .transform((value) => value ?? undefined);

export const ownerReferences = createListSchema(
  z.object({ kind: z.string(), name: z.string(), controller: flag }),
);
