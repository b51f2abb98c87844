import { symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { analyzeFileContent, analyzeScenarios } from "../../test/gathers";
import { formatKlogLine } from "../../test/mining";
import { emitEvents } from "../../test/scenarios";
import { STRAY_NAMESPACE_LOOP, locateInFiles, placeAtLines, writeSourceTree } from "../../test/source-trees";
import { formatSourceLine } from "../mine/patterns/source-location";
import { detectLanguage, maskCode } from "./languages";
import { locateInSourceTree } from "./locate";
import { listManifests } from "./manifests";
import { SourceTree } from "./source-tree";
import { listStatements } from "./statements";

type Files = Record<string, string>;

const analyzeLines = (...lines: string[]) => analyzeFileContent(`${lines.join("\n")}\n`, "app.log");

async function locateLine(line: string, files: Files) {
  return locateInFiles(await analyzeLines(line), files).patterns[0]!.sourceLocation;
}

const SYNC_LINE = formatKlogLine("synced cart 17 in 3ms", "sync.go:40");
const SYNC_CALL = 'klog.Infof("synced cart %d in %v", id, elapsed)';
const JAVA_LINE =
  "2025-03-04 11:00:00.123  INFO 1 --- [main] c.e.shop.CartService : Reserved 3 items for cart 17";
const PYTHON_LINE = "2025-03-04 11:00:00,123 - shop.worker - INFO - Reserved 3 items for cart 17";
const PINO_LINE = '{"level":30,"time":1741086000000,"cart":17,"msg":"Reserved 3 items for cart 17"}';

test.each<[string, string, Files, string | undefined]>([
  ["a shifted line", SYNC_LINE, { "pkg/sync.go": placeAtLines({ 90: SYNC_CALL }) }, "pkg/sync.go:90"],
  [
    "the file with the literal, of two with one name",
    SYNC_LINE,
    { "a/sync.go": placeAtLines({ 40: 'klog.Info("cart deleted")' }), "b/sync.go": SYNC_CALL },
    "b/sync.go:1",
  ],
  [
    "the same line, of two equal statements",
    SYNC_LINE,
    { "sync.go": placeAtLines({ 38: SYNC_CALL, 40: SYNC_CALL }) },
    "sync.go:40",
  ],
  [
    "the only near one of equal statements",
    SYNC_LINE,
    { "sync.go": placeAtLines({ 44: SYNC_CALL, 300: SYNC_CALL }) },
    "sync.go:44",
  ],
  [
    "no choice between near equal statements",
    SYNC_LINE,
    { "sync.go": placeAtLines({ 44: SYNC_CALL, 60: SYNC_CALL }) },
    undefined,
  ],
  [
    "no choice between the line and a longer literal",
    SYNC_LINE,
    { "sync.go": placeAtLines({ 9: SYNC_CALL, 40: 'klog.Infof("synced %s", text)' }) },
    undefined,
  ],
  ["no choice between equal files", SYNC_LINE, { "a/sync.go": SYNC_CALL, "b/sync.go": SYNC_CALL }, undefined],
  [
    "a message after a second call site",
    formatKlogLine("pkg/cart.go:7: watch of carts failed", "sync.go:9"),
    { "sync.go": 'klog.Infof("%s: watch of %s failed", name, kind)' },
    "sync.go:1",
  ],
  ["no file of another name", SYNC_LINE, { "cart.go": SYNC_CALL }, undefined],
  ["no comment", SYNC_LINE, { "sync.go": `// ${SYNC_CALL}\n/*\n${SYNC_CALL}\n*/` }, undefined],
  ["no error value", SYNC_LINE, { "sync.go": SYNC_CALL.replace("klog.Infof", "fmt.Errorf") }, undefined],
  ["no prefix of the message", SYNC_LINE, { "sync.go": 'klog.Info("synced cart")' }, undefined],
  ["no test data", SYNC_LINE, { "testdata/sync.go": SYNC_CALL }, undefined],
  [
    "a nested Sprintf",
    SYNC_LINE,
    { "sync.go": 'log.Info(fmt.Sprintf("synced cart %d "+\n"in %v", id, elapsed))' },
    "sync.go:1",
  ],
  [
    "klog's structured form",
    formatKlogLine('"Cart synced" cart="shop/a" items=3', "sync.go:40"),
    { "sync.go": 'klog.InfoS("Cart")\nklog.InfoS("Cart synced", "cart", key)' },
    "sync.go:2",
  ],
  [
    "the directory of a zap caller",
    '{"level":"info","caller":"cart/sync.go:9","msg":"cart was synced","id":4}',
    { "cart/sync.go": 'log.Info("cart was synced")', "user/sync.go": 'log.Info("cart was synced")' },
    "cart/sync.go:1",
  ],
  [
    "go-kit's msg key",
    'level=info caller=sync.go:9 msg="cart was synced" id=4',
    { "sync.go": 'level.Info(l).Log("id", id, "msg", "cart was synced")' },
    "sync.go:1",
  ],
  [
    "a message that a helper wraps",
    formatKlogLine('"Unhandled Error" err="cart 4 is locked"', "sync.go:1", "E"),
    { "sync.go": 'runtime.HandleError(fmt.Errorf("cart %d is locked", id))' },
    "sync.go:1",
  ],
  [
    "a truncated message",
    formatKlogLine(
      `cart dump ${"lorem ipsum ".repeat(40)}with totals ${"dolor sit ".repeat(40)}`,
      "sync.go:9",
    ),
    { "sync.go": 'klog.Infof("cart dump %s with totals %s", a, b)' },
    "sync.go:1",
  ],
  [
    "SLF4J placeholders",
    JAVA_LINE,
    {
      "CartService.java": 'log.info("Reserved {} items for cart {}", n, id);',
      "Other.java": 'log.info("Reserved {} items for cart {}", n, id);',
    },
    "CartService.java:1",
  ],
  [
    "Java concatenation",
    JAVA_LINE,
    { "CartService.java": 'char c = \'"\';\nLOG.info("Reserved " + get("n") + " items for cart " + id);' },
    "CartService.java:2",
  ],
  [
    "Python's % format",
    PYTHON_LINE,
    { "shop/worker.py": 'log.info("Reserved %d items "\n  "for cart %(id)s", n)' },
    "shop/worker.py:1",
  ],
  [
    "an f-string after a docstring",
    PYTHON_LINE,
    {
      "w.py": `"""log.info("Reserved %d items for cart %d")"""\nlog.info(f'Reserved {n} items for cart {c["id"]}')`,
    },
    "w.py:2",
  ],
  [
    "a template literal after fields",
    PINO_LINE,
    {
      "cart.ts": 'const quote = /"/;\nlog.info({ cart: "a" }, `Reserved ${n} items for cart ${id}`);',
      "cart.test.ts": "log.info(`Reserved ${n} items for cart ${id}`)",
    },
    "cart.ts:2",
  ],
  [
    "console.log's arguments",
    "Reserved items for cart 17",
    { "cart.js": "console.log('Reserved items for cart', id);" },
    "cart.js:1",
  ],
  [
    "no short literal without a call site",
    "Error: cart 17",
    { "cart.js": "console.log(`Error: cart ${id}`);" },
    undefined,
  ],
])("locates %s", async (_, line, files, expected) => {
  const location = await locateLine(line, files);
  expect(location && formatSourceLine(location)).toBe(expected);
});

test("locates an event by its reason and message", async () => {
  const report = await analyzeScenarios(emitEvents(10, "CartSynced", "Synced cart 17 with the store"));
  const call = (reason: string) =>
    `r.Eventf(cart, "Normal", "${reason}", "Synced cart %d with the store", id)\n`;
  const { patterns } = locateInFiles(report, { "cart.go": call("CartCopied") + call("CartSynced") });
  expect(patterns[0]!.sourceLocation).toMatchObject({ path: "cart.go", line: 2 });
});

test("does not locate the one common message of another program", async () => {
  const otherLines = Array.from({ length: 12 }, (_, index) => formatKlogLine("ready", `module${index}.go:1`));
  const { patterns } = locateInFiles(await analyzeLines(SYNC_LINE, ...otherLines), { "sync.go": SYNC_CALL });
  expect(patterns.filter(({ sourceLocation }) => sourceLocation)).toEqual([]);
});

test.each<[string, string, string | null]>([
  ["no gate", SYNC_CALL, null],
  ["a chain over several lines", 'logger.V(4).\n\tWithName("a").\n\tInfof("synced cart %d in %v")', "V(4)"],
  ["a debug method", SYNC_CALL.replace("klog.Infof", "log.Debugf"), "debug"],
  ["an enclosing block", `if klog.V(6).Enabled() {\n\tfor {\n\t\t${SYNC_CALL}\n\t}\n}`, "V(6)"],
  ["an else block", `if klog.V(6).Enabled() {\n\tdump()\n} else {\n\t${SYNC_CALL}\n}`, null],
  ["a negated condition", `if !klog.V(6).Enabled() {\n\t${SYNC_CALL}\n}`, null],
  ["the previous statement", `klog.V(2).Info("a")\n${SYNC_CALL}`, null],
])("reads the gate of %s", async (_, code, gate) => {
  expect(await locateLine(SYNC_LINE, { "sync.go": code })).toMatchObject({ gate });
});

test.each<[string, string, Files, object | null]>([
  ["the project", SYNC_LINE, { "pkg/sync.go": SYNC_CALL }, null],
  [
    "the innermost Go module",
    SYNC_LINE,
    {
      "vendor/example.test/cart/v2/pkg/sync.go": SYNC_CALL,
      "vendor/modules.txt": "# example.test/cart v1.0.0\n# example.test/cart/v2 v2.3.0\n",
    },
    { module: "example.test/cart/v2", version: "v2.3.0" },
  ],
  [
    "a replaced Go module",
    SYNC_LINE,
    {
      "vendor/example.test/cart/sync.go": SYNC_CALL,
      "go.mod": "require example.test/cart v1.0.0\nreplace example.test/cart => example.test/fork v1.0.1\n",
    },
    { module: "example.test/cart", version: "example.test/fork v1.0.1" },
  ],
  [
    "a module without metadata",
    SYNC_LINE,
    { "vendor/example.test/cart/sync.go": SYNC_CALL },
    { module: "example.test/cart", version: null },
  ],
  [
    "an npm package",
    PINO_LINE,
    {
      "node_modules/@shop/cart/dist/a.js": "log.info(`Reserved ${n} items for cart ${id}`)",
      "node_modules/@shop/cart/package.json": '{"version":"4.1.0"}',
    },
    { module: "@shop/cart", version: "4.1.0" },
  ],
  [
    "a Python distribution",
    PYTHON_LINE,
    {
      ".venv/site-packages/shop/worker.py": 'log.info("Reserved %d items for cart %d")',
      ".venv/site-packages/shop_kit-2.0.dist-info/RECORD": "shop/worker.py,,\n",
    },
    { module: "shop_kit", version: "2.0" },
  ],
])("names the owner: %s", async (_, line, files, dependency) => {
  expect((await locateLine(line, files))!.dependency).toEqual(dependency);
});

test("redacts the statement", async () => {
  const code = 'klog.Infof("synced cart %d in %v", id, connect("postgres://cart:Zq81xLp0w@db/cart"))';
  expect((await locateLine(SYNC_LINE, { "sync.go": code }))!.statement).toBe(
    code.replace("Zq81xLp0w", "[redacted]"),
  );
});

describe("the tree", () => {
  test("follows no link to a file, a directory or metadata", async () => {
    const outside = writeSourceTree({ "sync.go": SYNC_CALL, "modules.txt": "# example.test v9.0.0\n" });
    const directory = writeSourceTree({ "vendor/example.test/sync.go": SYNC_CALL });
    symlinkSync(outside, join(directory, "linked"));
    symlinkSync(join(outside, "sync.go"), join(directory, "sync.go"));
    symlinkSync(join(outside, "modules.txt"), join(directory, "vendor/modules.txt"));
    const { patterns } = locateInSourceTree(await analyzeLines(SYNC_LINE), new SourceTree(directory));
    expect(patterns[0]!.sourceLocation).toMatchObject({
      path: "vendor/example.test/sync.go",
      dependency: { version: null },
    });
  });

  test("reads only the files that a call site names", async () => {
    const report = locateInFiles(await analyzeLines(SYNC_LINE), {
      "sync.go": SYNC_CALL,
      "a.go": "a",
      "b.yaml": "b",
    });
    expect(report.sourceSearch).toEqual({ readFileCount: 1 });
  });

  test("locates no shifted line after a limit ends the search", async () => {
    const directory = writeSourceTree({ "sync.go": SYNC_CALL, "z/sync.go": SYNC_CALL });
    const report = locateInSourceTree(
      await analyzeLines(SYNC_LINE),
      new SourceTree(directory, { maxEntryCount: 2 }),
    );
    expect(report.sourceSearch).toEqual({ readFileCount: 1, problem: expect.stringContaining("limit") });
    expect(report.patterns[0]!.sourceLocation).toBeUndefined();
  });

  test("rejects a path that is not a directory", () => {
    const path = join(writeSourceTree({ file: "" }), "file");
    expect(() => new SourceTree(path)).toThrow(
      expect.objectContaining({ code: "read-failed", values: { path } }),
    );
  });
});

describe("a stray namespace", async () => {
  const report = await analyzeScenarios(STRAY_NAMESPACE_LOOP);
  const createRole = (name = "cart-reader", namespace = "  namespace: shop\n") =>
    `kind: ClusterRole\nmetadata:\n  name: ${name}\n${namespace}`;

  test.each<[string, Files, string[]]>([
    ["the second document", { "a.yaml": `${createRole("other")}---\n${createRole()}` }, ["a.yaml:9"]],
    [
      "a template with actions",
      {
        "a.tmpl": createRole(
          '"cart-reader"',
          "{{- if .Namespace }}\n  namespace: {{.Namespace}}\n{{- end }}",
        ),
      },
      ["a.tmpl:5"],
    ],
    ["a templated name", { "a.yaml": createRole("{{ .Release.Name }}-reader") }, ["a.yaml:4"]],
    [
      "a list item",
      {
        "a.yaml":
          "items:\n- kind: Role\n  metadata:\n    name: cart-reader\n    namespace: shop\n- metadata:\n    namespace: shop\n    name: cart-reader\n  kind: ClusterRole\n",
      },
      ["a.yaml:7"],
    ],
    [
      "a flow mapping",
      { "a.yaml": "kind: ClusterRole\nmetadata: {name: cart-reader, namespace: {{ .Namespace }} }" },
      ["a.yaml:2"],
    ],
    [
      "JSON",
      {
        "a.json": JSON.stringify(
          [
            { kind: "Role", metadata: { name: "a" } },
            { kind: "ClusterRole", metadata: { name: "cart-reader", namespace: "shop" } },
          ],
          null,
          2,
        ),
      },
      ["a.json:12"],
    ],
    ["a Go raw string", { "a.go": `package a\nconst role = \`${createRole()}\`` }, ["a.go:5"]],
    [
      "a Python string",
      { "a.py": `ROLE = f"""\n${createRole("cart-reader", "  namespace: {namespace}")}"""` },
      ["a.py:5"],
    ],
    [
      "the original of generated code",
      {
        "a.yaml": createRole(),
        "bindata.go": `// Code generated by go-bindata. DO NOT EDIT.\nvar a = \`${createRole()}\``,
      },
      ["a.yaml:4"],
    ],
    [
      "no nested namespace",
      {
        "a.yaml": createRole("cart-reader", "  labels:\n    namespace: shop\nsubjects:\n- namespace: shop\n"),
      },
      [],
    ],
    [
      "no reference to the object",
      {
        "a.yaml":
          "kind: RoleBinding\nmetadata:\n  name: cart-reader\n  namespace: shop\nroleRef:\n  kind: ClusterRole\n  name: cart-reader\n",
      },
      [],
    ],
    ["no wholly templated name", { "a.yaml": createRole("{{ .Name }}") }, []],
    [
      "no template if the named manifest is correct",
      { "a.yaml": createRole("cart-reader", ""), "b.yaml": createRole("{{ .A }}-reader") },
      [],
    ],
  ])("is located in %s", (_, files, expected) => {
    const { findings } = locateInFiles(report, files);
    expect(findings.flatMap(({ manifestLocations = [] }) => manifestLocations.map(formatSourceLine))).toEqual(
      expected,
    );
  });
});

test("the parsers accept any text, and masking preserves offsets", () => {
  const token = fc.constantFrom(
    ...["log.Info(", "kind: A", "metadata:", "${", '"""', "/*", "- ", ..."\"'`()/\\{},+#\n a"],
  );
  const text = fc.array(token, { maxLength: 40 }).map((tokens) => tokens.join(""));
  fc.assert(
    fc.property(text, fc.constantFrom("a.go", "a.java", "a.py", "a.ts"), (code, path) => {
      const language = detectLanguage(path)!;
      expect(maskCode(code, language)).toHaveLength(code.length);
      for (const { end } of listStatements(code, language)) expect(end).toBeLessThanOrEqual(code.length);
      expect(listManifests(path, code)).toEqual([]);
    }),
  );
});
