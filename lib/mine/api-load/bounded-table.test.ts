import { expect, test } from "vitest";
import { BoundedTable } from "./bounded-table";

test("keeps a frequent key that starts after the table is full", () => {
  const table = new BoundedTable<{ key: string; count: number }>(10, ({ count }) => count);
  const addKey = (key: string) => table.getOrCreate(key, () => ({ key, count: 0 })).count++;
  for (let index = 0; index < 100; index++) addKey(`early-${index}`);
  for (let index = 0; index < 100; index++) ["loop", "loop", `late-${index}`].forEach(addKey);
  expect(table.listEntries().length).toBeLessThanOrEqual(10);
  expect(table.listEntries()).toContainEqual({ key: "loop", count: 200 });
  expect(table.hasEvicted).toBe(true);
});
