import { formatPlural } from "../../core/format";
import type { Finding } from "../../diagnose/model/finding";
import {
  ACTION_SECTIONS,
  SECTION_TITLES,
  describeSaving,
  describeTotalSaving,
  formatReportHeadline,
  listCollapsedSections,
} from "../document/action-text";
import { buildTableSection } from "../document/document";
import {
  escapeMarkdown,
  renderMarkdownBlock,
  renderMarkdownDocument,
  renderMarkdownProse,
} from "../document/markdown-blocks";
import { VERDICT_LABELS, describeAffectedWorkloads } from "../document/report-text";
import { buildApiLoadSection } from "./api-load-section";
import { type ExportedReport, listDetailedFindings } from "./exported-report";
import { buildPreamble, buildSkippedSection } from "./preamble";
import { EXPLANATIONS_HEADING, buildCollapsedSection, listExplanations } from "./sections";
import { buildCallSiteSection, buildSourceSection } from "./source-sections";
import {
  FINDING_COLUMNS,
  LOG_LEVEL_COLUMNS,
  PATTERN_COLUMNS,
  buildShellBlock,
  formatFindingSummary,
} from "./tables";

const MAX_DETAILED_FINDINGS = 25;

export function* renderMarkdown(report: ExportedReport): Generator<string> {
  const { name, actions, patterns, logLevels } = report;
  yield* renderMarkdownDocument({ title: `kubehush report: ${name}`, blocks: buildPreamble(report) });
  yield `**${escapeMarkdown(formatReportHeadline(report))}**\n\n`;
  yield* renderActions(report);

  const findings = listDetailedFindings(report);
  if (findings.length > 0) yield "## Findings\n\n";
  yield* findings.slice(0, MAX_DETAILED_FINDINGS).map(renderFinding);
  const remainingFindings = findings.slice(MAX_DETAILED_FINDINGS);
  yield* [
    ...buildTableSection(
      formatPlural(remainingFindings.length, "more finding"),
      FINDING_COLUMNS,
      remainingFindings,
    ),
    ...buildTableSection(
      `The ${formatPlural(patterns.length, "noisiest pattern")}`,
      PATTERN_COLUMNS,
      patterns,
    ),
  ].map(renderMarkdownBlock);

  const explanations = listExplanations(patterns);
  if (explanations.length > 0) yield renderMarkdownBlock({ heading: EXPLANATIONS_HEADING });
  yield* explanations.map(({ prose, link }) => `${renderMarkdownProse(prose)} ${renderLink(link)}\n\n`);
  yield* [
    ...buildCallSiteSection(report),
    ...buildSourceSection(report),
    ...buildTableSection("Log levels", LOG_LEVEL_COLUMNS, logLevels),
    ...buildApiLoadSection(report.apiLoad),
    ...buildSkippedSection(report),
    ...listCollapsedSections(actions).flatMap(({ section }) => buildCollapsedSection(report, section)),
  ].map(renderMarkdownBlock);
}

function* renderActions({ actions }: ExportedReport): Generator<string> {
  const describeAction = (finding: Finding): string =>
    `${finding.title} · ${describeAffectedWorkloads(finding)}`;
  const items = {
    fix: actions.fix.map(describeAction),
    decide: actions.decide.map(describeAction),
    quiet: actions.quiet.map(
      (finding) => `${describeAction(finding)} · saves ${describeSaving(finding.saving)}`,
    ),
  };
  for (const section of ACTION_SECTIONS) {
    if (items[section].length === 0) continue;
    yield renderMarkdownBlock({ heading: SECTION_TITLES[section] });
    yield `${items[section].map((item) => `- ${escapeMarkdown(item)}\n`).join("")}\n`;
  }
  if (actions.quiet.length > 0) yield renderMarkdownBlock({ prose: `${describeTotalSaving(actions)}.` });
  for (const { title, summary } of listCollapsedSections(actions))
    yield `**[${title}](#${title.toLowerCase().replaceAll(" ", "-")}):** ${summary}.\n\n`;
}

function renderLink(link: string): string {
  return `<${new URL(link).href}>`;
}

function renderFinding(finding: Finding, index: number): string {
  const { verdict, title, cause, fix, evidence, commands, verify, link } = finding;
  return [
    `### ${index + 1}. ${VERDICT_LABELS[verdict]}: ${escapeMarkdown(title)}\n\n`,
    `${escapeMarkdown(formatFindingSummary(finding))}\n\n`,
    `**Cause.** ${renderMarkdownProse(cause)}\n\n`,
    renderMarkdownBlock({ list: evidence }),
    `**Fix.** ${renderMarkdownProse(fix)}${link ? ` ${renderLink(link)}` : ""}\n\n`,
    renderMarkdownBlock(buildShellBlock([...commands, { purpose: "Verify", command: verify }])),
  ].join("");
}
