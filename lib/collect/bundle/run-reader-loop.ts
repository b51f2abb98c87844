import { setImmediate } from "node:timers/promises";
import { type Chunks, borrowStream, drainIgnoringErrors } from "../../sources/chunks";
import { readFileChunks } from "../../sources/directory";
import { type DecompressionBudget, LimitError } from "../../sources/limits";
import { readMember } from "./read-member";
import type { ReaderReply, ReaderRequest } from "./reader-protocol";
import type { MappedMember } from "./select-export-reader";

/** Reads the members requested in `messages` until `budget` is stopped. Yields to the event loop at each chunk. */
export async function runReaderLoop(
  messages: AsyncIterator<unknown[]>,
  sendReply: (reply: ReaderReply) => void,
  budget: DecompressionBudget,
  ring: SharedArrayBuffer,
): Promise<void> {
  async function receiveRequest(): Promise<ReaderRequest> {
    await setImmediate();
    return ((await messages.next()).value as [ReaderRequest])[0];
  }

  function readContent(member: MappedMember, chunks: Chunks): Promise<void> {
    return readMember(member, chunks, budget, (result) => sendReply({ type: "result", result }));
  }

  async function readFile(member: MappedMember, file: string, size: number): Promise<void> {
    let remaining = size;
    async function* readChunks(): Chunks {
      for (const chunk of readFileChunks(file)) {
        yield chunk;
        if (chunk.length >= remaining) continue;
        remaining -= chunk.length;
        sendReply({ type: "consumed", bytes: chunk.length });
        await setImmediate();
      }
    }
    await readContent(member, readChunks());
    sendReply({ type: "consumed", bytes: remaining });
  }

  async function readStream(member: MappedMember): Promise<void> {
    async function* receiveChunks(): Chunks {
      for (;;) {
        const request = await receiveRequest();
        if (request.type === "chunk") {
          const { offset, length, reservedBytes } = request.slice;
          yield Buffer.from(ring, offset, length);
          sendReply({ type: "freed", bytes: reservedBytes });
        } else {
          if (request.type === "end" && request.failure) throw new Error(request.failure);
          return;
        }
      }
    }
    const source = receiveChunks()[Symbol.asyncIterator]();
    await readContent(member, borrowStream(source));
    await drainIgnoringErrors(source);
  }

  try {
    while (!budget.isStopped) {
      const request = await receiveRequest();
      if (request.type === "file") await readFile(request.member, request.file, request.size);
      if (request.type === "stream") await readStream(request.member);
      sendReply({ type: "done" });
    }
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    sendReply({ type: "limit exceeded", message: error.message, values: error.values });
  }
}
