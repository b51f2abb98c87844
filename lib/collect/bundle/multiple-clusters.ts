import { groupBy } from "../../core/arrays";
import { InputError } from "../../core/errors";
import { sanitizeText } from "../../core/format";
import { CLUSTER_KEY_FIELDS, type ClusterKey } from "../../parse/kubernetes/identifiers";
import { redact } from "../../parse/secrets/redact";
import type { BundleFile } from "./bundle";

/** Captures the path before the first directory of a collection tool, or else the file's directory. */
const ROOT_DIRECTORY =
  /^((?:[^/]*\/)*?)(?:cluster-scoped-resources\/|cluster-resources\/|namespaces\/|yamls\/|[^/]*$)/;

/** The cluster keys under one root directory of one input. */
interface Capture {
  input: BundleFile["input"];
  root: string;
  keys: ClusterKey[];
}

/** Throws an InputError if `files` contain captures that are provably of different clusters. */
export function rejectMultipleClusters(files: BundleFile[]): void {
  const captures = listCaptures(files);
  for (const [index, second] of captures.entries()) {
    for (const first of captures.slice(0, index)) {
      const field = findDifferingField(first, second);
      if (!field) continue;
      const [firstName, secondName] = [formatCapture(first), formatCapture(second)];
      throw new InputError(
        "multiple-clusters",
        `${firstName} and ${secondName} are from different clusters (the ${field} differs), and cannot be one analysis. ` +
          "Analyze each separately, or compare them with `kubehush trend` or `kubehush diff`.",
        { first: firstName, second: secondName, field },
      );
    }
  }
}

function listCaptures(files: BundleFile[]): Capture[] {
  const filesWithKeys = files
    .map(({ input, path, parts }) => ({
      input,
      path,
      keys: parts.flatMap(({ clusterKeys = [] }) => clusterKeys),
    }))
    .filter(({ keys }) => keys.length > 0)
    .map(({ input, path, keys }) => ({ input, root: ROOT_DIRECTORY.exec(path)![1]!, keys }));
  const inputs = [...new Set(filesWithKeys.map(({ input }) => input))];
  const captures = groupBy(filesWithKeys, ({ input, root }) => `${inputs.indexOf(input)} ${root}`).map(
    (group) => ({ ...group[0], keys: group.flatMap(({ keys }) => keys) }),
  );
  // A capture inside another one is part of it, as a hosted cluster is in the gather of its management cluster.
  return captures.filter(
    ({ input, root }) =>
      !captures.some((outer) => outer.input === input && outer.root !== root && root.startsWith(outer.root)),
  );
}

/** The most authoritative field that both captures have decides. */
function findDifferingField(first: Capture, second: Capture): ClusterKey["field"] | undefined {
  for (const field of CLUSTER_KEY_FIELDS) {
    const listValues = ({ keys }: Capture): string[] =>
      keys.flatMap((key) => (key.field === field ? key.value : []));
    const [firstValues, secondValues] = [listValues(first), listValues(second)];
    if (firstValues.length > 0 && secondValues.length > 0)
      return firstValues.some((value) => secondValues.includes(value)) ? undefined : field;
  }
  return undefined;
}

function formatCapture({ input, root }: Capture): string {
  const [directory] = root.split("/");
  return sanitizeText(redact(directory ? `${input.name} (${directory})` : input.name));
}
