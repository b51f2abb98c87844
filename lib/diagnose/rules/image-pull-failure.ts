import type { AnnotatedPattern } from "../model/annotated-pattern";
import { extractCapture, extractCaptures, listWorkloads } from "../model/extract-facts";
import type { Rule } from "../model/rule";
import type { RuleContext } from "../model/rule-context";
import { buildDescribePodCommands } from "../text/commands";
import { formatCode, formatCodeList, formatList } from "../text/phrases";

interface PullError {
  regex: RegExp;
  reason: string;
  fix: string;
  /** True if the error affects every image of the registry. */
  isRegistryWide?: boolean;
}

const PULL_FAILED =
  /Failed to pull image|Back-off pulling image|PullImage.* failed|ErrImagePull|ImagePullBackOff|ErrImageNeverPull|InvalidImageName|pull policy of Never/;
const IMAGE = /image[ =]"([^"\s]+)"/;
const REGISTRY = /(?:image[ =]"|docker:\/\/)([\w.:-]+)\//;
const PULL_ERRORS: PullError[] = [
  {
    regex: /toomanyrequests|rate limit/i,
    reason: "the registry's rate limit is exceeded",
    fix: "Pull with credentials, or through a mirror.",
    isRegistryWide: true,
  },
  {
    regex: /x509|certificate/i,
    reason: "the node does not trust the registry's certificate",
    fix: "Add the registry's CA to the nodes' trust store.",
    isRegistryWide: true,
  },
  {
    regex: /unauthori[sz]ed|authentication required|access denied|denied:|\b403\b/i,
    reason: "the registry refuses the credentials, or the repository does not exist",
    fix: "Check the repository's name, and give the pod or its service account a pull secret for that registry.",
  },
  {
    regex: /no such host|i\/o timeout|connection refused|unreachable|deadline exceeded/i,
    reason: "the node cannot reach the registry",
    fix: "Restore DNS, the proxy or the route to the registry, or use a mirror. In a disconnected cluster, disable the catalogs that point to external registries.",
    isRegistryWide: true,
  },
  {
    regex: /not ?found|manifest unknown|no match for platform/i,
    reason: "the registry does not have it",
    fix: "Correct the name or tag, or point at the registry that now holds the image.",
  },
  {
    regex: /Never/,
    reason: "it is not on the node and may not be pulled",
    fix: "Load the image on the node, or change `imagePullPolicy`.",
  },
  {
    regex: /InvalidImageName|invalid reference/,
    reason: "the reference is malformed",
    fix: "Correct the image reference.",
  },
];

export const imagePullFailure: Rule = {
  id: "image-pull-failure",
  documentation: {
    summary: "A pod's image cannot be pulled.",
    evidence:
      "`Failed` and `BackOff` events that name an image. The reason is taken from the rare detailed one. All pods affected by one registry's fault make one finding.",
    lookAlikes: "Repeated successful pulls come from jobs or restarts.",
    verdict: "`fix`",
  },
  severity: 5,
  remedy: "cluster",
  transient: true,
  minCount: 3,
  getGroupKey(annotated, context) {
    if (!reportsPullFailure(annotated)) return undefined;
    return findFailingRegistry(annotated, context) ?? annotated.subjectKey;
  },
  explainGroup(annotatedPatterns, context) {
    const podPatterns = annotatedPatterns.filter(({ subject }) => subject.workloadKind !== "Unit");
    const [primary = annotatedPatterns[0]] = podPatterns;
    const workloads = listWorkloads([primary, ...podPatterns]);
    const images = extractCaptures(annotatedPatterns, IMAGE);
    const registry = findFailingRegistry(primary, context);
    const { reason, fix } = classifyPullError(annotatedPatterns) ?? {};
    return {
      verdict: "fix",
      confidence: "high",
      active:
        annotatedPatterns.some(({ subject }) =>
          context.getContainers(subject).some(({ waiting }) => PULL_FAILED.test(waiting)),
        ) || undefined,
      workloadRef: primary.subject,
      title: registry
        ? `${formatList(workloads, 2)} cannot pull from ${registry}`
        : `${primary.subject.workload} cannot pull ${images[0]?.replace(/@sha256:.*/, "") ?? "its image"}`,
      cause: `The kubelet cannot pull ${formatCodeList(images, 2) || "an image"} for ${formatList(workloads)}${reason ? `: ${reason}` : ""}. The pods cannot start.`,
      fix:
        fix ??
        `Read the ${formatCode("Failed")} event that gives the registry's response, then correct the reference, the pull secret or the mirror.`,
      commands: buildDescribePodCommands(primary, context, "Read the registry's response"),
      relatedPatterns: annotatedPatterns.flatMap(({ subject }) =>
        context.getPatterns(subject).filter((annotated) => annotated.reason === "Pulling"),
      ),
    };
  },
};

function reportsPullFailure({ maskedText }: AnnotatedPattern): boolean {
  // `PULL_FAILED` is slow, and runs on all of a kubelet's patterns for each failure.
  return /[Pp]ull|InvalidImage/.test(maskedText) && PULL_FAILED.test(maskedText);
}

/** Ignores quoted text, because an image name can contain any keyword of `PULL_ERRORS`. */
function classifyPullError(annotatedPatterns: AnnotatedPattern[]): PullError | undefined {
  const details = annotatedPatterns.map(({ text }) => text.replace(/"[^"\s]*"|docker:\/\/\S+/g, ""));
  return PULL_ERRORS.find(({ regex }) => details.some((text) => regex.test(text)));
}

function findFailingRegistry(annotated: AnnotatedPattern, context: RuleContext): string | undefined {
  const related = context.getPatterns(annotated.subject).filter(reportsPullFailure);
  return classifyPullError(related)?.isRegistryWide
    ? [annotated, ...related].map(({ text }) => extractCapture(text, REGISTRY)).find(Boolean)
    : undefined;
}
