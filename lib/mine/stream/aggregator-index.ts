import { readKlogLevelAndSite } from "../../parse/log/klog";
import { LEVELS } from "../../parse/log/level";
import { readLineStructure } from "../../parse/log/line-structure";
import type { Line } from "../../parse/text/line";
import { getTemplateKey } from "../model/raw-template";
import { LogAggregator } from "./log-aggregator";
import type { Message, SlotSpan } from "./message";
import type { TemplatePool } from "./template-pool";
import { parseSignature } from "./token-signature";

const MAX_CACHED_SIGNATURES = 50_000;

export interface SignatureEntry {
  check: number;
  aggregator: LogAggregator;
  slots: SlotSpan[];
  /** The template key, if `aggregator` is not in the index and must be evicted after this record. */
  transientKey: string | undefined;
}

/** Maps a line to its aggregator by token signature hash. Parses the line only on a cache miss. */
export class AggregatorIndex {
  /** By template key, in order of creation. */
  readonly aggregators = new Map<string, LogAggregator>();
  /** If true, a template that is not a failure enters the index on its second record. Free text then evicts nothing. */
  defersNewTemplates = false;
  private readonly signatures = new Map<number, SignatureEntry>();

  constructor(
    private readonly pool: TemplatePool,
    private readonly streamId: number,
  ) {}

  lookUpLine(line: Line, message: Message): SignatureEntry {
    const { bytes } = line;
    let seed = line.isKlog ? bytes[line.start]! : line.defaultLevelIndex;
    for (let offset = line.siteStart; offset < line.messageStart - 1; offset++)
      seed = (Math.imul(seed, 31) + bytes[offset]!) | 0;
    message.scanTokens(seed);

    const { signatureHash, checkHash } = message.tokens;
    const cached = this.signatures.get(signatureHash >> 2);
    if (cached?.check === checkHash) return cached;

    if (this.signatures.size >= MAX_CACHED_SIGNATURES) this.signatures.clear();
    const entry = this.parseLine(line, message);
    if (entry.transientKey === undefined) this.signatures.set(signatureHash >> 2, entry);
    return entry;
  }

  /** Returns the template key of each removed aggregator, in order of creation. */
  removeAggregators(shouldRemove: (aggregator: LogAggregator) => boolean): Map<LogAggregator, string> {
    const removed = new Map<LogAggregator, string>();
    for (const [key, aggregator] of this.aggregators) {
      if (!shouldRemove(aggregator)) continue;
      removed.set(aggregator, key);
      this.aggregators.delete(key);
      this.pool.releaseTemplate();
    }
    for (const [hash, { aggregator }] of this.signatures)
      if (removed.has(aggregator)) this.signatures.delete(hash);
    return removed;
  }

  private parseLine(line: Line, message: Message): SignatureEntry {
    const structure = readLineStructure(message.getText());
    if (line.isKlog) Object.assign(structure, readKlogLevelAndSite(line));
    if (line.defaultLevelIndex > 0) structure.level ??= LEVELS[line.defaultLevelIndex];
    const { form, slots } = parseSignature(message, structure);
    const key = getTemplateKey(form);
    const check = message.tokens.checkHash;
    let aggregator = this.aggregators.get(key);
    if (!aggregator) {
      aggregator = new LogAggregator(form, slots.length);
      const earlierRecords = this.pool.restoreRecords(this.streamId, key);
      if (earlierRecords) aggregator.replayRecords(earlierRecords);
      else if (this.defersNewTemplates && !aggregator.failureClass)
        return { check, aggregator, slots, transientKey: key };
      this.pool.allocateTemplate();
      this.aggregators.set(key, aggregator);
    }
    return { check, aggregator, slots, transientKey: undefined };
  }
}
