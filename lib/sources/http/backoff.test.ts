import { expect, test } from "vitest";
import { parseRetryAfterMs } from "./backoff";

test.each([
  ["seconds", "3", 3000],
  ["zero", "0", 0],
  ["above the limit", "86400", 60_000],
  ["a past date", "Tue, 01 Jan 2002 00:00:00 GMT", 0],
  ["a distant date", "Fri, 01 Jan 2100 00:00:00 GMT", 60_000],
  ["text", "soon", undefined],
  ["no header", undefined, undefined],
])("parseRetryAfterMs: %s", (_name, header, expected) => {
  expect(parseRetryAfterMs(header)).toBe(expected);
});
