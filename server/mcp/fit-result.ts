import type { CallToolResult } from "@modelcontextprotocol/server";
import { sanitizeLines } from "../../lib/core/format";

/** Rows are deferred to the next page down to this count. Below it, texts and nested lists are truncated further. */
const MIN_ROW_COUNT = 3;
/** Longer than an id or a timestamp, which must stay intact. */
const MIN_TEXT_LENGTH = 32;
const MAX_LIST_LENGTH = 20;
/** Unicode tag characters are invisible to a user, but a model reads them as text. */
const TAG_CHARACTERS = /[\u{E0000}-\u{E007F}]/gu;

/** One page of a tool's result. `rows` starts at `offset`, and `total` counts the rows of all pages. */
export interface ResultPage {
  fields: object;
  rows: object[];
  offset: number;
  total: number;
}

interface Limits {
  textLength: number;
  listLength: number;
}

/** A copy of a value within `Limits`, and the paths of its truncated parts. */
interface Truncation {
  value: object;
  paths: string[];
}

export function truncateText(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  return `${text.slice(0, maxLength).toWellFormed()}…[truncated ${text.length - maxLength} characters]`;
}

/** Returns as much of `page` as serialises to `maxBytes`, with texts of at most `textLength` characters. */
export function fitResult(page: ResultPage, maxBytes: number, textLength: number): CallToolResult {
  const minRowCount = Math.min(MIN_ROW_COUNT, page.rows.length);
  let limits: Limits = { textLength, listLength: Math.max(MAX_LIST_LENGTH, Math.floor(maxBytes / 2000)) };
  for (;;) {
    const fields = truncateFields(page.fields, "", limits);
    const rows = page.rows.map((row) => truncateFields(row, "rows[]", limits));
    const buildPrefix = (rowCount: number): CallToolResult =>
      buildResult(page, fields, rows.slice(0, rowCount));
    const isWithinLimit = (rowCount: number): boolean =>
      Buffer.byteLength(JSON.stringify(buildPrefix(rowCount))) <= maxBytes;
    if (isWithinLimit(minRowCount) || limits.listLength === 0) {
      let rowCount = minRowCount;
      while (rowCount < rows.length && isWithinLimit(rowCount + 1)) rowCount++;
      return buildPrefix(rowCount);
    }
    limits = tightenLimits(limits);
  }
}

/** Shortens texts first, because the start of a text is usually sufficient and a dropped item is lost entirely. */
function tightenLimits({ textLength, listLength }: Limits): Limits {
  const isTextShort = textLength <= 8 * MIN_TEXT_LENGTH;
  return {
    textLength: Math.max(MIN_TEXT_LENGTH, Math.floor(textLength * 0.75)),
    listLength: isTextShort ? Math.floor(listLength * 0.75) : listLength,
  };
}

function buildResult({ offset, total }: ResultPage, fields: Truncation, rows: Truncation[]): CallToolResult {
  const endOffset = offset + rows.length;
  const structuredContent = {
    truncatedFields: [...new Set([fields, ...rows].flatMap(({ paths }) => paths))],
    ...fields.value,
    total,
    nextOffset: endOffset < total ? endOffset : null,
    rows: rows.map(({ value }) => value),
  };
  // Some clients pass only `content` to the model.
  return { content: [{ type: "text", text: JSON.stringify(structuredContent) }], structuredContent };
}

function truncateFields(root: object, rootPath: string, { textLength, listLength }: Limits): Truncation {
  const paths: string[] = [];
  const truncateValue = (value: unknown, path: string): unknown => {
    if (typeof value === "string") {
      const text = sanitizeLines(value).replace(TAG_CHARACTERS, "");
      if (text.length > textLength) paths.push(path);
      return truncateText(text, textLength);
    }
    if (Array.isArray(value)) {
      if (value.length > listLength) paths.push(path);
      return value.slice(0, listLength).map((item) => truncateValue(item, `${path}[]`));
    }
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, truncateValue(item, path ? `${path}.${key}` : key)]),
    );
  };
  return { value: truncateValue(root, rootPath) as object, paths };
}
