import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { renderRuleReference } from "../../../test/rule-reference";
import { ENTRIES } from "../../catalog/entries";
import { listRules } from "./registry";

const NOT_A_RULE = /^(?:fault-rule|known-issues|registry)\./;

test("docs/rules.md matches the rules' documentation", async () => {
  await expect(renderRuleReference(listRules())).toMatchFileSnapshot("../../../docs/rules.md");
});

test("every rule file is registered and has a test file", () => {
  const fileNames = readdirSync(new URL(".", import.meta.url)).filter((name) => !NOT_A_RULE.test(name));
  const names = new Set(listRules().map(({ id }) => id.replace(/^unexplained-.*/, "unexplained")));
  expect(fileNames.sort()).toEqual([...names].flatMap((name) => [`${name}.test.ts`, `${name}.ts`]).sort());
});

test("every rule that the catalog names exists", () => {
  const ruleIds = listRules().map(({ id }) => id);
  expect(ENTRIES.filter(({ rule }) => rule && !ruleIds.includes(rule))).toEqual([]);
});
