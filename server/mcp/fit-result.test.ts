import fc from "fast-check";
import { expect, test } from "vitest";
import { fitResult } from "./fit-result";

const fitFields = (fields: object, textLength = 40) =>
  fitResult({ fields, rows: [], offset: 0, total: 0 }, 20_000, textLength).structuredContent;

test.each([
  ["a short text is unchanged", { text: "a\n\tb" }, { text: "a\n\tb", truncatedFields: [] }],
  [
    "a long text is marked",
    { text: "x".repeat(50) },
    { text: `${"x".repeat(40)}…[truncated 10 characters]`, truncatedFields: ["text"] },
  ],
  [
    "a long list is reported",
    { outer: { list: Array(30).fill(1) } },
    { outer: { list: Array(20).fill(1) }, truncatedFields: ["outer.list"] },
  ],
  ["control and tag characters are removed", { text: "a\u001bb\u{E0041}" }, { text: "a b" }],
])("%s", (_name, fields, expected) => {
  expect(fitFields(fields)).toMatchObject(expected);
});

test("any page fits maxBytes, keeps its ids, and advances the offset", () => {
  const text = fc
    .tuple(fc.constantFrom("a", '"', "\n", "語", "😀"), fc.nat(3000))
    .map(([character, count]) => character.repeat(count));
  const list = fc
    .tuple(text, fc.nat(25))
    .map(([item, count]) => Array(count).fill({ text: item, values: [item, item] }));
  fc.assert(
    fc.property(list, list, fc.integer({ min: 1, max: 8 }), (fieldList, rowList, rowCount) => {
      const rows = Array(rowCount).fill({ id: "0123456789ab", list: rowList });
      const result = fitResult({ fields: { list: fieldList }, rows, offset: 7, total: 100 }, 20_000, 5000);
      const page = result.structuredContent as { rows: { id: string }[]; nextOffset: number };
      expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThanOrEqual(20_000);
      expect(page.rows[0]!.id).toBe("0123456789ab");
      expect(page.nextOffset).toBe(7 + page.rows.length);
    }),
    { numRuns: 20 },
  );
});
