import * as z from "zod";
import { explainText } from "../../../lib/analysis/explain-text";
import { MAX_EXPLAINED_LENGTH } from "../../../lib/catalog/explanation";
import { InputError } from "../../../lib/core/errors";
import { createInvalidArgumentError } from "../argument-errors";
import { PAGE_PARAMS, defineTool } from "../tool";
import { Explanation, defineUntrusted } from "./rows";

export const registerExplainMessage = defineTool({
  name: "explain_message",
  title: "Explain a message",
  description:
    "Looks up log lines or an event's message in kubehush's catalog of upstream messages: the meaning, usual causes and fix. It needs no analysis, and stores nothing.",
  kind: "item",
  input: z.strictObject({
    text: z.string().min(1).max(MAX_EXPLAINED_LENGTH).describe("Log lines, or the message of an event."),
    reason: z.string().min(1).max(200).optional().describe("The reason of the event, such as BackOff."),
    ...PAGE_PARAMS,
  }),
  fields: z.object({}),
  row: z.object({
    explanation: Explanation.nullable().describe("Null if the catalog has no entry: the meaning is unknown."),
    untrusted: defineUntrusted({ template: z.string(), reason: z.string().optional() }),
  }),
  async execute({ text, reason }) {
    const { messages } = await explainText(text, reason).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
      throw createInvalidArgumentError("text", text, "expected log lines or the message of an event");
    });
    return {
      fields: {},
      rows: messages.map((message) => ({ explanation: message.explanation ?? null, untrusted: message })),
    };
  },
});
