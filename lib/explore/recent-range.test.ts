import { expect, test } from "vitest";
import { resolveRecentRange } from "./recent-range";

const WINDOW = { start: 0, end: Date.parse("2025-03-04T12:00:30Z") };

test.each([
  [
    "starts at a whole minute",
    { last: "5m", kind: "log" },
    { from: "2025-03-04T11:55:00.000Z", kind: "log" },
  ],
  ["is an hour", { last: "1h" }, { from: "2025-03-04T11:00:00.000Z" }],
  ["is no filter for all", { last: "all" }, {}],
  ["is ignored with an explicit range", { last: "5m", to: "time" }, { to: "time" }],
  ["is kept for the schema to reject if it is invalid", { last: "soon" }, { last: "soon" }],
])("last %s", (_name, params, expected) => {
  expect(resolveRecentRange(params, WINDOW)).toEqual(expected);
});
