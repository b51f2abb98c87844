import { expect, test } from "vitest";
import { CAPTURED_AT, analyzeScenarios } from "../../../test/gathers";
import { emitLogs, emitWarnings } from "../../../test/scenarios";
import { renderMarkdownDocument } from "../document/markdown-blocks";
import { buildBugReports } from "./bug-report";
import { prepareExport } from "./exported-report";
import { EXPORTERS } from "./exporters";
import type { ExportFormat } from "./names";
import { renderText } from "./text";

const UNSAFE_TEXT =
  "=cmd|failed <img src=x onerror=alert()> [a](http://evil.test) ``` \x1b]0;title\x07 \u202e @ada";
const report = {
  ...(await analyzeScenarios(
    emitLogs(30, `E a.go:1] ${UNSAFE_TEXT}`, { container: { image: "shop/api:2.4" } }),
    emitWarnings(60, "<b>Odd</b>", UNSAFE_TEXT),
  )),
  name: "<script>x</script>",
};
const renderReport = (format: ExportFormat) =>
  [...EXPORTERS[format].render(prepareExport(report, {}))].join("");

test("JSON contains the full report, with RFC 3339 timestamps", () => {
  const parsed = JSON.parse(renderReport("json"));
  expect(parsed).toMatchObject({
    schemaVersion: 1,
    complete: true,
    totals: report.totals,
    window: { end: new Date(CAPTURED_AT).toISOString() },
  });
  expect(parsed.patterns.map(({ id }) => id)).toEqual(report.patterns.map(({ id }) => id));
});

test("HTML escapes log text, and loads no external resources", () => {
  const page = renderReport("html");
  expect(page).toContain("&#60;img src=x");
  expect(page).not.toMatch(/<(?:img|b|link)\b|<script>x/);
});

const bugReport = buildBugReports(report, {}).flatMap(renderMarkdownDocument).join("");

test.each([
  ["a report", renderReport("md")],
  ["a bug report", bugReport],
])("the Markdown of %s has no unescaped markup outside code spans", (_, markdown) => {
  const outsideCode = markdown.replace(/\\./g, "").replace(/(`+)(?!`)[^]*?(?<!`)\1(?!`)/g, "");
  expect(outsideCode).toContain("keeps reporting");
  expect(outsideCode).not.toMatch(/[<[`@]|:\/\//);
});

test("a bug report has every section, the image and the call site", () => {
  expect(bugReport.match(/^## .*/gm)!.slice(0, 5)).toEqual([
    "## Versions",
    "## Evidence",
    "## Cause",
    "## Suggested fix",
    "## How to verify",
  ]);
  expect(bugReport).toContain("- Image: `shop/api:2.4`\n- Logged at: `a.go:1`");
});

test.each(["md", "html"] as const)(
  "a filtered report in %s states its filter, and omits other patterns",
  (format) => {
    const text = [...EXPORTERS[format].render(prepareExport(report, { filter: { kind: ["log"] } }))].join("");
    expect(text).toContain("Filtered by kind");
    expect(text).not.toContain("Odd");
  },
);

test("a filtered report does not list other workloads", () => {
  expect(JSON.stringify(prepareExport(report, { filter: { namespace: ["other"] } }))).not.toContain("shop");
});

test.each(["md", "html", "csv"] as const)("%s is safe to print to a terminal", (format) => {
  const unsafeReport = {
    ...report,
    patterns: report.patterns.map((pattern) => ({ ...pattern, workload: UNSAFE_TEXT })),
  };
  expect([...EXPORTERS[format].render(prepareExport(unsafeReport, {}))].join("")).not.toMatch(
    /(?![\n\t])[\p{Cc}\u202e]/u,
  );
});

test("CSV escapes formulas", () => {
  expect(renderReport("csv")).toContain("'=cmd|failed");
  expect(renderReport("csv")).not.toMatch(/,"?=/);
});

test("terminal output has no control characters, and tables fit the terminal width", () => {
  const text = [...renderText(prepareExport(report, {}), { columns: 100, color: false })].join("");
  expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  const table = text.slice(text.indexOf("Noisiest patterns")).split("\n");
  expect(Math.max(...table.map(({ length }) => length))).toBe(100);
});
