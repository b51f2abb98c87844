import type { FindingTransition } from "../lib/history/finding-history";
import { FORMAT_VERSION } from "./format-version";
import type { DatabaseHandle } from "./schema";
import { parseJsonColumn } from "./stored-json";

/** Each statement stays far below both databases' limits on parameters. */
const ROWS_PER_STATEMENT = 1000;

/** Call in the transaction that stores the results, which locks the analysis. */
export async function appendFindingTransitions(
  transaction: DatabaseHandle,
  analysisId: string,
  transitions: FindingTransition[],
): Promise<void> {
  if (transitions.length === 0) return;
  const last = await transaction
    .selectFrom("finding_transitions")
    .select("sequence")
    .where("analysis_id", "=", analysisId)
    .orderBy("sequence", "desc")
    .limit(1)
    .executeTakeFirst();
  const rows = transitions.map(({ finding, change, changedAt, recordedAt }, index) => ({
    analysis_id: analysisId,
    sequence: (last?.sequence ?? 0) + index + 1,
    finding_id: finding.id,
    change,
    changed_at: changedAt,
    recorded_at: recordedAt,
    finding: JSON.stringify(finding),
    format_version: FORMAT_VERSION,
  }));
  for (let start = 0; start < rows.length; start += ROWS_PER_STATEMENT)
    await transaction
      .insertInto("finding_transitions")
      .values(rows.slice(start, start + ROWS_PER_STATEMENT))
      .execute();
}

/** Returns the transitions of all findings, or of `findingId`, in the order in which they were recorded. */
export async function readFindingTransitions(
  store: DatabaseHandle,
  analysisId: string,
  findingId?: string,
): Promise<FindingTransition[]> {
  const rows = await store
    .selectFrom("finding_transitions")
    .selectAll()
    .where("analysis_id", "=", analysisId)
    .$if(findingId !== undefined, (query) => query.where("finding_id", "=", findingId!))
    .orderBy("sequence")
    .execute();
  return rows.map((row) => ({
    finding: parseJsonColumn(row, "findingDigest", row.finding, `history of finding ${row.finding_id}`),
    change: row.change,
    changedAt: row.changed_at,
    recordedAt: row.recorded_at,
  }));
}
