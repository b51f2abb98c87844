import pc from "picocolors";
import wrapAnsi from "wrap-ansi";
import { sanitizeText } from "../../core/format";
import type { Block, Document, Table } from "./document";
import { splitProse } from "./report-text";

const MIN_TERMINAL_WIDTH = 60;
const MAX_PARAGRAPH_WIDTH = 120;
const MIN_CELL_WIDTH = 24;

export interface Terminal {
  columns: number;
  color: boolean;
}

/** Renders blocks for a terminal. Control characters in their text never reach the output. */
export class TerminalRenderer {
  readonly colors: ReturnType<typeof pc.createColors>;
  private readonly width: number;

  constructor({ columns, color }: Terminal) {
    this.colors = pc.createColors(color);
    this.width = Math.max(columns, MIN_TERMINAL_WIDTH);
  }

  renderDocument({ title, blocks }: Document): string[] {
    return [`${this.colors.bold(sanitizeText(title))}\n`, ...this.renderBlocks(blocks)];
  }

  renderBlocks(blocks: Block[]): string[] {
    return blocks.map((block) => this.renderBlock(block));
  }

  renderBlock(block: Block): string {
    const { bold, green, red, yellow, dim } = this.colors;
    if ("heading" in block) return `\n${bold(sanitizeText(block.heading))}\n`;
    if ("table" in block) return this.renderTable(block.table);
    if ("list" in block)
      return block.list.map((item) => `-${this.wrapText(this.renderProse(item), "  ").slice(1)}`).join("");
    // Code is never wrapped, so that it can be copied.
    if ("code" in block) return block.code.replace(/^.*/gm, (line) => `    ${sanitizeText(line)}`) + "\n";
    const colorize = block.status
      ? { good: green, bad: red, warning: yellow, muted: dim }[block.status]
      : String;
    return this.wrapText(colorize(this.renderProse(block.prose)));
  }

  renderProse(text: string): string {
    const { isColorSupported, cyan } = this.colors;
    return splitProse(sanitizeText(text))
      .map((part, index) => (index % 2 === 0 ? part : isColorSupported ? cyan(part) : `\`${part}\``))
      .join("");
  }

  wrapText(text: string, indent = ""): string {
    return `${wrapAnsi(text, Math.min(this.width, MAX_PARAGRAPH_WIDTH) - indent.length).replace(/^/gm, indent)}\n`;
  }

  /** Truncates `text` to the part of one line that follows `usedColumns`. */
  truncateLine(text: string, usedColumns: number): string {
    const [line, width] = [sanitizeText(text), this.width - usedColumns];
    return line.length <= width ? line : `${line.slice(0, width - 1).toWellFormed()}…`;
  }

  private renderTable({ columns, rows }: Table): string {
    const grid = [columns.map(({ title }) => title), ...rows.map((row) => row.map(sanitizeText))];
    const widths = columns.map((_, index) =>
      grid.reduce((maxWidth, cells) => Math.max(maxWidth, Math.min(cells[index]!.length, this.width)), 0),
    );
    // A number is never truncated, so its column keeps its width.
    const getTextWidths = (): number[] =>
      widths.map((width, index) => (columns[index]!.style === "number" ? 0 : width));
    for (let excess = widths.reduce((a, b) => a + b + 2) - this.width; excess > 0; excess--) {
      const textWidths = getTextWidths();
      const maxWidth = Math.max(...textWidths);
      if (maxWidth <= MIN_CELL_WIDTH) break;
      widths[textWidths.indexOf(maxWidth)]!--;
    }
    const fitCell = (text: string, index: number): string => {
      const cellWidth = widths[index]!;
      if (columns[index]!.style === "number") return text.padStart(cellWidth);
      if (text.length <= cellWidth) return text.padEnd(cellWidth);
      // Truncate the start of a name and the end of a message, to keep the distinctive part.
      return /^\S+$/.test(text) ? `…${text.slice(1 - cellWidth)}` : `${text.slice(0, cellWidth - 1)}…`;
    };
    const [header, ...lines] = grid.map((cells) => cells.map(fitCell).join("  ").trimEnd());
    return `${[this.colors.dim(header), ...lines].join("\n")}\n`;
  }
}
