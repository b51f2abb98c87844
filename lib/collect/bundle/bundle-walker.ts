import { createReadStream } from "node:fs";
import { join, sep } from "node:path";
import { sumBy } from "../../core/arrays";
import { InputError, getErrorMessage } from "../../core/errors";
import type { FieldMapping } from "../../parse/exports/field-mapping";
import { redact } from "../../parse/secrets/redact";
import {
  ARCHIVE_HEAD_BYTES,
  detectArchiveReader,
  isArchiveOrCompressed,
  measureFileSize,
} from "../../sources/archives/archive";
import type { ArchiveFile } from "../../sources/archives/archive-file";
import {
  type BundleMember,
  classifyExplicitPath,
  classifyPath,
  findPathIdentifiers,
  getArchiveRoot,
  parseClusterScopedResource,
} from "../../sources/bundle-layout";
import { type Chunks, countBytes, peekStream } from "../../sources/chunks";
import { decompress } from "../../sources/codecs/decompress";
import { listDirectory, readFileHead } from "../../sources/directory";
import { type DecompressionBudget, MAX_PATH_LENGTH } from "../../sources/limits";
import type { SkipCode } from "../../sources/skip-reasons";
import type { Bundle, BundleFile } from "./bundle";
import { DeferredEventFiles } from "./deferred-event-files";
import type { FileInput, Input } from "./input";
import { type MemberPool, type ReadJob, sortForReading } from "./member-pool";
import { isTablePath } from "./select-export-reader";

export interface ReadProgress {
  input: string;
  bytes: number;
  totalBytes?: number;
}

export interface WalkOptions {
  onProgress?: (progress: ReadProgress) => void;
  /** The user's names for the fields of exports. */
  fieldMapping?: FieldMapping;
}

/** Content kinds that need a check of the magic bytes to rule out an archive. */
const MAY_BE_ARCHIVE: BundleMember["role"]["kind"][] = ["archive", "maybe", "anything"];

/** Traverses directories and nested archives, and submits each relevant file to the `MemberPool`. */
export class BundleWalker {
  private readonly deferredEventFiles = new DeferredEventFiles();

  constructor(
    private readonly bundle: Bundle,
    private readonly pool: MemberPool,
    private readonly budget: DecompressionBudget,
    private readonly options: WalkOptions,
  ) {}

  async readAll(inputs: Input[]): Promise<void> {
    for (const input of inputs) await this.readInput(input);
    await this.deferredEventFiles.readDeferred();
  }

  private async readInput(input: Input): Promise<void> {
    this.bundle.currentInput = input;
    if ("directory" in input) return this.readDirectory(input.name, input.directory);
    if ("open" in input) return this.readExplicitFile(input);
    try {
      for await (const { path, content } of input.files) {
        const countedContent = countBytes(content, (bytes) => this.budget.addCompressedBytes(bytes));
        // A path without a directory means that the user selected this file explicitly.
        if (path.includes("/")) {
          this.bundle.currentInput = input;
          await this.readArchiveFile({ path, content: countedContent }, "", 0);
        } else await this.readExplicitFile({ name: path, open: () => content });
      }
    } catch (error) {
      this.reportProblem(error, input.name, "the upload is cut short or damaged");
    }
  }

  private async readExplicitFile({ name, open, size, path = name, savedAt }: FileInput): Promise<void> {
    this.bundle.currentInput = { name };
    if (savedAt) this.bundle.savedAt = Math.max(savedAt, this.bundle.savedAt ?? 0);
    const reportProgress = this.createProgressReporter(name, size);
    const content = countBytes(open(), (bytes) => {
      this.budget.addCompressedBytes(bytes);
      reportProgress(bytes);
    });
    this.bundle.countFile();
    await this.readStream({ path: redact(name), role: classifyExplicitPath(path) }, content, 0, "");
  }

  private async readDirectory(name: string, directory: string): Promise<void> {
    // `root` classifies the files of a directory that is only part of a gather, such as one namespace.
    const root = `${directory.replaceAll(sep, "/")}/`;
    const pendingFiles = [];
    for (const entry of listDirectory(directory)) {
      if ("failure" in entry) {
        this.bundle.problems.push({ path: entry.path, reason: entry.failure });
        continue;
      }
      const member = this.registerFile(entry, "", root);
      if (typeof member === "string") this.bundle.skipped.add(member, entry.path, entry.size);
      else if (entry.size === 0) this.bundle.addFile(member, 0);
      else pendingFiles.push({ member, size: entry.size, file: join(directory, entry.path) });
    }
    const totalBytes = sumBy(pendingFiles, ({ size }) => size);
    this.budget.addCompressedBytes(totalBytes);
    const reportProgress = (this.pool.onFileProgress = this.createProgressReporter(name, totalBytes));
    for (const { member, size, file } of sortForReading(pendingFiles)) {
      // Reader threads open all other files themselves, which avoids a copy through the ring buffer.
      if (
        MAY_BE_ARCHIVE.includes(member.role.kind) &&
        isArchiveOrCompressed(readFileHead(file, ARCHIVE_HEAD_BYTES))
      )
        await this.readStream(
          member,
          countBytes(createReadStream(file, { highWaterMark: 1 << 18 }), reportProgress),
          0,
        );
      else if (this.deferredEventFiles.isRedundant(member)) this.bundle.addFile(member, size);
      else await this.pool.readFile(this.createJob(this.bundle.addFile(member, size)), file, size);
    }
  }

  private async readArchiveFile(file: ArchiveFile, prefix: string, depth: number): Promise<void> {
    const path = file.path.replaceAll("\\", "/").replace(/^(?:\.?\/)+/, "");
    const member = this.registerFile({ ...file, path }, prefix);
    if (typeof member === "string") {
      const displayPath = prefix + path.slice(0, MAX_PATH_LENGTH);
      return this.bundle.skipped.add(member, displayPath, await measureFileSize(file));
    }
    await this.deferredEventFiles.readOrDefer(member, file.content, async (content) => {
      if (file.size !== 0 && !this.deferredEventFiles.isRedundant(member))
        await this.readStream(member, content, depth);
      else this.bundle.addFile(member, await measureFileSize({ ...file, content }));
    });
  }

  /** `prefix` is prepended to the paths inside an archive. It is empty if the archive is the input itself. */
  private async readStream(
    member: BundleMember,
    raw: Chunks,
    depth: number,
    prefix = `${member.path}/`,
  ): Promise<void> {
    let size = 0;
    let content = countBytes(raw, (bytes) => (size += bytes));
    if (MAY_BE_ARCHIVE.includes(member.role.kind)) {
      const { head, stream } = await peekStream(decompress(content, this.budget), ARCHIVE_HEAD_BYTES);
      const readArchive = detectArchiveReader(head);
      if (readArchive)
        return this.readArchive(readArchive(stream, this.budget), member.path, prefix, depth + 1);
      content = stream;
    }
    const file = this.bundle.addFile(member, 0);
    await this.pool.readStream(this.createJob(file), content);
    file.size = size;
  }

  private async readArchive(
    files: AsyncIterable<ArchiveFile>,
    path: string,
    prefix: string,
    depth: number,
  ): Promise<void> {
    const { nesting } = this.budget.limits;
    this.bundle.filesSeen--;
    if (depth > nesting) {
      this.bundle.problems.push({
        path,
        reason: `archives are nested more than ${nesting} deep, which is the limit`,
      });
      return;
    }
    try {
      for await (const file of files) await this.readArchiveFile(file, prefix, depth);
    } catch (error) {
      this.reportProblem(error, path, "the archive is cut short or damaged");
    }
  }

  /** Counts and classifies a file. Returns the member, or its skip code. */
  private registerFile(
    { path, isLink, size }: Omit<ArchiveFile, "content">,
    prefix: string,
    root = getArchiveRoot(prefix),
  ): BundleMember | SkipCode {
    this.bundle.countFile();
    if (isLink) return "link";
    if (path.length > MAX_PATH_LENGTH) return "path-too-long";
    const resource = parseClusterScopedResource(root + path);
    if (resource) this.bundle.clusterScoped.add(resource);
    for (const identifier of findPathIdentifiers(path))
      this.bundle.pathIdentifiers.set(`${identifier.kind} ${identifier.name}`, identifier);
    const role = classifyPath(path, root);
    if ("skip" in role)
      return role.skip === "not-needed" && isTablePath(path)
        ? { path: redact(prefix + path), role: { kind: "maybe", names: {} } }
        : role.skip;
    this.deferredEventFiles.recordMember(role, size);
    return { path: redact(prefix + path), role };
  }

  private createJob(file: BundleFile): ReadJob {
    return {
      member: { path: file.path, role: file.role, fieldMapping: this.options.fieldMapping },
      onResult: (result) => this.bundle.addResult(file, result),
    };
  }

  private createProgressReporter(input: string, totalBytes?: number): (bytes: number) => void {
    let bytesRead = 0;
    return (bytes) => this.options.onProgress?.({ input, bytes: (bytesRead += bytes), totalBytes });
  }

  private reportProblem(error: unknown, path: string, description: string): void {
    if (error instanceof InputError) throw error;
    this.bundle.problems.push({ path, reason: `${description} (${getErrorMessage(error)})` });
  }
}
