import { availableParallelism } from "node:os";
import { DEFAULT_INPUT_LIMITS, DecompressionBudget, type InputLimits } from "../../sources/limits";
import { Bundle } from "./bundle";
import { BundleWalker, type ReadProgress, type WalkOptions } from "./bundle-walker";
import type { Input } from "./input";
import { MemberPool } from "./member-pool";
import { rejectMultipleClusters } from "./multiple-clusters";
import { SpillBuffer } from "./spill-buffer";

export type { ReadProgress };

/** A single thread decompresses the input, and cannot supply more readers than this. */
const MAX_THREADS = 4;
/** Below this input size, compressed or not, starting a worker takes longer than reading the input. */
const SMALL_INPUT_BYTES = 1 << 18;

export interface BundleReadOptions extends WalkOptions {
  /** Thread count, including the caller's thread. */
  threads?: number;
  limits?: Partial<InputLimits>;
  /** Memory limit for template summaries. Above it they spill to a temporary file. */
  summaryBytes?: number;
}

/** Reads `inputs` as one bundle. No file is extracted to disk. */
export async function readBundle(inputs: Input[], options: BundleReadOptions = {}): Promise<Bundle> {
  const budget = new DecompressionBudget({ ...DEFAULT_INPUT_LIMITS, ...options.limits });
  const bundle = new Bundle(budget.limits, new SpillBuffer(options.summaryBytes));
  const threads =
    options.threads ?? (isSmallInput(inputs) ? 1 : Math.min(availableParallelism(), MAX_THREADS));
  const pool = new MemberPool(threads, budget);
  try {
    await new BundleWalker(bundle, pool, budget, options).readAll(inputs);
    await pool.finish();
    rejectMultipleClusters(bundle.files);
    return bundle;
  } catch (error) {
    bundle.spillBuffer.close();
    throw error;
  } finally {
    await pool.close();
  }
}

function isSmallInput(inputs: Input[]): boolean {
  const sizes = inputs.map((input) => ("size" in input ? input.size : undefined) ?? Infinity);
  return sizes.reduce((sum, size) => sum + size, 0) < SMALL_INPUT_BYTES;
}
