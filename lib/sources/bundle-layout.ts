import type { Identifier, IdentifierKind } from "../parse/kubernetes/identifiers";
import { BUNDLE_LAYOUTS, type ContentKind, UNMATCHED_PATH } from "./layouts";
import type { SkipCode } from "./skip-reasons";

/** The values of the `{name}` placeholders in a path template. */
export type PathNames = Partial<Record<string, string>>;

/** The classification of a path. `kind` can be "anything" only for a file that the user named explicitly. */
export interface FileRole {
  kind: ContentKind | "anything";
  names: PathNames;
}

export interface BundleMember {
  path: string;
  role: FileRole;
}

const OBJECT_NAME = "[^/_]{1,253}?";
/** Regexes of the placeholders that do not match `OBJECT_NAME`. */
const NAME_PATTERNS: Record<string, string> = {
  unit: "[^/]{1,253}?",
  id: "[\\da-f-]{32,64}",
  containerId: "[\\da-f]{12,64}",
  number: "\\d{1,20}",
  caseNumber: "\\d{6,12}",
  date: "\\d{4}-\\d\\d-\\d\\d",
  timeOfDay: "\\d\\d_\\d\\d_\\d\\d",
  phase: "termination|startup",
  bare: "[^/.]+",
};
const GLOB_TO_REGEX: Record<string, string> = {
  "**": ".*",
  "*": "[^/]{0,255}",
  "[": "(?:",
  "]": ")?",
  ".": "\\.",
};

function compilePathTemplate(template: string): RegExp {
  const names = new Set<string>();
  const source = template.replace(
    /\{(\w+)(?::([^}]+))?\}|\*\*|[*[\].]/g,
    (token, name?: string, choices?: string) => {
      if (!name) return GLOB_TO_REGEX[token]!;
      if (names.has(name)) return `\\k<${name}>`;
      names.add(name);
      return `(?<${name}>${choices ?? NAME_PATTERNS[name] ?? OBJECT_NAME})`;
    },
  );
  return new RegExp(`/${source}$`);
}

const PATH_RULES = Object.values(BUNDLE_LAYOUTS).flatMap((layout) =>
  Object.entries(layout).map(([template, target]) => ({ pattern: compilePathTemplate(template), target })),
);
const COMPRESSION_SUFFIX = /(?:\.(?:gz|xz|zst|bz2)){1,4}$/;
const CLUSTER_SCOPED = /(?:^|\/)cluster-scoped-resources\/([^/]+)\/([^/]+?)(?:\/[^/]+)?\.yaml$/;

export function stripCompressionSuffix(path: string): string {
  return path.replace(COMPRESSION_SUFFIX, "");
}

/** support-bundle-kit names a previous log `logs/NAMESPACE/POD/CONTAINER.log.1`, and sosreport appends `_-p`. */
const PREVIOUS_LOG =
  /(?:^|[/._-])previous(?:\.insecure)?(?:\.log|\.txt)?$|_-p$|(?:^|\/)logs(?:\/[^/]+){3}\.log\.1$/;

/** True if `path` is that of the log of a container's previous instance. */
export function isPreviousLog(path: string): boolean {
  return PREVIOUS_LOG.test(stripCompressionSuffix(path));
}

/** Returns the role of `path`, or its skip code. `root`, the bundle's own path, never causes a skip. */
export function classifyPath(path: string, root = ""): FileRole | { skip: SkipCode } {
  const relativePath = `/${stripCompressionSuffix(path)}`;
  const rootedPath = `/${root}${relativePath.slice(1)}`;
  for (const { pattern, target } of PATH_RULES) {
    const match = pattern.exec(typeof target === "string" ? rootedPath : relativePath);
    if (match) return typeof target === "string" ? { kind: target, names: { ...match.groups } } : target;
  }
  // The compression suffix can be the only hint, as in `must-gather.local.gz`.
  return relativePath.length <= path.length ? { kind: "maybe", names: {} } : UNMATCHED_PATH;
}

/**
 * Returns the `root` for the members of the archive at `archivePrefix`. Only support-bundle-kit's `nodes/NODE.zip` has
 * one: the name of any other archive would be taken for a namespace or a pod.
 */
export function getArchiveRoot(archivePrefix: string): string {
  return /(?:^|\/)nodes\/[^/]+\.zip\/$/.test(archivePrefix) ? archivePrefix : "";
}

const EXPLICIT_PATH_KINDS: FileRole["kind"][] = [
  "container log",
  "node log",
  "operator resources",
  "cluster version",
];

/** Classifies a file that the user named. It is never skipped, but `path` can still identify its emitter. */
export function classifyExplicitPath(path: string): FileRole {
  const role = classifyPath(path);
  return "kind" in role && EXPLICIT_PATH_KINDS.includes(role.kind) ? role : { kind: "anything", names: {} };
}

/** Returns `plural.group` if `path` is that of a cluster-scoped resource. */
export function parseClusterScopedResource(path: string): string | undefined {
  const match = CLUSTER_SCOPED.exec(path);
  return match ? `${match[2]}.${match[1]}` : undefined;
}

export function containsObjects({ kind }: FileRole): boolean {
  return ["events", "pods", "operator resources", "cluster version", "cluster state", "identifiers"].includes(
    kind,
  );
}

/** Capture group 1 is the name. */
const IDENTIFIER_PATTERNS: [IdentifierKind, RegExp][] = [
  ["namespace", /(?:^|\/)(?:namespaces|yamls\/namespaced)\/([a-z\d-]{1,63})(?:\/|\.yaml$)/],
  ["namespace", /(?:^|\/)cluster-resources\/(?:pods|events)\/(?!.*-errors\.)([a-z\d-]{1,63})\.json$/],
  ["node", /(?:^|\/)core\/nodes\/([a-z\d.-]{1,253})\.yaml$/],
  ["node", /(?:^|\/)nodes\/([a-z\d.-]{1,253})(?:\.zip$|\/(?:journal|[^/]+_logs_[^/]+)$)/],
  ["user", /(?:^|\/)user\.openshift\.io\/users\/([^/]{1,253})\.yaml$/],
];

/** Identifiers in the path of a bundle's file. They cover objects that are never parsed. */
export function findPathIdentifiers(path: string): Identifier[] {
  return IDENTIFIER_PATTERNS.flatMap(([kind, pattern]) => {
    const name = pattern.exec(path)?.[1];
    return name ? { kind, name } : [];
  });
}
