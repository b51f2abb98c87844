export interface Dependency {
  module: string;
  /** Null if the checkout has no metadata for `module`. */
  version: string | null;
}

/** A line of the checkout that `--source` names. */
export interface SourceLine {
  /** Relative to the checkout, with forward slashes. */
  path: string;
  line: number;
  /** The code, redacted and joined into one line. */
  statement: string;
}

/** The statement that writes the records of a pattern. */
export interface SourceLocation extends SourceLine {
  /** The verbosity or level that enables the statement, such as `V(4)` or `debug`; null if none was found. */
  gate: string | null;
  /** Null for the project's own code. */
  dependency: Dependency | null;
}

export function formatSourceLine({ path, line }: Pick<SourceLine, "path" | "line">): string {
  return `${path}:${line}`;
}
