import { type ExplainedText, explainText } from "../../lib/analysis/explain-text";
import { sanitizeText } from "../../lib/core/format";
import { writeOutput } from "../io/output";

export interface ExplainFlags {
  reason?: string;
}

export async function runExplainCommand(text: string, { reason }: ExplainFlags): Promise<void> {
  const { messages } = await explainText(text, reason);
  await writeOutput([messages.map(describeMessage).join("\n")]);
}

function describeMessage({ template, explanation }: ExplainedText["messages"][number]): string {
  const lines = explanation
    ? [`${explanation.class} (${explanation.id}): ${explanation.text}`, explanation.link]
    : ["unknown: the catalog has no entry for this message."];
  return `${[sanitizeText(template), ...lines].join("\n")}\n`;
}
