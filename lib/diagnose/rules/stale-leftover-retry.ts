import { isGenericEntry } from "../../catalog/entry";
import { repeatsSubject } from "../behaviour/persistence";
import type { AnnotatedPattern } from "../model/annotated-pattern";
import { extractCaptures } from "../model/extract-facts";
import type { Rule } from "../model/rule";
import { describeFrequency, formatCode, formatCodeList } from "../text/phrases";

interface StaleResource {
  /** Part of the finding id. */
  key: string;
  regex: RegExp;
  description: string;
  nameRegex: RegExp;
  fix: string;
}

const PRINTED_OBJECT = /&[\w.]+\{.*\}/s;
const STALE_RESOURCES: StaleResource[] = [
  {
    key: "orphaned-pod",
    regex: /orphaned pod/i,
    description: "the volume directory of a deleted pod",
    nameRegex: /orphaned pod "([\w-]+)"/i,
    fix: "On the node, check with `findmnt` that nothing is mounted under that pod's directory in `/var/lib/kubelet/pods`. Then remove only the leftover file, and let the kubelet finish. Never delete the directory recursively: a volume may still be mounted there. More orphans may appear once this one is gone.",
  },
  {
    key: "terminating-namespace",
    regex: /because it is being terminated|namespace \S+ is (?:being )?terminat/i,
    description: "a namespace that is being deleted",
    nameRegex: /namespace "?([\w-]+)/i,
    fix: "Find the object or finalizer that blocks the namespace's deletion, in its `status.conditions`. The controller should stop creating things there once it is terminating.",
  },
  {
    key: "deleted-container",
    regex:
      /no such container|could not find container|container (?:with \w+ )?\S+ (?:\S+ ){0,3}(?:not found|does not exist)|container not running|unknown container/i,
    description: "a container that no longer exists",
    nameRegex: /\b([\da-f]{12})[\da-f]{52}\b/,
    fix: "Remove the dead container's sandbox with `crictl`, or restart the kubelet so that it forgets the container. The caller should treat not found as success.",
  },
  {
    key: "deleted-object",
    // Unlike Secrets and ConfigMaps, these kinds are deleted in normal operation.
    regex:
      /\b(?:node|csinode|machine|instance|pod|namespace)s?(?:\.[\w.]+)? "[\w.-]+" (?:not found|does not exist)/i,
    description: "a node, pod or namespace that no longer exists",
    nameRegex: /"([\w.-]+)" (?:not found|does not exist)/,
    fix: "Find the object that still refers to it, such as a VolumeAttachment or the controller's own record of it, and remove that. If it should still exist, this is a fault of its own.",
  },
  {
    key: "cleanup-target",
    regex:
      /(?:clean|delet|remov|unmount|detach|tear.?down|finaliz|garbage|\bstats\b|\bdu\b|disk usage).*(?:(?:not|n't) found|no such file|does not exist|no longer exists|already (?:gone|deleted))|Precondition failed: UID|\/(?:var\/log|kubelet)\/(?:pods|containers)\/.*no such file/i,
    description: "an object or path that is already deleted",
    nameRegex: /"([^"\s]+)" not found|(\/[\w./~-]{8,})/,
    fix: "Remove the stale reference, or restart the component so that it drops it. In its code, treat not found during clean-up as success.",
  },
];

export const staleLeftoverRetry: Rule = {
  id: "stale-leftover-retry",
  documentation: {
    summary: "Clean-up keeps failing for a pod, container, path or namespace that is deleted or terminating.",
    evidence: "The same failure about the same leftover, steadily.",
    lookAlikes:
      "Not found for something that a live pod needs. One such error for each of many containers, which is a harmless race.",
    verdict: "`review`",
  },
  severity: 2,
  remedy: "cluster",
  transient: true,
  getGroupKey(annotated) {
    // What a wrong setting names was never there.
    const entry = annotated.catalogEntry;
    if (entry?.class === "misconfiguration" && !isGenericEntry(entry)) return undefined;
    const staleResource = repeatsSubject(annotated) ? classifyStaleResource(annotated) : undefined;
    return staleResource && `${annotated.subjectKey} ${staleResource.key}`;
  },
  explainGroup(annotatedPatterns) {
    const [primary] = annotatedPatterns;
    const { description, nameRegex, fix } = classifyStaleResource(primary)!;
    const names = extractCaptures(annotatedPatterns, nameRegex);
    const { workload } = primary.pattern;
    const nodes = primary.pattern.instances.flatMap(({ node }) => node || []);
    return {
      verdict: "review",
      confidence: "high",
      title: `${workload} keeps retrying ${description}`,
      cause: `${workload} fails ${describeFrequency(primary)} on ${description}${names.length > 0 ? `: ${formatCodeList(names)}` : ""}. The retry cannot succeed, and goes on until the leftover is removed.`,
      fix,
      evidence:
        nodes.length > 0
          ? [`On ${nodes.length > 1 ? "nodes" : "node"} ${formatCodeList(nodes)}.`]
          : [`The message: ${formatCode(primary.text)}`],
    };
  },
};

function classifyStaleResource(annotated: AnnotatedPattern): StaleResource | undefined {
  // The field names of a printed object, such as `Finalizers`, are not a part of the message.
  const message = annotated.maskedText.replace(PRINTED_OBJECT, "");
  return STALE_RESOURCES.find(({ regex }) => regex.test(message));
}
