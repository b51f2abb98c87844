import { COLON, DASH, SPACE } from "../../text/ascii";
import { readSyslogTime } from "../frames";
import { type Framing, type StreamLabels, matchesMostLines } from "./framing";

const OPEN_BRACKET = 0x5b;
const MAX_TAG_BYTES = 400;
const SYSLOG_LINE = /^[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d(?:\.\d+)? [\w.-]+ [^\s:]+:(?: |$)/;
/** Requires the process id, which excludes a container's line that starts with `INFO main:`. */
const ISO_LINE = /^\d{4}-\d\d-\d\dT\S+ (?!std(?:out|err) |[A-Z]+ )[\w.-]+ (?:[^\s:[]+\[\d+\]|kernel):(?: |$)/;
const MARKER = /^-- .* --$/;
/** OpenShift starts the kubelet through one of these wrapper programs. */
const UNIT_BY_PROGRAM: Partial<Record<string, string>> = { kubenswrapper: "kubelet", hyperkube: "kubelet" };

export function createUnitLabels(program: string, node: string): StreamLabels {
  return { unit: Object.hasOwn(UNIT_BY_PROGRAM, program) ? UNIT_BY_PROGRAM[program]! : program, node };
}

/** `<time> <host> <program>[pid]: `, from journalctl and syslog. */
export const journalFraming: Framing = {
  hasTimestamp: true,
  matchesSample(lines) {
    const entries = lines.filter((line) => !MARKER.test(line) && !line.startsWith(" "));
    if (entries.length === 0) return lines.includes("-- No entries --");
    return matchesMostLines(entries, SYSLOG_LINE) || matchesMostLines(entries, ISO_LINE);
  },
  read(line, timestampParser, previousTag) {
    const { bytes, start } = line;
    if (
      !readSyslogTime(line, start, timestampParser) &&
      !timestampParser.readRfc3339(bytes, start, line.end)
    ) {
      // journalctl's markers, such as "-- Boot … --", or an error message instead of the journal
      return bytes[start] === DASH ? undefined : previousTag || undefined;
    }
    const tagStart = timestampParser.end + 1;
    const limit = Math.min(line.end, tagStart + MAX_TAG_BYTES);
    let offset = tagStart;
    while (offset < limit && bytes[offset] !== SPACE) offset++;
    while (offset < limit && bytes[offset] !== COLON && bytes[offset] !== OPEN_BRACKET) offset++;
    const tagEnd = offset;
    while (offset < limit && bytes[offset] !== COLON) offset++;
    if (offset >= limit) return previousTag || undefined;
    line.time = timestampParser.time;
    line.start = Math.min(offset + 2, line.end);
    return equalsText(bytes, tagStart, tagEnd, previousTag)
      ? previousTag
      : bytes.toString("utf8", tagStart, tagEnd);
  },
  parseTag(tag) {
    const spaceIndex = tag.indexOf(" ");
    return createUnitLabels(tag.slice(spaceIndex + 1), tag.slice(0, spaceIndex));
  },
};

/** Compares `bytes` with `text` without allocating a string. */
function equalsText(bytes: Buffer, start: number, end: number, text: string): boolean {
  if (end - start !== text.length) return false;
  for (let offset = start; offset < end; offset++)
    if (bytes[offset] !== text.charCodeAt(offset - start)) return false;
  return true;
}
