/** How an OpenShift operator deviates from library-go, which lists its operands in `status.generations`. */
export interface OperandDefinition {
  /** Matches `namespace/workload` of each operand. */
  operands: RegExp;
  /** Matches the main container, for pods that may not name a default container. */
  mainContainer?: RegExp;
  /** `namespace/workload` of the operator, if it does not run in the operand's namespace plus `-operator`. */
  operator?: string;
  /** How `logLevel` reaches the operands, if not as a flag or variable in the pod spec. */
  delivery?: "config file" | "none";
}

/** By operator resource. */
export const OPERAND_DEFINITIONS = new Map<string, OperandDefinition>([
  ["kubeapiservers.operator.openshift.io", { operands: /^openshift-kube-apiserver\/kube-apiserver$/ }],
  [
    "kubecontrollermanagers.operator.openshift.io",
    { operands: /^openshift-kube-controller-manager\/kube-controller-manager$/ },
  ],
  [
    "kubeschedulers.operator.openshift.io",
    { operands: /^openshift-kube-scheduler\/openshift-kube-scheduler$/ },
  ],
  ["etcds.operator.openshift.io", { operands: /^openshift-etcd\/etcd$/, mainContainer: /^etcd$/ }],
  ["dnses.operator.openshift.io", { operands: /^openshift-dns\/dns-default$/, delivery: "config file" }],
  [
    "networks.operator.openshift.io",
    {
      operands:
        /^openshift-(?:ovn-kubernetes\/ovnkube-(?:node|master|control-plane)|sdn\/sdn(?:-controller)?)$/,
      mainContainer: /^ovnkube-/,
      operator: "openshift-network-operator/network-operator",
      delivery: "none",
    },
  ],
  [
    "configs.imageregistry.operator.openshift.io",
    {
      operands: /^openshift-image-registry\/image-registry$/,
      operator: "openshift-image-registry/cluster-image-registry-operator",
    },
  ],
]);

/** The log level that a release sets for a container, whatever any operator resource declares. */
export interface ShippedLevel {
  /** Matches `namespace/container`. */
  containers: RegExp;
  /** On klog's scale. */
  level: number;
  /** The variable that the ConfigMap `env-overrides` can set at container start, and its shipped value. */
  override?: { variable: string; shippedValue: string; key: "node" | "_master" };
}

/** The first match applies. */
const SHIPPED_LEVELS: ShippedLevel[] = [
  {
    containers: /^openshift-ovn-kubernetes\/ovnkube-(?:controller|node)$/,
    level: 4,
    override: { variable: "OVN_KUBE_LOG_LEVEL", shippedValue: "4", key: "node" },
  },
  {
    containers: /^openshift-ovn-kubernetes\/ovnkube-/,
    level: 4,
    override: { variable: "OVN_KUBE_LOG_LEVEL", shippedValue: "4", key: "_master" },
  },
  {
    containers: /^openshift-ovn-kubernetes\/ovn-controller$/,
    level: 2,
    override: { variable: "OVN_LOG_LEVEL", shippedValue: "info", key: "node" },
  },
  {
    containers: /^openshift-ovn-kubernetes\/(?:northd|nbdb|sbdb)$/,
    level: 2,
    override: { variable: "OVN_LOG_LEVEL", shippedValue: "info", key: "_master" },
  },
  {
    containers: /^openshift-sdn\/sdn$/,
    level: 2,
    override: { variable: "OPENSHIFT_SDN_LOG_LEVEL", shippedValue: "2", key: "node" },
  },
  {
    containers: /^openshift-sdn\/sdn-controller$/,
    level: 2,
    override: { variable: "OPENSHIFT_SDN_LOG_LEVEL", shippedValue: "2", key: "_master" },
  },
  {
    containers: /^openshift-network-node-identity\/approver$/,
    level: 4,
    override: { variable: "LOGLEVEL", shippedValue: "4", key: "_master" },
  },
  { containers: /^openshift-operator-lifecycle-manager\/packageserver$/, level: 4 },
];

export function findShippedLevel(namespace: string, container: string): ShippedLevel | undefined {
  return SHIPPED_LEVELS.find(({ containers }) => containers.test(`${namespace}/${container}`));
}
