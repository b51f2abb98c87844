import { formatSeconds, joinSentences } from "../../core/format";
import type { KeyedDiagnosis, Rule } from "../model/rule";
import type { RuleContext } from "../model/rule-context";
import { type ComponentFailure, listComponentFailures } from "../state/component-failures";
import { formatCode } from "../text/phrases";

const INSTALL_ADVICE =
  "Resolve what the message names: a missing requirement or OperatorGroup, an unreachable catalog, or an operator pod that does not become ready.";
const ADVICE: Record<ComponentFailure["kind"], string> = {
  node: "Check that the machine runs and reaches the API server, then read the journals of its kubelet and container runtime.",
  clusteroperator:
    "Repair what the message names. The findings in the operator's namespaces show the details.",
  clusterserviceversion: INSTALL_ADVICE,
  "subscription.operators.coreos.com": INSTALL_ADVICE,
};

export const degradedComponent: Rule = {
  id: "degraded-component",
  documentation: {
    summary: "A node, cluster operator or OLM install reports in its own status that it is broken.",
    evidence:
      "A node that is not ready, an operator that is degraded or unavailable, or an install that has failed or stalled, for ten minutes or more.",
    lookAlikes: "The same states for a few minutes during a rollout or a reboot.",
    verdict: "`fix`",
  },
  severity: 5,
  remedy: "cluster",
  inspectCluster: (context) =>
    listComponentFailures(context).map((failure) => explainFailure(failure, context)),
};

function explainFailure(failure: ComponentFailure, context: RuleContext): KeyedDiagnosis {
  const { kind, name, namespace, namespaces, summary, reason, message, lastTransitionTime } = failure;
  const { window } = context.clusterData;
  const duration =
    window &&
    lastTransitionTime !== undefined &&
    formatSeconds((window.liveUntil - lastTransitionTime) / 1000);
  const resourceArguments = [`${kind}/${name}`, "-n", namespace];
  return {
    groupKey: `${kind} ${namespace}/${name}`,
    verdict: "fix",
    confidence: "high",
    active: true,
    workloadRef: { namespace: namespaces[0] ?? "", workload: name },
    title: summary,
    cause: joinSentences(
      `${summary}${duration ? `, and has been for ${duration}` : ""}.`,
      (message || reason) && `Its status says ${formatCode(message || reason)}.`,
    ),
    fix: ADVICE[kind],
    commands: [
      { purpose: "Read its conditions", command: context.formatCommand("describe", ...resourceArguments) },
    ],
    verify: context.formatCommand("get", ...resourceArguments),
  };
}
