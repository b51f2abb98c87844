import fc from "fast-check";
import { expect, test } from "vitest";
import type { ExportRecord } from "../../parse/exports/record-mapper";
import { ReorderBuffer } from "./reorder-buffer";

const CAPACITY_BYTES = 8000;

/** Returns the texts that a small buffer emits for each stream, in order. */
function reorderRecords(records: { streamKey: string; time: number; text: string }[]) {
  const texts: Record<string, string[]> = {};
  const buffer = new ReorderBuffer(
    {
      addRecords(streamKey, sorted, bytes) {
        (texts[streamKey] ??= []).push(...sorted.map(({ start, end }) => bytes.toString("utf8", start, end)));
      },
      releaseBytes() {},
    },
    CAPACITY_BYTES,
  );
  records.forEach((record, index) =>
    buffer.addRecord(record.streamKey, { ...record, sequence: 0 } as unknown as ExportRecord, index),
  );
  buffer.flush(true);
  return texts;
}

test("emits each record once, whatever its time", () => {
  const record = fc.record({
    streamKey: fc.constantFrom("a", "b", "c"),
    time: fc.oneof(fc.integer({ min: 1, max: 5000 }), fc.constant(NaN)),
    text: fc.string({ unit: "grapheme" }),
  });
  fc.assert(
    fc.property(fc.array(record, { maxLength: 400, size: "max" }), (records) => {
      const emitted = Object.entries(reorderRecords(records)).flatMap(([key, texts]) =>
        texts.map((text) => key + text),
      );
      expect(emitted.sort()).toEqual(records.map(({ streamKey, text }) => streamKey + text).sort());
    }),
  );
});

test("keeps each multi-line record whole in a sorted export that exceeds the buffer", () => {
  const lineCounts = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 30, maxLength: 80 });
  fc.assert(
    fc.property(lineCounts, fc.boolean(), fc.constantFrom(0, 1), (counts, isNewestFirst, lineIntervalMs) => {
      const traces = counts.map((count, index) =>
        Array.from({ length: count }, (_, line) => ({
          streamKey: "a",
          time: 1 + index * 2000 + line * lineIntervalMs,
          text: line === 0 ? `ERROR in job ${index};` : `\tat frame ${line} of ${index};`,
        })),
      );
      const output = reorderRecords(isNewestFirst ? traces.flat().reverse() : traces.flat()).a!.join("");
      for (const trace of traces) expect(output).toContain(trace.map(({ text }) => text).join(""));
    }),
  );
});
