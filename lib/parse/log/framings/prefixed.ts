import type { Line } from "../../text/line";
import { isGeneratedPodName } from "../pod-names";
import { type Framing, matchesMostLines } from "./framing";

const MAX_PREFIX_BYTES = 400;
const LABEL = String.raw`[a-z\d][a-z\d-]{0,62}`;
const POD = String.raw`[a-z\d][a-z\d.-]{0,252}`;

const KUBECTL_PREFIX = new RegExp(String.raw`^\[pod/(${POD})/(${LABEL})\](?: |$)`);

/** `kubectl logs --prefix` */
export const kubectlPrefixFraming: Framing = {
  hasTimestamp: false,
  matchesSample: (lines) => matchesMostLines(lines, KUBECTL_PREFIX),
  read: (line, _timestampParser, previousTag) => skipPrefix(line, KUBECTL_PREFIX) ?? previousTag,
  parseTag(tag) {
    const [, pod, container] = KUBECTL_PREFIX.exec(tag)!;
    return { namespace: "", pod: pod!, container: container! };
  },
};

/** `[pod] `, `[pod container] ` or `[namespace/pod] `. */
const POD_PREFIX = new RegExp(String.raw`^\[(?:(${LABEL})/)?(${POD})(?: (${LABEL}))?\](?: |$)`);
/** kubetail first lists the pods and containers that it follows. */
const KUBETAIL_POD_LIST = new RegExp(String.raw`^(?:Will tail \d+ logs\.\.\.|${POD}(?: ${LABEL})?)$`);
/** A logger writes no thread or component name before a klog header, a JSON record or the kubelet's timestamp. */
const LINE_START = /^(?:[IWEF]\d{4} \d|\{"|\d{4}-\d\d-\d\dT[\d:.]+Z )/;

/** kubetail, Skaffold, and shell loops over `kubectl logs`. */
export const podPrefixFraming: Framing = {
  hasTimestamp: false,
  // Many programs start their lines with a thread, level or component in brackets.
  matchesSample(lines) {
    const prefixed = lines.map((line) => POD_PREFIX.exec(line)).filter((match) => match !== null);
    const withPod = prefixed.filter(
      ({ 0: tag, 2: pod, input }) =>
        isGeneratedPodName(pod!) || (pod!.includes("-") && LINE_START.test(input.slice(tag.length))),
    );
    return withPod.length > lines.length / 2;
  },
  read(line, _timestampParser, previousTag) {
    const tag = skipPrefix(line, POD_PREFIX);
    const isPodList =
      !tag && !previousTag && KUBETAIL_POD_LIST.test(line.readText(line.start, MAX_PREFIX_BYTES));
    return tag ?? (isPodList ? undefined : previousTag);
  },
  parseTag(tag) {
    const [, namespace = "", pod, container = ""] = POD_PREFIX.exec(tag)!;
    return { namespace, pod: pod!, container };
  },
};

/** stern prints `+ pod › container` when it starts following a container, and `- pod › container` when it stops. */
const STERN_STATUS_LINE = /^[+-] \S+ (?:\S+ )?(?:›|\xe2\x80\xba) \S+$/;
const LOG_HEADER =
  /^(?:[IWEF]\d{4} \d|\[?\d\d(?:\d\d)?[-/]\d\d|\{"|\w+=\S+ \w+=|\[?(?:INFO|WARN|ERROR|DEBUG))/;

/** The prefix `pod container `, preceded by the namespace when stern follows several namespaces. */
function createSternFraming(withNamespace: boolean): Framing {
  const prefix = new RegExp(String.raw`^${withNamespace ? `(${LABEL}) ` : "()"}(${POD}) (${LABEL})(?: |$)`);
  return {
    hasTimestamp: false,
    // Many plain lines start with three lower-case words, so a matching prefix is not sufficient.
    matchesSample(lines) {
      const statusLines = lines.filter((line) => STERN_STATUS_LINE.test(line));
      const matches = lines.filter((line) => !STERN_STATUS_LINE.test(line)).map((line) => prefix.exec(line));
      const prefixed = matches.filter((match) => match !== null);
      if (prefixed.length === 0 || prefixed.length < 0.9 * matches.length - 1) return false;
      if (statusLines.length > 0) return statusLines[0]!.split(" ").length === (withNamespace ? 5 : 4);
      const withPodName = prefixed.filter(([, , pod]) => isGeneratedPodName(pod!));
      const withLogHeader = prefixed.filter(
        (match) => match[2]!.includes("-") && LOG_HEADER.test(match.input.slice(match[0].length)),
      );
      // A pod has few containers, whereas many different words can follow a pod name in a message.
      const hasFewContainers =
        new Set(prefixed.map(([tag]) => tag)).size <= 4 * new Set(prefixed.map(([, , pod]) => pod)).size;
      return hasFewContainers && Math.max(withPodName.length, withLogHeader.length) > matches.length / 2;
    },
    read(line, _timestampParser, previousTag) {
      const tag = skipPrefix(line, prefix);
      return (
        tag ?? (STERN_STATUS_LINE.test(line.readText(line.start, MAX_PREFIX_BYTES)) ? undefined : previousTag)
      );
    },
    parseTag(tag) {
      const [, namespace, pod, container] = prefix.exec(tag)!;
      return { namespace: namespace!, pod: pod!, container: container! };
    },
  };
}

export const sternFramings = [createSternFraming(false), createSternFraming(true)];

/** Also subtracts the prefix from `line.size`, because the container did not write it. */
function skipPrefix(line: Line, prefix: RegExp): string | undefined {
  const tag = prefix.exec(line.readText(line.start, MAX_PREFIX_BYTES))?.[0];
  line.start += tag?.length ?? 0;
  line.size -= tag?.length ?? 0;
  return tag;
}
