import { getErrorMessage } from "../../core/errors";
import { type BundleMember, containsObjects } from "../../sources/bundle-layout";
import type { Chunks } from "../../sources/chunks";
import { type DecompressionBudget, LimitError } from "../../sources/limits";
import type { OnFileResult } from "./file-result";
import type { ReaderReply } from "./reader-protocol";
import {
  type ReaderThread,
  type StartReaderThread,
  startInlineReader,
  startWorkerReader,
} from "./reader-thread";
import { RingBuffer } from "./ring-buffer";
import type { MappedMember } from "./select-export-reader";

/** Large enough that a reader never waits for the sender, and small enough to keep memory use constant. */
const FILE_BACKLOG_BYTES = 2 << 20;
const RING_BYTES = 24 << 20;
const SLICE_BYTES = 1 << 18;

/** Each thread that parses objects must compile the parsers, so one parses them all, up to this backlog. */
const OBJECT_BACKLOG_BYTES = { file: 32 << 20, stream: RING_BYTES - 4 * SLICE_BYTES };

export interface ReadJob {
  member: MappedMember;
  onResult: OnFileResult;
}

interface PooledReader extends ReaderThread {
  backlogBytes: number;
  ring: RingBuffer;
  /** Unfinished jobs, oldest first. */
  jobs: ReadJob[];
}

/** Object files first, since they all go to one thread. Then by descending size, so threads finish together. */
export function sortForReading<File extends { member: BundleMember; size: number }>(files: File[]): File[] {
  const getPriority = ({ member }: File): number => Number(containsObjects(member.role));
  return files.toSorted((a, b) => getPriority(b) - getPriority(a) || b.size - a.size);
}

/** Reads bundle members on `threadCount` threads, including the caller's. Await each call before the next. */
export class MemberPool {
  private readonly readers: PooledReader[];
  private failure?: Error;
  private wake = (): void => {};
  onFileProgress = (_bytes: number): void => {};

  constructor(
    threadCount: number,
    private readonly budget: DecompressionBudget,
  ) {
    // A single thread cannot read ahead, so it needs only a minimal buffer.
    const ringBytes = threadCount > 1 ? RING_BYTES : 2 * SLICE_BYTES;
    this.readers = Array.from({ length: threadCount }, (_, index) =>
      this.startReader(
        index < threadCount - 1 ? startWorkerReader : startInlineReader,
        new RingBuffer(ringBytes),
      ),
    );
  }

  async readFile(job: ReadJob, file: string, size: number): Promise<void> {
    let reader = this.findObjectReader(job, OBJECT_BACKLOG_BYTES.file);
    if (!reader) await this.waitUntil(() => this.findLeastLoaded().backlogBytes < FILE_BACKLOG_BYTES);
    reader ??= this.findLeastLoaded();
    reader.backlogBytes += size;
    reader.jobs.push(job);
    reader.send({ type: "file", member: job.member, file, size });
  }

  async readStream(job: ReadJob, content: Chunks): Promise<void> {
    const reader =
      this.findObjectReader(job, OBJECT_BACKLOG_BYTES.stream) ??
      this.findAvailableWorker() ??
      this.findLeastLoaded();
    reader.jobs.push(job);
    reader.send({ type: "stream", member: job.member });
    try {
      for await (const chunk of content) {
        for (let offset = 0; offset < chunk.length; offset += SLICE_BYTES) {
          const bytes = chunk.subarray(offset, offset + SLICE_BYTES);
          await this.waitUntil(() => reader.ring.canWrite(bytes.length));
          const slice = reader.ring.write(bytes);
          reader.backlogBytes += slice.reservedBytes;
          reader.send({ type: "chunk", slice });
        }
      }
      reader.send({ type: "end" });
    } catch (error) {
      if (error instanceof LimitError || error === this.failure) throw error;
      reader.send({ type: "end", failure: getErrorMessage(error) });
    }
  }

  /** Waits until all results are delivered. */
  finish(): Promise<void> {
    return this.waitUntil(() => this.readers.every(({ jobs }) => jobs.length === 0));
  }

  /** Stops the readers cooperatively: terminating a worker inside a native decoder would abort the process. */
  async close(): Promise<void> {
    this.budget.stop();
    for (const reader of this.readers) reader.send({ type: "end" });
    await Promise.allSettled(this.readers.map(({ ended }) => ended));
  }

  private startReader(startThread: StartReaderThread, ring: RingBuffer): PooledReader {
    const recordFailure = (error: unknown): void => {
      this.failure ??= error as Error;
      this.wake();
    };
    const onReply = (reply: ReaderReply): void => {
      try {
        this.handleReply(reader, reply);
        this.wake();
      } catch (error) {
        recordFailure(error);
      }
    };
    const reader: PooledReader = {
      ...startThread(this.budget, ring.memory, onReply),
      ring,
      backlogBytes: 0,
      jobs: [],
    };
    reader.ended.catch(recordFailure);
    return reader;
  }

  private handleReply(reader: PooledReader, reply: ReaderReply): void {
    if (reply.type === "limit exceeded") throw new LimitError(reply.message, reply.values);
    if (reply.type === "result") return reader.jobs[0]!.onResult(reply.result);
    if (reply.type === "done") return void reader.jobs.shift();
    reader.backlogBytes -= reply.bytes;
    if (reply.type === "freed") reader.ring.free(reply.bytes);
    else this.onFileProgress(reply.bytes);
  }

  private findObjectReader({ member }: ReadJob, maxBacklogBytes: number): PooledReader | undefined {
    const [first] = this.readers;
    return containsObjects(member.role) && first!.backlogBytes < maxBacklogBytes ? first : undefined;
  }

  /** Excludes the caller's thread, which decompresses the archive and reads members only if workers fall behind. */
  private findAvailableWorker(): PooledReader | undefined {
    return this.readers.slice(0, -1).find(({ backlogBytes }) => backlogBytes < RING_BYTES / 3);
  }

  private findLeastLoaded(): PooledReader {
    return this.readers.reduce((best, reader) => (reader.backlogBytes < best.backlogBytes ? reader : best));
  }

  private async waitUntil(isReady: () => boolean): Promise<void> {
    while (!this.failure && !isReady()) await new Promise<void>((resolve) => (this.wake = resolve));
    if (this.failure) throw this.failure;
  }
}
