import { sanitizeText } from "../../core/format";
import type { RecordSource } from "../../parse/exports/record-mapper";
import type { StreamLabels } from "../../parse/log/framings/framing";
import { createUnitLabels } from "../../parse/log/framings/journal";
import { redact } from "../../parse/secrets/redact";
import { removeColours } from "../../parse/text/colours";
import { type PathNames, classifyPath } from "../../sources/bundle-layout";
import { MAX_PATH_LENGTH } from "../../sources/limits";

/** The longest name of a Kubernetes object. */
const MAX_NAME_LENGTH = 253;
/** Fluent Bit names a CloudWatch log stream after the file's path, with dots for slashes. */
const DOTTED_DIRECTORY = /^.*var\.log\.containers\./;

/** Returns text that is equal for all records of one stream. */
export function getStreamKey({ namespace, pod, container, node, unit, path }: RecordSource): string {
  // A pod's file changes on rotation, so the path is used only if nothing else identifies the container.
  return JSON.stringify([namespace, pod, container, node, unit, pod && container ? "" : path]);
}

/** Returns undefined if the records name no emitter, which is then inferred from the export's file name. */
export function parseStreamKey(streamKey: string): StreamLabels | undefined {
  const names = JSON.parse(streamKey) as string[];
  const [namespace = "", pod = "", container = "", node = "", unit = ""] = names.slice(0, -1).map(cleanName);
  const fromPath = parseLogPath(names.at(-1)!);
  const labels = {
    namespace: namespace || cleanName(fromPath.namespace),
    pod: cleanName(fromPath.pod) || pod,
    container: container || cleanName(fromPath.container),
    node,
  };
  if (unit && !labels.pod) return createUnitLabels(unit, node);
  if (!labels.pod && !labels.container && !labels.namespace) return undefined;
  return { ...labels, pod: labels.pod || labels.container || "unknown" };
}

/** The names come from arbitrary fields, so they are treated like log text. */
function cleanName(name = ""): string {
  return sanitizeText(redact(removeColours(name)))
    .trim()
    .slice(0, MAX_NAME_LENGTH);
}

function parseLogPath(path: string): PathNames {
  const role =
    path && path.length <= MAX_PATH_LENGTH ? classifyPath(path.replace(DOTTED_DIRECTORY, "")) : undefined;
  return role && "kind" in role && role.kind === "container log" ? role.names : {};
}
