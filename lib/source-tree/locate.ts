import type { Report } from "../analysis/report";
import { listUnique } from "../core/arrays";
import type { Finding } from "../diagnose/model/finding";
import type { Pattern } from "../mine/patterns/pattern";
import { DependencyResolver } from "./dependencies";
import { ManifestSearch } from "./manifest-search";
import { listCoincidentalMatches } from "./other-programs";
import type { SourceTree } from "./source-tree";
import { StatementSearch } from "./statement-search";

/** Returns `report` with the locations of its patterns and manifests in `tree`, which replace any earlier ones. */
export function locateInSourceTree(report: Report, tree: SourceTree): Report {
  const statementSearch = new StatementSearch(report.patterns);
  const manifestSearch = new ManifestSearch(
    listUnique(report.findings.flatMap(({ strayNamespaceObjects = [] }) => strayNamespaceObjects)),
  );
  for (const path of tree.listFiles()) {
    const searches = [statementSearch, manifestSearch].filter((search) => search.isCandidateFile(path));
    const text = searches.length > 0 && tree.readText(path);
    if (text) for (const search of searches) search.searchFile(path, text);
  }

  const { problem, readFileCount } = tree;
  const matches = statementSearch.selectMatches(!problem);
  for (const pattern of listCoincidentalMatches(report.patterns, matches)) matches.delete(pattern);
  const resolver = new DependencyResolver(tree);
  const locatePattern = (pattern: Pattern): Pattern => {
    const match = matches.get(pattern);
    if (!match) return pattern.sourceLocation ? { ...pattern, sourceLocation: undefined } : pattern;
    const { path, line, statement, gate } = match;
    const dependency = resolver.resolveDependency(path);
    return { ...pattern, sourceLocation: { path, line, statement, gate, dependency } };
  };
  const locateManifests = (finding: Finding): Finding => ({
    ...finding,
    manifestLocations: finding.strayNamespaceObjects?.flatMap((object) =>
      manifestSearch.selectLocations(object, !problem),
    ),
  });
  return {
    ...report,
    sourceSearch: { readFileCount, problem },
    findings: report.findings.map(locateManifests),
    patterns: report.patterns.map(locatePattern),
  };
}
