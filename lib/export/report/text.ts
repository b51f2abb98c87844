import { formatCount, sanitizeText } from "../../core/format";
import type { Finding } from "../../diagnose/model/finding";
import {
  SECTION_TITLES,
  describeSaving,
  describeTotalSaving,
  formatReportHeadline,
  listCollapsedSections,
} from "../document/action-text";
import { buildTableSection } from "../document/document";
import { VERDICT_LABELS } from "../document/report-text";
import { type Terminal, TerminalRenderer } from "../document/terminal-renderer";
import { API_LOAD_HEADING, buildApiLoadSection, describeApiRequests } from "./api-load-section";
import { type ExportedReport, isShortReport, listDetailedFindings } from "./exported-report";
import type { TextSection } from "./names";
import { buildPreamble, buildSkippedSection } from "./preamble";
import { EXPLANATIONS_HEADING, buildCollapsedSection, listExplanations } from "./sections";
import { buildCallSiteSection, buildSourceSection } from "./source-sections";
import { LOG_LEVEL_COLUMNS, PATTERN_COLUMNS, formatFindingSummary } from "./tables";

export const TEXT_TOP = 15;
/** With these limits, the first screen has about 40 lines. */
const FIRST_SCREEN = { maxFixCount: 6, linesPerFix: 3, minDecideCount: 3, fixAndDecideLines: 18 };
const MAX_API_ROWS = 10;
const MAX_SKIPPED_ROWS = 5;
const INDENT = "    ";
const SENTENCE_BOUNDARY = /(?<=\.) (?=[A-Z](?:[^`]*`[^`]*`)*[^`]*$)/;

/** Renders the first screen, and then the sections of `expand`. A short report also has its findings and patterns. */
export function* renderText(
  report: ExportedReport,
  terminal: Terminal,
  expand: TextSection[] = [],
): Generator<string> {
  const { name, actions } = report;
  const renderer = new TerminalRenderer(terminal);
  const isShort = isShortReport(report);
  const isExpanded = (section: TextSection): boolean =>
    expand.includes(section) ||
    expand.includes("all") ||
    (isShort && ["patterns", "api", "files"].includes(section));
  const detailedFindings = isShort || isExpanded("actions") ? listDetailedFindings(report) : [];

  yield* renderer.renderDocument({ title: name, blocks: buildPreamble(report) });
  yield `\n${renderer.wrapText(renderer.colors.bold(formatReportHeadline(report)))}`;
  yield* renderActions(report, renderer, detailedFindings.length === 0);
  yield* renderCollapsedSections(report, renderer);
  if (report.apiLoad && !isExpanded("api"))
    yield renderer.wrapText(
      `${renderer.colors.bold(`${API_LOAD_HEADING}:`)} ${renderer.renderProse(`${describeApiRequests(report.apiLoad)}. \`--expand api\``)}`,
    );
  if (!isShort && expand.length === 0) {
    const prose =
      "More: `--finding ID` for a cause and its fix, or `--expand actions,patterns,call-sites,files`.";
    yield `\n${renderer.renderBlock({ prose, status: "muted" })}`;
  }

  if (detailedFindings.length > 0) yield renderer.renderBlock({ heading: "Findings" });
  yield* detailedFindings.map((finding, index) => renderFinding(finding, index, renderer));
  for (const { section } of listCollapsedSections(actions))
    if (isExpanded(section)) yield* renderer.renderBlocks(buildCollapsedSection(report, section));
  if (isExpanded("patterns")) yield* renderPatterns(report, renderer);
  if (isExpanded("call-sites")) yield* renderer.renderBlocks(buildCallSiteSection(report));
  yield* renderer.renderBlocks(buildSourceSection(report));
  if (isExpanded("api")) yield* renderer.renderBlocks(buildApiLoadSection(report.apiLoad, MAX_API_ROWS));
  if (isExpanded("files")) yield* renderer.renderBlocks(buildSkippedSection(report, MAX_SKIPPED_ROWS));
}

function* renderActions(
  { actions }: ExportedReport,
  renderer: TerminalRenderer,
  showsAdvice: boolean,
): Generator<string> {
  const { red, yellow, green, bold, dim } = renderer.colors;
  const { maxFixCount, linesPerFix, minDecideCount, fixAndDecideLines } = FIRST_SCREEN;
  const fixCount = Math.min(actions.fix.length, maxFixCount);
  const decideCount = Math.max(minDecideCount, fixAndDecideLines - linesPerFix * fixCount);
  const renderRow = ({ id, title, namespace, stateUnknown }: Finding, prefix = ""): string => {
    const text = [prefix + title, stateUnknown && "state unknown", namespace].filter(Boolean).join(" · ");
    return `  ${dim(id)}  ${renderer.truncateLine(text, id.length + 4)}\n`;
  };
  const renderOmitted = (count: number): string[] =>
    count > 0
      ? [`  ${dim(renderer.renderProse(`And ${formatCount(count)} more: \`--expand actions\``))}\n`]
      : [];

  if (actions.fix.length > 0) yield `\n${bold(red(SECTION_TITLES.fix))}\n`;
  for (const finding of actions.fix.slice(0, fixCount)) {
    yield renderRow(finding);
    const [advice = ""] = finding.fix.split(SENTENCE_BOUNDARY, 1);
    if (showsAdvice) yield renderer.wrapText(renderer.renderProse(advice), INDENT);
  }
  yield* renderOmitted(actions.fix.length - fixCount);

  if (actions.decide.length > 0) yield `\n${bold(yellow(SECTION_TITLES.decide))}\n`;
  yield* actions.decide.slice(0, decideCount).map((finding) => renderRow(finding));
  yield* renderOmitted(actions.decide.length - decideCount);

  if (actions.quiet.length > 0)
    yield `\n${bold(green(SECTION_TITLES.quiet))}  ${dim(describeTotalSaving(actions))}\n`;
  yield* actions.quiet.map((finding) => renderRow(finding, `${describeSaving(finding.saving)}  `));
}

function renderCollapsedSections({ actions }: ExportedReport, renderer: TerminalRenderer): string[] {
  const lines = listCollapsedSections(actions).map(({ section, title, summary }) =>
    renderer.wrapText(
      `${renderer.colors.bold(`${title}:`)} ${renderer.renderProse(`${summary}. \`--expand ${section}\``)}`,
    ),
  );
  return lines.length > 0 ? ["\n", ...lines] : [];
}

function* renderPatterns(
  { patterns, logLevels }: ExportedReport,
  renderer: TerminalRenderer,
): Generator<string> {
  yield* renderer.renderBlocks(buildTableSection("Noisiest patterns", PATTERN_COLUMNS, patterns));
  const explanations = listExplanations(patterns);
  if (explanations.length > 0) yield renderer.renderBlock({ heading: EXPLANATIONS_HEADING });
  for (const { prose, link } of explanations)
    yield `${renderer.renderBlock({ list: [prose] })}  ${renderer.colors.dim(sanitizeText(link))}\n`;
  const raisedLevels = logLevels.filter(
    ({ status, declared }) => status === "not applied" || declared !== "Normal",
  );
  yield* renderer.renderBlocks(buildTableSection("Raised log levels", LOG_LEVEL_COLUMNS, raisedLevels));
}

function renderFinding(finding: Finding, index: number, renderer: TerminalRenderer): string {
  const { id, verdict, title, cause, fix, commands, verify, link } = finding;
  const { red, yellow, green, bold, dim } = renderer.colors;
  const label = { fix: red, review: yellow, quiet: green }[verdict](VERDICT_LABELS[verdict].toUpperCase());
  return [
    `\n${`${index + 1}.`.padEnd(INDENT.length)}${bold(`${label}  ${sanitizeText(title)}`)}\n`,
    renderer.wrapText(dim(sanitizeText(`${formatFindingSummary(finding)} · ${id}`)), INDENT),
    renderer.wrapText(`${bold("Cause:")} ${renderer.renderProse(cause)}`, INDENT),
    renderer.wrapText(`${bold("Fix:")} ${renderer.renderProse(fix)} ${sanitizeText(link ?? "")}`, INDENT),
    // Commands are never wrapped, so that they can be copied.
    ...[...commands, { purpose: "Verify", command: verify }].map(
      ({ purpose, command }) =>
        `${INDENT}${dim(`# ${sanitizeText(purpose)}`)}\n${INDENT}${sanitizeText(command)}\n`,
    ),
  ].join("");
}
