import fc from "fast-check";
import { expect, test } from "vitest";
import { analyzeFileContent, listPatternDigests } from "../../../test/gathers";
import { PLAIN, POD } from "../../../test/samples";
import { detectFileType } from "../file-type";
import { LineSplitter } from "../text/line-splitter";
import { DescriptionReader } from "./event-description";
import type { EventRow } from "./event-row";

const TABLE = `Events:
  Type     Reason     Age                From     Message
  ----     ------     ----               ----     -------
  Warning  Unhealthy  90s (x75 over 2h)  kubelet  Readiness probe failed
`;
const DESCRIPTION = `Name:         ${POD}
Namespace:    shop
Annotations:  last-applied: {"apiVersion":"v1","kind":"Pod","spec":{}}
Node:         node-a/192.0.2.4
Volumes:
  settings:
    Name:      settings
    Optional:  false
${TABLE}`;

function parseRows(text: string) {
  const rows: EventRow[] = [];
  const reader = new DescriptionReader((row) => rows.push(row));
  const lines = new LineSplitter(reader);
  lines.write(Buffer.from(text));
  lines.end();
  reader.end();
  return rows;
}

test.each([
  ["kubectl describe", DESCRIPTION],
  ["oc describe, with tabs", DESCRIPTION.replace(/(?<=\S) {2,}/g, "\t")],
  ["lost padding", DESCRIPTION.replace(/(?<=\S) {2,}/g, " ")],
  ["an indented paste", DESCRIPTION.replace(/^/gm, "    ")],
  ["a prompt and a code fence", `\`\`\`\n$ kubectl describe pod\n${DESCRIPTION}\`\`\`\nIs it the probe?\n`],
  ["a table after 64 KiB", DESCRIPTION.replace("Events:", `${"    a: b\n".repeat(8000)}Events:`)],
  ["an object described twice", `${DESCRIPTION.replace("x75", "x60")}\n\n${DESCRIPTION}`],
])("counts the events of %s", async (_name, text) => {
  const report = await analyzeFileContent(text);
  expect(listPatternDigests(report)).toEqual(["75 shop/api/Unhealthy Readiness probe failed"]);
  expect(report.complete).toBe(true);
});

test.each([
  ["a table", TABLE, "description"],
  ["rows from grep", TABLE.split("\n")[3]!, "description"],
  ["a log that quotes a description", PLAIN + DESCRIPTION, "log"],
])("detects the type of %s", (_name, text, kind) => {
  expect(detectFileType(Buffer.from(text)).kind).toBe(kind);
});

test.each([
  ["one occurrence", "Normal  Pulled  0s  kubelet  ok", { count: 1, firstSeen: 0, lastSeen: 0 }],
  [
    "a count",
    "Normal  Pulled  1m5s (x9 over 2h)  kubelet  ok",
    { count: 9, firstSeen: -72e5, lastSeen: -65e3 },
  ],
  ["an unknown age", "Normal  Pulled  <unknown>  kubelet  ok", { lastSeen: null, message: "ok" }],
  ["no source", "Warning  Failed  5m     0/3 nodes fit", { reporter: "", message: "0/3 nodes fit" }],
  ["a host", "Normal  Pulled  5m  kubelet, node-b  ok", { reporter: "kubelet", node: "node-b" }],
  ["a reason with spaces", "Normal  Not ready  5m  ctl  ok", { reason: "Not ready" }],
  [
    "a field path",
    "Normal  Pulled  5m  ctl  spec.containers{app}: ok",
    { fieldPath: "spec.containers{app}", message: "ok" },
  ],
  [
    "a multiline message",
    "Warning  Failed  5m  ctl  exit 32\nOutput: denied",
    { message: "exit 32\nOutput: denied" },
  ],
])("parses a row with %s", (_name, row, expected) => {
  expect(parseRows(`${DESCRIPTION}  ${row}\n`)[1]).toMatchObject(expected);
});

test("attributes each table to its own object", () => {
  const objects = [
    "Name:  node-a\nRoles:  worker\n",
    "Name:  web\nNamespace:  bank\nStrategyType:  Recreate\n",
    "Name:  tls\nNamespace:  shop\nKind:  Certificate\nSpec:\n  Kind:  Issuer\n  Name:  ca\n",
    "",
  ];
  const rows = parseRows(objects.map((fields) => fields + TABLE).join(""));
  expect(rows.map(({ kind, namespace, objectName }) => `${kind} ${namespace}/${objectName}`)).toEqual([
    "Node /node-a",
    "Deployment bank/web",
    "Certificate shop/tls",
    " /",
  ]);
});

test("reports a table that it cannot parse as a problem", async () => {
  const { problems } = await analyzeFileContent(`${DESCRIPTION}\nName:  b\nEvents:\n  FirstSeen  Count\n`);
  expect(problems).toMatchObject([{ reason: "1 lines were not rows of the table" }]);
});

test("every row keeps its count and message", () => {
  const row = fc.record({ count: fc.integer({ min: 2, max: 1e9 }), message: fc.lorem({ maxCount: 9 }) });
  fc.assert(
    fc.property(fc.array(row), (rows) => {
      const lines = rows.map(
        ({ count, message }) => `  Normal  Sync  4m (x${count} over 9d)  ctl  ${message}\n`,
      );
      expect(parseRows(DESCRIPTION + lines.join("")).slice(1)).toMatchObject(rows);
    }),
  );
});
