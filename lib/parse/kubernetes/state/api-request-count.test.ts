import { dump, load } from "js-yaml";
import { expect, test } from "vitest";
import { buildRequestCount } from "../../../../test/api-load";
import { ApiRequestCountObject, pruneApiRequestCounts } from "./api-request-count";

test.each([
  ["plain names", {}],
  ["a user agent with spaces", { userAgent: "Mozilla/5.0 (X11; Linux)" }],
  ["an empty user agent", { userAgent: "" }],
  ["a user name that YAML quotes", { username: "oidc: a #b" }],
])("pruning does not change the counts of an object with %s", (_name, client) => {
  const object = buildRequestCount("pods.v1", { 3: 12, 4: 700 }, client);
  const yaml = dump(object, { seqNoIndent: true });
  const pruned = pruneApiRequestCounts(yaml);
  expect(pruned.length).toBeLessThan(yaml.length / 2);
  expect(ApiRequestCountObject.parse(load(pruned))).toEqual(ApiRequestCountObject.parse(object));
});
