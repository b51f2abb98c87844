import { removeColours } from "../text/colours";
import { type JsonObject, parseJson } from "./json-value";

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const LABEL = String.raw`([\w.]+)=(${QUOTED})`;
/** A label set as LogQL writes it: `{namespace="shop", pod="api-0"}`. */
export const LABEL_SET = String.raw`\{(?:[\w.]+=${QUOTED}(?:, ?)?)*\}`;

const LABELS = new RegExp(LABEL, "g");
const MESSAGE =
  /^(?:\d{4}\/\d\d\/\d\d \d\d:\d\d:\d\d )?(?:https?:\/\/\S+\/loki\/api\/|Common labels: |(?:Ignoring|Print only) labels key: )/;

export function parseLabelSet(text: string): JsonObject {
  return Object.fromEntries(
    // Go has escapes that JSON lacks.
    [...text.matchAll(LABELS)].map(([, name, value]) => [name!, parseJson(value!) ?? value!.slice(1, -1)]),
  );
}

/** True for a line that logcli prints to standard error before each batch, which `2>&1` or a paste includes. */
export function isLogcliMessage(line: string): boolean {
  return MESSAGE.test(line);
}

/** Returns the labels that logcli omits from the entries after `message`. A request's URL starts a new batch. */
export function updateCommonLabels(labels: JsonObject | undefined, message: string): JsonObject | undefined {
  if (message.includes("Common labels: ")) return parseLabelSet(removeColours(message));
  return message.includes("/loki/api/") ? undefined : labels;
}
