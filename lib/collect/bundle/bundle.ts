import { formatCount } from "../../core/format";
import type { AuditFile } from "../../mine/api-load/audit-usage";
import type { LoadSummaries } from "../../mine/model/summary";
import type { ClusterEvent } from "../../parse/kubernetes/event";
import type { Identifier } from "../../parse/kubernetes/identifiers";
import type { BundleMember } from "../../sources/bundle-layout";
import { type InputLimits, LimitError } from "../../sources/limits";
import type { Problem } from "../collected-data";
import type { ExportResult } from "./export-reader";
import type { EncodedStream, FileLog, FileResult } from "./file-result";
import { SkipList } from "./skip-list";
import { SpillBuffer } from "./spill-buffer";

const MAX_INTERNED_STRINGS = 50_000;

export interface BufferedStream extends Omit<EncodedStream, "groups"> {
  load: LoadSummaries;
}

export interface BufferedLog extends Omit<FileLog, "streams"> {
  streams: BufferedStream[];
}

export interface BundleFile extends BundleMember {
  /** The input that contains the file. Two inputs can have the same name, so compare by identity. */
  input: { name: string };
  size: number;
  logs: BufferedLog[];
  audit?: AuditFile;
  /** In file order. */
  parts: Omit<ExportResult, "logs" | "audit">[];
}

/** The results of reading all inputs, per file, before deduplication. */
export class Bundle {
  /** Files that were opened or are empty. */
  readonly files: BundleFile[] = [];
  readonly skipped = new SkipList();
  /** Errors of archives and directories. The error of a single file is in its `parts`. */
  readonly problems: Problem[] = [];
  /** The `plural.group` of each resource that is cluster-scoped according to its path. */
  readonly clusterScoped = new Set<string>();
  /** From the paths of all files, including skipped ones. Keyed by kind and name. */
  readonly pathIdentifiers = new Map<string, Identifier>();
  filesSeen = 0;
  /** The input that is being traversed. */
  currentInput = { name: "" };
  /** Latest modification time of the inputs. Relative timestamps are resolved against it. */
  savedAt?: number;
  private eventCount = 0;
  private readonly internedStrings = new Map<string, string>();

  constructor(
    private readonly limits: InputLimits,
    readonly spillBuffer = new SpillBuffer(),
  ) {}

  countFile(): void {
    if (++this.filesSeen > this.limits.files)
      throw new LimitError(`The input exceeds the limit of ${formatCount(this.limits.files)} files.`, {
        limit: "files",
        maximum: this.limits.files,
      });
  }

  addFile(member: BundleMember, size: number): BundleFile {
    const file = { ...member, input: this.currentInput, size, logs: [], parts: [] };
    this.files.push(file);
    return file;
  }

  addResult(file: BundleFile, { logs = [], audit, ...part }: FileResult): void {
    if (audit) {
      const { segments = [] } = file.audit ?? {};
      for (const { minute, bytes } of audit.segments)
        segments.push({ minute, load: this.spillBuffer.storeBytes(bytes) });
      file.audit = { segments, interval: audit.interval };
    }
    for (const log of logs)
      file.logs.push({ ...log, streams: log.streams.map((stream) => this.bufferStream(stream)) });
    for (const event of part.events ?? part.rows ?? []) this.internStrings(event);
    file.parts.push(part);
    this.eventCount += (part.events?.length ?? 0) + (part.rows?.length ?? 0);
    if (this.eventCount > this.limits.events)
      throw new LimitError(`The input exceeds the limit of ${formatCount(this.limits.events)} events.`, {
        limit: "events",
        maximum: this.limits.events,
      });
  }

  /** Saves memory: each event arrives with its own copy of strings that thousands of events share. */
  private internStrings(event: ClusterEvent): void {
    if (this.internedStrings.size > MAX_INTERNED_STRINGS) this.internedStrings.clear();
    const internString = (text: string): string =>
      this.internedStrings.get(text) ?? this.internedStrings.set(text, text).get(text)!;
    for (const key of ["namespace", "reason", "message", "reporter", "node"] as const)
      event[key] = internString(event[key]);
    for (const key of ["kind", "namespace", "name", "uid", "container"] as const)
      event.object[key] = internString(event.object[key]);
  }

  private bufferStream({ groups, ...stream }: EncodedStream): BufferedStream {
    return { ...stream, load: this.spillBuffer.store(groups) };
  }
}
