import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { CsvReader } from "./csv-reader";
import type { DocumentReader, DocumentSink } from "./document-sink";
import { EACH_ITEM, createPlainEnvelope } from "./envelopes";
import { ExportTimeParser } from "./export-time";
import { formatFieldMapping, parseFieldMapping } from "./field-mapping";
import { JsonLinesReader, createJsonDocumentReader } from "./json-export-reader";

/** Overwrites each chunk after the reader has it, as the ring buffer does. */
function readDocuments(
  createReader: (sink: DocumentSink) => DocumentReader,
  text: string,
  chunkSize: number,
) {
  const result = { documents: [] as object[], errors: [] as string[] };
  const reader = createReader({
    addDocument: (document) => result.documents.push(document),
    reportError: (reason) => result.errors.push(reason),
  });
  const bytes = Buffer.from(text);
  for (let offset = 0; offset < bytes.length; offset += chunkSize) {
    const chunk = bytes.subarray(offset, offset + chunkSize);
    reader.write(chunk);
    chunk.fill(0);
  }
  reader.end();
  return result;
}

const cell = fc.string({ unit: fc.constantFrom(...'a ,;"\\\n\té件😀{}[]') });
const documentList = fc.array(fc.record({ first: cell, second: cell }, { noNullPrototype: true }), {
  minLength: 1,
});
const chunkSize = fc.integer({ min: 1, max: 200 });
const ROWS = createPlainEnvelope(["rows", EACH_ITEM]);

test("CSV round-trips in any chunks, with either line ending", () => {
  fc.assert(
    fc.property(
      documentList,
      chunkSize,
      fc.constantFrom("\n", "\r\n"),
      fc.boolean(),
      (documents, size, lineEnding, quoted) => {
        const text = stringify(documents, {
          header: true,
          record_delimiter: lineEnding,
          quoted,
          quoted_match: "\n",
        });
        expect(readDocuments((sink) => new CsvReader(",", sink), text, size)).toEqual({
          documents,
          errors: [],
        });
      },
    ),
  );
});

test("JSON round-trips in any chunks, as documents and as lines", () => {
  fc.assert(
    fc.property(documentList, chunkSize, (documents, size) => {
      const text = documents.map((document) => JSON.stringify({ other: [{}], rows: [document] })).join("\n");
      const expected = { documents, errors: [] };
      expect(readDocuments((sink) => createJsonDocumentReader(ROWS, sink), text, size)).toEqual(expected);
      expect(readDocuments((sink) => new JsonLinesReader(ROWS, sink), text, size)).toEqual(expected);
    }),
  );
});

test("streams a line that is too long to buffer, and reads the next", () => {
  const rows = Array.from({ length: 500 }, () => ({ text: "x".repeat(10_000) }));
  const text = `${JSON.stringify({ rows })}\n${JSON.stringify({ rows: [{}] })}`;
  const { documents, errors } = readDocuments((sink) => new JsonLinesReader(ROWS, sink), text, 1 << 18);
  expect([documents.length, errors]).toEqual([501, []]);
});

const TIME = Date.parse("2025-03-04T14:05:06.123Z");

test.each([
  ["2025-03-04T14:05:06.123999999Z", TIME, false],
  ["2025-03-04T17:05:06.123+0300", TIME, false],
  ["2025-03-04 08:05:06.123 MDT", TIME, false],
  ["2025-03-04 14:05:06.123", TIME, true],
  ["Mar 4, 2025 @ 14:05:06.123", TIME, true],
  ["3/4/2025, 2:05:06.123 PM", TIME, true],
  [TIME / 1000, TIME, false],
  [String(TIME), TIME, false],
  [TIME * 1000, TIME, false],
  [`${TIME}999999`, TIME, false],
  ["04/03/2025 14:05:06", NaN, false],
  [12.5, NaN, false],
])("parses the time %s", (value, time, lacksZone) => {
  const parser = new ExportTimeParser();
  expect([Math.floor(parser.parseTime(value)), parser.lacksZone]).toEqual([time, lacksZone]);
});

test("parses a field mapping, and rejects an unknown field", () => {
  const mapping = { text: "body", time: "Date, local" };
  expect(parseFieldMapping(formatFieldMapping(mapping))).toEqual(mapping);
  expect(() => parseFieldMapping("message=body")).toThrow("Expected FIELD=NAME");
});
