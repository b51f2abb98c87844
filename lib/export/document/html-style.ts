import { SafeHtml } from "./safe-html";

export const LAYER_COLORS = ["#4f6bed", "#14a3a3", "#e08a1e", "#c2558f", "#7d5bd0", "#5a9e3c", "#aab2c0"];

export const STYLE = new SafeHtml(`
:root { color-scheme: light dark; --text: #161b26; --muted: #596273; --line: #e1e5ec; --well: #f4f6f9;
  --fix: #b4232c; --review: #8a5a00; --quiet: #17724a; }
@media screen and (prefers-color-scheme: dark) {
  :root { --text: #e8ebf2; --muted: #9aa4b6; --line: #2b3242; --well: #1b212e; --fix: #ff8a8f; --review: #f0bd5a; --quiet: #62d3a0; }
}
body { max-width: 72rem; margin: 2.5rem auto; padding: 0 1.25rem; color: var(--text); font: 15px/1.55 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0.25rem 0; font-size: 1.6rem; line-height: 1.25; }
h2 { margin: 2.25rem 0 0.75rem; font-size: 1.15rem; }
small, .muted { color: var(--muted); }
code, pre { font: 0.85em/1.5 ui-monospace, monospace; }
p code, li code { padding: 0.1em 0.3em; border-radius: 4px; background: var(--well); }
pre { padding: 0.75rem; border-radius: 6px; background: var(--well); white-space: pre-wrap; }
.finding, .warning { margin: 0.5rem 0; padding: 0.75rem 1rem; border: 1px solid var(--line); border-radius: 8px; break-inside: avoid; }
.section { margin: 0.75rem 0; }
.warning { border-color: var(--review); }
summary { cursor: pointer; }
.fix, .bad { color: var(--fix); } .review { color: var(--review); } .quiet, .good { color: var(--quiet); }
.good, .bad { font-weight: 600; }
table { width: 100%; border-collapse: collapse; font-size: 0.875rem; }
th, td { padding: 0.4rem 0.6rem; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
th { color: var(--muted); font-weight: 500; white-space: nowrap; }
td:not(.number) { min-width: 7rem; }
td.code { width: 50%; }
td svg { height: 2.5rem; }
figure { margin: 0; }
table:not(:has(tbody > tr:not([hidden]))), h2:has(+ table > tbody):not(:has(+ table > tbody > tr:not([hidden]))) { display: none; }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
svg { display: block; width: 100%; height: 9rem; border-bottom: 1px solid var(--line); }
.axis { display: flex; justify-content: space-between; }
.key { margin-right: 1rem; font-size: 0.8rem; white-space: nowrap; display: inline-block; }
search:not([hidden]) { position: sticky; top: 0; z-index: 1; display: flex; gap: 1rem; align-items: center; margin-top: 1.5rem; padding: 0.75rem 0; background: Canvas; }
input { flex: 1; min-width: 0; padding: 0.5rem 0.75rem; border: 1px solid var(--muted); border-radius: 6px; font: inherit; }
@page { margin: 14mm; }
@media print {
  :root { color-scheme: light; }
  body { max-width: none; margin: 0; padding: 0; font-size: 9.5pt; }
  search:not([hidden]) { display: none; }
  summary { list-style: none; }
  h2 { break-after: avoid; }
  figure, tr { break-inside: avoid; }
  th, td { padding: 0.2rem 0.3rem; }
  table { font-size: 8pt; }
}
`);
