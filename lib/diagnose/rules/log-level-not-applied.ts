import { groupBy, listUnique } from "../../core/arrays";
import type { OperatorResource } from "../../parse/kubernetes/operator-resource";
import {
  type Operand,
  HIGH_VERBOSITY,
  formatDeclaredLevel,
  getDeclaredVerbosity,
  hasNumericLevel,
  listOperands,
  runsAtDeclaredLevel,
} from "../evidence/log-levels";
import type { Command } from "../model/finding";
import type { Diagnosis, Rule } from "../model/rule";
import type { RuleContext } from "../model/rule-context";
import { formatWorkloadArgument } from "../text/commands";
import { formatCode, formatCodeList, formatList } from "../text/phrases";

export const logLevelNotApplied: Rule = {
  id: "log-level-not-applied",
  documentation: {
    summary: "An operator's resource declares one log level, and its operand runs at another.",
    evidence:
      "`spec.logLevel` (Normal 2, Debug 4, Trace 6, TraceAll 8) against the flag of the main container of each workload in `status.generations`, or of the static pod. Either direction counts. etcd and the image registry have only `info` and `debug`, and the registry also follows `spec.logging`.",
    lookAlikes:
      "An operator's own flag, since it applies `operatorLogLevel` while running. Sidecars, installers and pruners with a fixed level. DNS, whose level is in its Corefile, and the network plugin, which ignores `logLevel`.",
    verdict: "`fix`; `review` while the operator is still rolling out, or is unmanaged",
  },
  severity: 4,
  remedy: "cluster",
  inspectCluster(context) {
    const drifting = listOperands(context)
      .map((operand) => ({
        ...operand,
        mainContainers: operand.mainContainers.filter(
          ({ container }) => runsAtDeclaredLevel(container, operand) === false,
        ),
      }))
      .filter(({ mainContainers, operator }) => mainContainers.length > 0 && !operator.justChanged);
    return groupBy(drifting, getOperandKey).map((operands) => ({
      ...explainDrift(operands, context),
      groupKey: getOperandKey(operands[0]),
    }));
  },
};

function getOperandKey({ operator, namespace }: Operand): string {
  return `${operator.resource}/${operator.name} ${namespace}`;
}

function explainDrift(operands: [Operand, ...Operand[]], context: RuleContext): Diagnosis {
  const { operator, namespace, workload } = operands[0];
  const resourceName = `${operator.resource}/${operator.name}`;
  const declared = formatDeclaredLevel(operator);
  const mainContainers = operands.flatMap(({ mainContainers }) => mainContainers);
  const running = listUnique(mainContainers.map(({ container }) => container.verbosity!.setting));
  const verbosity = getDeclaredVerbosity(operator);
  const namedLevel = verbosity >= HIGH_VERBOSITY ? "debug" : "info";
  const expected = hasNumericLevel(mainContainers[0]!.container.verbosity!) ? `-v=${verbosity}` : namedLevel;
  const isUnmanaged = operator.managementState === "Unmanaged";
  const workloads = formatList(operands.map((operand) => operand.workload));
  return {
    verdict: isUnmanaged || operator.rollingOut ? "review" : "fix",
    confidence: operator.rollingOut ? "medium" : "high",
    active: true,
    workloadRef: { namespace, workload },
    title: `Log level ${declared} is not applied to ${workloads}`,
    cause: `${formatCode(resourceName)} declares ${formatCode(`spec.logLevel: ${declared}`)}, which means ${formatCode(expected)}, but ${workloads} runs with ${formatCodeList(running)}. ${explainMismatch(operator)}`,
    fix: isUnmanaged
      ? `Set ${formatCode("spec.managementState")} back to Managed, once you know why it was unmanaged.`
      : `${operator.rollingOut ? "Wait for the rollout to end. If the level still differs, force" : "Force"} the operator to roll ${workloads} out again, which restarts its pods. Then upgrade: an operator should do this by itself.`,
    evidence: [
      `Running at the wrong level: ${formatCodeList(mainContainers.map(({ pod, container }) => `${pod.name} (${container.name})`))}.`,
    ],
    commands: isUnmanaged ? [] : operands.map((operand) => buildRolloutCommand(operand, context)),
    verify: `${context.formatCommand("get", "pods", "-n", namespace, "-o", "yaml")} | grep -E -e '-v[= ][0-9]+' -e 'log-?level' -e LOG_LEVEL -A1`,
  };
}

function explainMismatch({ managementState, rollingOut }: OperatorResource): string {
  if (managementState === "Unmanaged") return "The resource is Unmanaged, so the operator applies nothing.";
  return rollingOut ? "The operator has a rollout in progress." : "The operator did not roll the change out.";
}

function buildRolloutCommand(operand: Operand, context: RuleContext): Command {
  const resourceName = formatWorkloadArgument(operand);
  if (resourceName) {
    return {
      purpose: `Delete ${operand.workload}, so that the operator re-creates it. It is unavailable until then`,
      command: context.formatCommand("delete", resourceName, "-n", operand.namespace),
    };
  }
  const { resource, name, logLevel } = operand.operator;
  const patch = JSON.stringify({
    spec: { forceRedeploymentReason: `apply log level ${logLevel || "Normal"}` },
  });
  return {
    purpose: "Roll out a new revision, one control-plane node at a time",
    command: context.formatCommand("patch", `${resource}/${name}`, "--type=merge", "-p", patch),
  };
}
