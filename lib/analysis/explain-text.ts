import { Readable } from "node:stream";
import { CATALOG } from "../catalog/catalog";
import { buildExplanation } from "../catalog/explanation";
import { sumBy } from "../core/arrays";
import type { Pattern } from "../mine/patterns/pattern";
import { runAnalysis } from "./analyze";

export interface ExplainedText {
  /** Log records plus Event objects. */
  recordCount: number;
  /** One for each pattern. `template` is redacted, and `explanation` is absent if the catalog has no entry. */
  messages: Pick<Pattern, "kind" | "reason" | "template" | "explanation">[];
}

/** Looks up the messages of `text` in the catalog, with no minimum count. `eventReason` marks `text` as an event's message. */
export async function explainText(text: string, eventReason?: string): Promise<ExplainedText> {
  const input = { name: "the line", open: () => Readable.from([Buffer.from(`${text}\n`)]) };
  const { patterns } = (await runAnalysis([input], { threads: 1 })).report;
  return {
    recordCount: sumBy(patterns, ({ eventObjects, count }) => eventObjects ?? count),
    messages: patterns.map(({ kind, reason, template, source }) => {
      const entry = CATALOG.findEntry({ template, source, reason: eventReason ?? reason });
      return { kind, reason, template, explanation: entry && buildExplanation(entry) };
    }),
  };
}
