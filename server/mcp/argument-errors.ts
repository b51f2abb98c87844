import type * as z from "zod";
import { InputError } from "../../lib/core/errors";
import { redact } from "../../lib/parse/secrets/redact";
import { truncateText } from "./fit-result";

const MAX_QUOTED_LENGTH = 100;
const MAX_ISSUE_COUNT = 5;

function formatArgument(parameter: string, value: unknown): string {
  if (value === undefined) return `${parameter} (missing)`;
  const json = JSON.stringify(typeof value === "string" ? redact(value) : value);
  return `${parameter} ${truncateText(json, MAX_QUOTED_LENGTH)}`;
}

function describeInvalidArgument(parameter: string, value: unknown, reason: string): string {
  return `Invalid ${formatArgument(parameter, value)}: ${reason}.`;
}

export function createInvalidArgumentError(parameter: string, value: unknown, reason: string): InputError {
  return new InputError("invalid-argument", describeInvalidArgument(parameter, value, reason));
}

/** `listingTool` is the tool that returns the valid values of `parameter`. */
export function createNotFoundError(parameter: string, value: unknown, listingTool: string): InputError {
  return new InputError(
    "not-found",
    `${formatArgument(parameter, value)} was not found. ${listingTool} returns the valid ids.`,
  );
}

/** Throws an InputError that names each invalid parameter and its value. */
export function parseArguments<Schema extends z.ZodObject>(
  schema: Schema,
  values: Record<string, unknown>,
): z.output<Schema> {
  const parsed = schema.safeParse(values);
  if (parsed.success) return parsed.data;
  const messages = parsed.error.issues.flatMap((issue) => {
    if (issue.code === "unrecognized_keys") {
      const parameters = Object.keys(schema.shape).join(", ");
      return issue.keys.map(
        (key) => `Unknown parameter ${formatArgument(key, values[key])}: expected ${parameters}.`,
      );
    }
    const parameter = String(issue.path[0]);
    return describeInvalidArgument(parameter, values[parameter], issue.message.replace(/^Invalid \w+: /, ""));
  });
  throw new InputError("invalid-argument", messages.slice(0, MAX_ISSUE_COUNT).join("\n"));
}
