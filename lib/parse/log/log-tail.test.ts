import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { LogTailReader } from "./log-tail";

const START = Date.parse("2025-03-04T11:00:00Z");
const repeatLines = (count: number, format: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => format(index)).flatMap((text) => text.split("\n"));
const REQUESTS = repeatLines(5000, (index) => `INFO served request ${index}`);

function readTail(lines: string[], { chunkSize = 1 << 16, hasTimestamps = true } = {}) {
  const prefix = (index: number) => (hasTimestamps ? `${new Date(START + index).toISOString()} ` : "");
  const bytes = Buffer.from(lines.map((line, index) => `${prefix(index)}${line}\n`).join(""));
  const reader = new LogTailReader();
  for (let offset = 0; offset < bytes.length; offset += chunkSize)
    reader.write(bytes.subarray(offset, offset + chunkSize));
  return reader.finish();
}

test.each([999, 1 << 16, 1 << 22])("keeps the last 10 records, in chunks of %i bytes", (chunkSize) => {
  expect(readTail(REQUESTS, { chunkSize })).toEqual({ lines: REQUESTS.slice(-10), endTime: START + 4999 });
});

const GOROUTINES = repeatLines(
  5000,
  (id) =>
    `\ngoroutine ${id} [select]:\ngopkg.in/pool%2ev2.run[...](0xc000)\n\t/src/pool.go:7 +0x1d\ncreated by main.main`,
);
const JAVA_FRAMES = repeatLines(3000, (index) => `\tat com.example.shop.Cart.load(Cart.java:${index})`);
const PYTHON_FRAMES = repeatLines(
  3000,
  (index) => `  File "/app/cart.py", line ${index}, in load\n    load()`,
);

test.each([
  ["a Go panic", ["panic: assignment to entry in nil map"], GOROUTINES, []],
  ["a klog fatal dump", ["F0304 11:00:00.000000       1 main.go:9] no config"], GOROUTINES, []],
  [
    "a Java exception",
    ['Exception in thread "main" java.lang.IllegalStateException: no pool'],
    JAVA_FRAMES,
    ["Caused by: java.net.ConnectException: refused"],
  ],
  ["a Python traceback", ["Traceback (most recent call last):"], PYTHON_FRAMES, ["KeyError: 'DB_HOST'"]],
])("keeps the headline of %s that is longer than the window", (_name, firstLines, frames, lastLines) => {
  for (const hasTimestamps of [true, false]) {
    const { lines } = readTail([...REQUESTS, ...firstLines, ...frames, ...lastLines], { hasTimestamps });
    expect(lines).toEqual(expect.arrayContaining([...firstLines, ...lastLines]));
    expect(lines.length).toBeLessThan(25);
  }
});

test("redacts secrets, including a key of many lines", () => {
  const keyLines = repeatLines(40, () => randomBytes(48).toString("base64"));
  const [begin, end] = ["BEGIN", "END"].map((word) => `-----${word} RSA PRIVATE KEY-----`);
  const text = readTail([begin!, ...keyLines, end!, "ERROR login failed password=hunter2x"]).lines.join("\n");
  expect(text).toContain("login failed password=[redacted]");
  for (const line of keyLines) expect(text).not.toContain(line);
});
