import * as z from "zod";
import { maxBy } from "../core/arrays";
import type { Dependency } from "../mine/patterns/source-location";
import type { SourceTree } from "./source-tree";

/** Splits a path after its innermost directory of third-party code. */
const DEPENDENCY_PATH = /^((?:.*\/)?(_?vendor|node_modules|(?:site|dist)-packages|third[_-]party)\/)(.+)$/;
const PackageManifest = z.object({ version: z.string() });

/** A dependency, and the prefix of its files within the directory of third-party code. */
type InstalledDependency = Dependency & { prefix: string };

export function isDependencyPath(path: string): boolean {
  return DEPENDENCY_PATH.test(path);
}

/** Finds the module and version of a file in the metadata of its package manager. */
export class DependencyResolver {
  private readonly installedByDirectory = new Map<string, InstalledDependency[]>();

  constructor(private readonly tree: SourceTree) {}

  /** Returns null for a file of the project. */
  resolveDependency(path: string): Dependency | null {
    const [, directory, directoryName, innerPath] = DEPENDENCY_PATH.exec(path) ?? [];
    if (!directory || !innerPath) return null;
    if (directoryName === "node_modules") return this.readNodePackage(directory, innerPath);
    const isGo = path.endsWith(".go");
    if (!this.installedByDirectory.has(directory))
      this.installedByDirectory.set(
        directory,
        isGo ? this.listGoModules(directory) : this.listPythonDistributions(directory),
      );
    const { module, version } = maxBy(
      this.installedByDirectory.get(directory)!.filter(({ prefix }) => innerPath.startsWith(prefix)),
      ({ prefix }) => prefix.length,
    ) ?? { module: innerPath.replace(isGo ? /\/[^/]*$/ : /\/.*/, ""), version: null };
    return { module, version };
  }

  private readNodePackage(directory: string, innerPath: string): Dependency {
    const module = innerPath.split("/", innerPath.startsWith("@") ? 2 : 1).join("/");
    try {
      const manifest = this.tree.readText(`${directory}${module}/package.json`) ?? "";
      return { module, version: PackageManifest.parse(JSON.parse(manifest)).version };
    } catch {
      return { module, version: null };
    }
  }

  /** Reads `modules.txt`, or else `go.mod`. A replaced module has the version of its replacement. */
  private listGoModules(directory: string): InstalledDependency[] {
    const text = this.tree.readText(`${directory}modules.txt`) ?? this.tree.readText(`${directory}../go.mod`);
    const entries = (text ?? "").matchAll(
      /^(?:# |require |replace |\t)(\S+)(?: (v\S+))?(?: => (\S+)(?: (v\S+))?)?/gm,
    );
    const modules = new Map<string, InstalledDependency>();
    for (const [, module = "", version, replacement, replacementVersion] of entries) {
      const fork = replacement === module ? "" : `${replacement} `;
      const resolvedVersion = replacement ? replacementVersion && fork + replacementVersion : version;
      modules.set(module, { prefix: `${module}/`, module, version: resolvedVersion ?? null });
    }
    return [...modules.values()];
  }

  /** An import name can differ from the name of its distribution, whose `RECORD` lists the installed files. */
  private listPythonDistributions(directory: string): InstalledDependency[] {
    return this.tree.listEntries(directory).flatMap(({ name }) => {
      const [, module, version] = /^(.+)-([^-]+)\.dist-info$/.exec(name) ?? [];
      if (!module || !version) return [];
      const files = this.tree.readText(`${directory}${name}/RECORD`)?.match(/^[^,\n]+\.py(?=,)/gm) ?? [];
      return files.map((prefix) => ({ prefix, module, version }));
    });
  }
}
