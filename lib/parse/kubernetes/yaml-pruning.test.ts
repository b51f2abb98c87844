import fc from "fast-check";
import { dump, load } from "js-yaml";
import { expect, test } from "vitest";
import * as z from "zod";
import { POD_OBJECT, createList, serializeYaml } from "../../../test/samples";
import { PodObject, parsePod } from "./pod";
import { createSchemaPruner } from "./yaml-pruning";

const prunePods = createSchemaPruner([PodObject]);
const container = {
  args: ["cat <<END\nlabels:\n  run -v=4\n\nvolumes:\nEND\n"],
  imagePullPolicy: "Always",
  name: "app",
  volumeMounts: [{ name: "UNREAD" }],
};
const POD = {
  ...POD_OBJECT,
  metadata: { annotations: { note: "UNREAD\n\nUNREAD\n" }, ...POD_OBJECT.metadata },
  spec: {
    containers: [container, { ports: [], name: "proxy" }],
    nodeName: "node-a",
    volumes: [{ name: "UNREAD" }],
  },
  status: {
    conditions: [{ message: "UNREAD", status: "True", type: "Ready" }],
    containerStatuses: [{ name: "app", ready: true, restartCount: 3 }],
    phase: "Running",
  },
};

test.each([
  ["a pod", POD, (document: unknown) => [document]],
  ["a list", createList([POD, POD]), (document: unknown) => (document as { items: unknown[] }).items],
])("removes only unused fields from %s", (_name, document, getPods) => {
  const pruned = prunePods(serializeYaml(JSON.parse(JSON.stringify(document))));
  expect(pruned).not.toContain("UNREAD");
  expect(getPods(load(pruned)).map(parsePod)).toEqual(getPods(document).map(parsePod));
  expect(parsePod(POD).containers[0]!.verbosity).toBeDefined();
});

test("pruning never changes what a schema reads", () => {
  const key = fc.constantFrom("a", "b", "c", "d.io/e", "Upper", "two words");
  const scalar = fc.constantFrom("", "x", "a: 1\n\nb:\n- c: 2\n", "# a:", "long ".repeat(40), 0, null);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      scalar,
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(key, tie("value")),
    ),
  }));
  const mapping = fc.dictionary(key, value);
  const Inner = z.object({ b: z.unknown().optional() });
  const Schema = z.object({ one: Inner, many: z.array(Inner) });
  const prune = createSchemaPruner([Schema]);
  fc.assert(
    fc.property(
      fc.record({ one: mapping, many: fc.array(mapping) }),
      fc.boolean(),
      (document, seqNoIndent) => {
        const text = dump(document, { seqNoIndent });
        expect(Schema.parse(load(prune(text)))).toEqual(Schema.parse(load(text)));
      },
    ),
  );
});
