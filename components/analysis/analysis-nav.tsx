"use client";

import {
  Activity,
  BellOff,
  Boxes,
  CalendarClock,
  FileCode,
  GitCompareArrows,
  LayoutDashboard,
  type LucideIcon,
  PiggyBank,
  Rows3,
  SearchCheck,
  ShieldCheck,
  SlidersHorizontal,
  Tags,
  TriangleAlert,
} from "lucide-react";
import Link from "next/link";
import { useSearchParams, useSelectedLayoutSegment } from "next/navigation";
import type { ReactNode } from "react";
import { PRESENT_RANGE } from "@/lib/explore/recent-range";
import { pickFilterParams } from "../filter/filter-params";
import { type Params, parseSearchParams } from "../query/params";
import { paths } from "../query/paths";

/**
 * If `omittedParams` is set, the link carries the current filter without those parameters. Otherwise it
 * carries none.
 */
type NavItem = [
  label: string,
  icon: LucideIcon,
  path: (id: string, params?: Params) => string,
  drops?: string[],
];

const NAV_GROUPS: [title: string, entries: NavItem[]][] = [
  [
    "",
    [
      ["Overview", LayoutDashboard, paths.overview],
      ["Findings", SearchCheck, paths.findings, ["last"]],
    ],
  ],
  [
    "Rankings",
    [
      ["Emitters", Boxes, paths.emitters, []],
      ["Patterns", Rows3, paths.patterns, []],
      ["Call sites", FileCode, paths.callSites, ["kind", "reason"]],
      ["Event reasons", Tags, paths.reasons, ["kind"]],
      ["API load", Activity, paths.apiLoad],
    ],
  ],
  [
    "Details",
    [
      ["Events", CalendarClock, paths.events, ["kind", "last"]],
      ["Rare errors", TriangleAlert, paths.rareErrors, ["kind", "reason", "last"]],
      ["Log levels", SlidersHorizontal, paths.logLevels],
    ],
  ],
  [
    "Actions",
    [
      ["Triage", BellOff, paths.triage],
      ["Savings", PiggyBank, paths.savings, ["kind", "reason", "last"]],
      ["Compare", GitCompareArrows, paths.compare],
      ["Check", ShieldCheck, paths.check],
    ],
  ],
];

/** If `isLive`, the rankings open on the present until the user selects a time range. */
export function AnalysisNav({ analysisId, isLive }: { analysisId: string; isLive: boolean }): ReactNode {
  const currentPath = [paths.overview(analysisId), useSelectedLayoutSegment()].filter(Boolean).join("/");
  const filter = pickFilterParams(parseSearchParams(useSearchParams()));
  if (isLive && !filter.from && !filter.to) filter.last ??= PRESENT_RANGE;
  const omitFilterParams = (names: string[]): Params => ({
    ...filter,
    ...Object.fromEntries(names.map((name) => [name, undefined])),
  });
  return (
    <nav
      aria-label="Analysis"
      className="max-lg:border-line flex overflow-x-auto max-lg:-mx-4 max-lg:border-b max-lg:px-4 max-lg:py-2 lg:sticky lg:top-0 lg:flex-col lg:gap-4 lg:self-start lg:pt-6"
    >
      {NAV_GROUPS.map(([title, items]) => (
        <div key={title} className="flex gap-0.5 lg:flex-col">
          {title && <p className="text-muted px-2.5 pb-1 text-xs max-lg:hidden">{title}</p>}
          {items.map(([label, Icon, buildPath, omittedParams]) => (
            <Link
              key={label}
              href={buildPath(analysisId, omittedParams && omitFilterParams(omittedParams))}
              prefetch={false}
              ref={buildPath(analysisId) === currentPath ? scrollIntoNav : undefined}
              aria-current={buildPath(analysisId) === currentPath ? "page" : undefined}
              className="text-muted hover:bg-line/50 hover:text-ink aria-[current]:bg-accent/10 aria-[current]:text-accent flex items-center gap-2.5 rounded-lg px-2.5 py-1.5 font-medium whitespace-nowrap -outline-offset-2"
            >
              <Icon aria-hidden className="size-4 shrink-0" />
              {label}
            </Link>
          ))}
        </div>
      ))}
    </nav>
  );
}

/** On a narrow screen the navigation scrolls horizontally, so `link` may be outside the viewport. */
function scrollIntoNav(link: HTMLElement | null): void {
  link?.closest("nav")!.scrollTo({ left: link.offsetLeft - innerWidth / 3 });
}
