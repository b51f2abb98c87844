import { StringDecoder } from "node:string_decoder";
import Papa from "papaparse";
import { CODE_FENCE, type DocumentReader, type DocumentSink, MAX_RECORD_BYTES } from "./document-sink";
import { type JsonObject, parseJson } from "./json-value";

/** A spreadsheet saves with semicolons in locales that have a decimal comma. */
export const CSV_DELIMITERS = [",", ";", "\t"];
/** Grafana can write this line before the header, for Excel. */
const DELIMITER_HINT = /^sep=.\r?\n/;

/** Converts each row of a CSV table to a document whose keys are the header's cells. */
export class CsvReader implements DocumentReader {
  /** Undefined until the header is read. */
  columns?: string[];
  private readonly decoder = new StringDecoder();
  private readonly parser: Papa.Parser;
  private pendingText = "";
  private rowNumber = 0;

  constructor(
    delimiter: string,
    private readonly sink: DocumentSink,
  ) {
    // A carriage return before the line feed is removed from the last cell, so both line endings can occur in a file.
    this.parser = new Papa.Parser({ delimiter, newline: "\n" });
  }

  write(chunk: Buffer): void {
    this.parseRows(this.decoder.write(chunk), false);
    if (this.pendingText.length <= MAX_RECORD_BYTES) return;
    this.sink.reportError(
      `row ${this.rowNumber + 1} exceeds ${MAX_RECORD_BYTES >> 20} MiB, or lacks a closing quote`,
    );
    this.pendingText = "";
  }

  end(): void {
    this.parseRows(`${this.decoder.end()}\n`, true);
  }

  private parseRows(text: string, isFinal: boolean): void {
    let input = this.pendingText + text;
    if (!this.columns) input = input.replace(DELIMITER_HINT, "");
    const { data, errors, meta } = this.parser.parse(input, 0, !isFinal) as Papa.ParseResult<string[]>;
    this.pendingText = input.slice(meta.cursor);
    // An error in the incomplete last row can be caused by the end of the chunk.
    const invalidRow = errors.find(({ row = 0 }) => row < data.length)?.row;
    if (invalidRow !== undefined)
      this.sink.reportError(`row ${this.rowNumber + invalidRow + 1} has an unmatched quote`);
    for (const cells of data) this.addRow(cells);
  }

  private addRow(cells: string[]): void {
    this.rowNumber++;
    const lastIndex = cells.length - 1;
    while (cells[lastIndex]!.endsWith("\r")) cells[lastIndex] = cells[lastIndex]!.slice(0, -1);
    if (lastIndex === 0 && ["", CODE_FENCE].includes(cells[0]!.trim())) return;
    const { columns } = this;
    if (!columns) return void (this.columns = cells.map(normalizeColumnName));
    if (cells.length !== columns.length)
      return this.sink.reportError(
        `row ${this.rowNumber} has ${cells.length} cells, but the header has ${columns.length}`,
      );
    // Concatenated exports repeat the header.
    const isHeader =
      cells[lastIndex]!.includes(columns[lastIndex]!) &&
      cells.every((cell, index) => normalizeColumnName(cell) === columns[index]);
    if (isHeader) return;
    const document: JsonObject = {};
    for (let index = 0; index <= lastIndex; index++) document[columns[index]!] = cells[index];
    // Grafana can write all labels to one cell.
    if (typeof document.labels === "string") document.labels = parseJson(document.labels) ?? document.labels;
    this.sink.addDocument(document, this.rowNumber);
  }
}

/** After a byte order mark, the parser takes the quotes as part of the cell. */
function normalizeColumnName(cell: string): string {
  return cell.trim().replace(/^"(.*)"$/, "$1");
}
