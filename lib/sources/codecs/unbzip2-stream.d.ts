declare module "unbzip2-stream/lib/bit_iterator.js" {
  export interface Bits {
    bytesRead: number;
  }
  export default function bitIterator(nextBuffer: () => Buffer): Bits;
}

declare module "unbzip2-stream/lib/bzip2.js" {
  import type { Bits } from "unbzip2-stream/lib/bit_iterator.js";

  const bzip2: {
    header(bits: Bits): number;
    /** Decodes one block, and returns the stream's checksum so far, or null at its end. */
    decompress(
      bits: Bits,
      write: (byte: number) => void,
      symbols: Int32Array,
      maxSymbols: number,
      checksum: number,
    ): number | null;
  };
  export default bzip2;
}
