import type { Problem } from "../../collect/collected-data";
import { formatPlural } from "../../core/format";
import { redact } from "../../parse/secrets/redact";
import { COVERAGE_KEY, getCollectionPath } from "../alert";
import type { Signal } from "./signal";

const MAX_LISTED_PROBLEMS = 3;

/** `problems` are the sources that cannot be read now. It must not be empty. */
export function describeCoverageLoss(
  collection: { id: string; name: string },
  problems: Problem[],
  state: Signal["state"],
): Signal {
  const listed = problems.slice(0, MAX_LISTED_PROBLEMS).map(({ path, reason }) => `${path}: ${reason}`);
  return {
    condition: "coverage",
    key: COVERAGE_KEY,
    state,
    namespace: "",
    workload: "",
    details: {
      title: `Collection ${collection.name} has lost coverage`,
      cause: redact(listed.join("; ")),
      rate: `${formatPlural(problems.length, "source")} not read`,
      fix: "Restore access to the API server, the node agents or the collector. Until then, floods in these sources are not detected, and their alerts do not resolve.",
      path: getCollectionPath(collection.id),
      conditions: ["coverage"],
      patternIds: [],
      floodEndRates: {},
      sources: [],
    },
  };
}
