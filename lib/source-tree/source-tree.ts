import { type Dirent, lstatSync, readFileSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { compareText } from "../core/arrays";
import { InputError, getErrorMessage } from "../core/errors";

export interface TreeLimits {
  /** A larger file is generated or bundled code, and is skipped. */
  maxFileBytes: number;
  maxTotalBytes: number;
  maxEntryCount: number;
}

const DEFAULT_LIMITS: TreeLimits = {
  maxFileBytes: 2 * 2 ** 20,
  maxTotalBytes: 2 ** 30,
  maxEntryCount: 1_000_000,
};

/** Hidden directories other than package stores, and tests, which quote messages and manifests that they do not ship. */
const SKIPPED_DIRECTORY = /^(?:\.(?!venv$|pnpm$).*|tests?|testdata|e2e|__tests__|__pycache__)$/;

/** Read-only access to a checkout. Paths are relative to its root, with forward slashes. No link is followed. */
export class SourceTree {
  /** The first reason for which a part of the tree was not searched. */
  problem: string | undefined;
  readFileCount = 0;
  private readBytes = 0;
  private readonly root: string;
  private readonly limits: TreeLimits;

  constructor(directory: string, limits: Partial<TreeLimits> = {}) {
    this.limits = { ...DEFAULT_LIMITS, ...limits };
    try {
      readdirSync(directory);
      this.root = realpathSync.native(directory);
    } catch (error) {
      throw new InputError(
        "read-failed",
        `Cannot read the source directory ${directory}: ${getErrorMessage(error)}`,
        { path: directory },
      );
    }
  }

  /** Yields the regular files in a deterministic order, until a limit is reached. */
  *listFiles(): Generator<string> {
    const { maxEntryCount, maxTotalBytes } = this.limits;
    const pendingDirectories = [""];
    let entryCount = 0;
    for (let directory; (directory = pendingDirectories.pop()) !== undefined;) {
      for (const entry of this.listEntries(directory)) {
        if (++entryCount > maxEntryCount || this.readBytes > maxTotalBytes) {
          this.problem ??= `the search stopped at its limit of ${maxEntryCount} directory entries or ${maxTotalBytes} bytes`;
          return;
        }
        if (entry.isFile()) yield directory + entry.name;
        else if (entry.isDirectory() && !SKIPPED_DIRECTORY.test(entry.name))
          pendingDirectories.push(`${directory}${entry.name}/`);
      }
    }
  }

  listEntries(directory: string): Dirent[] {
    const entries = this.access(directory, (path) => readdirSync(path, { withFileTypes: true })) ?? [];
    return entries.sort((a, b) => compareText(a.name, b.name));
  }

  /** Returns undefined unless `path` is a readable regular file of at most `maxFileBytes`. */
  readText(path: string): string | undefined {
    return this.access(path, (absolutePath) => {
      const stats = lstatSync(absolutePath);
      if (!stats.isFile() || stats.size > this.limits.maxFileBytes) return undefined;
      this.readBytes += stats.size;
      this.readFileCount++;
      return readFileSync(absolutePath, "utf8");
    });
  }

  /** Calls `read` only if `path` exists and none of its components is a link. */
  private access<Result>(path: string, read: (absolutePath: string) => Result): Result | undefined {
    const absolutePath = join(this.root, path.replace(/\/$/, ""));
    try {
      return realpathSync.native(absolutePath) === absolutePath ? read(absolutePath) : undefined;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code !== "ENOENT") this.problem ??= `${path} cannot be read (${code})`;
      return undefined;
    }
  }
}
