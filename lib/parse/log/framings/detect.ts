import { removeColours } from "../../text/colours";
import type { Framing } from "./framing";
import { journalFraming } from "./journal";
import { dockerJsonFraming, journalJsonFraming, sternJsonFraming } from "./json-lines";
import { kubectlPrefixFraming, podPrefixFraming, sternFramings } from "./prefixed";

const SAMPLE_LINE_COUNT = 100;
/** Characters sampled at each end of a long line. Docker writes `stream` after up to 16 KiB of text. */
const LINE_END_LENGTH = 1000;

/** Excludes the journal, stern and pod prefix framings: a container's own lines can resemble them. */
const CONTAINER_FRAMINGS = [dockerJsonFraming, kubectlPrefixFraming];
const ALL_FRAMINGS = [
  ...CONTAINER_FRAMINGS,
  sternJsonFraming,
  journalJsonFraming,
  journalFraming,
  podPrefixFraming,
  ...sternFramings,
];

/** Returns the first non-blank lines of `head`, without colour codes and without the middle of a long line. */
export function sampleLines(head: Buffer): string[] {
  return head
    .toString()
    .split("\n", SAMPLE_LINE_COUNT)
    .map((line) =>
      line.length > 2 * LINE_END_LENGTH
        ? line.slice(0, LINE_END_LENGTH) + line.slice(-LINE_END_LENGTH)
        : line,
    )
    .map((line) => removeColours(line).trimEnd())
    .filter(Boolean);
}

/**
 * Returns undefined for unframed output, with or without the timestamp prefix of the kubelet or the container
 * runtime.
 */
export function detectFraming(head: Buffer, isSingleContainer: boolean): Framing | undefined {
  if (isSingleContainer && /^\d/.test(head.toString("latin1", 0, 1))) return undefined;
  const lines = sampleLines(head);
  return (isSingleContainer ? CONTAINER_FRAMINGS : ALL_FRAMINGS).find((framing) =>
    framing.matchesSample(lines),
  );
}
