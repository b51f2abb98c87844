import { VERDICTS } from "../../../lib/diagnose/model/finding";
import { Filter, NO_VERDICT, Text } from "../../../lib/explore/filter";
import { LEVELS } from "../../../lib/parse/log/level";
import { PAGE_PARAMS } from "../tool";

export const ANALYSIS_ID_PARAM = Text.optional().describe(
  "An id from list_analyses. Default: the latest analysis.",
);

const { namespace, workload, node, kind, level, verdict, reason, search, from, to, finding } = Filter.shape;

/** The dashboard's filter, with descriptions, and the paging parameters. */
export const FilteredPageParams = Filter.safeExtend({
  namespace: namespace.describe('Exact namespace names. In every list, "!name" excludes a value.'),
  workload: workload.describe("Exact names of Deployments, DaemonSets, systemd units and so on."),
  node: node.describe("Exact node names."),
  kind: kind.describe("log or event."),
  level: level.describe(`Log levels: ${LEVELS.join(", ")}.`),
  verdict: verdict.describe(`${VERDICTS.join(", ")}, or ${NO_VERDICT} for a pattern in no finding.`),
  reason: reason.describe("Event reasons, such as BackOff."),
  finding: finding.describe("A finding id."),
  search: search.describe(
    'Words and "quoted phrases" that must all occur in the text, the names or the call site. Literal and case-insensitive; !word excludes.',
  ),
  from: from.describe("Start of the time range, such as 2025-03-04T12:00:00Z."),
  to: to.describe("Exclusive end of the time range."),
  ...PAGE_PARAMS,
});
