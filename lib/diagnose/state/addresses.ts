import type { Service } from "../../parse/kubernetes/cluster-state";
import type { RuleContext } from "../model/rule-context";

/** The object that has an address. */
export interface AddressOwner {
  /** For sentences: "Service shop/db". */
  name: string;
  /** A sentence, if the object's state explains a failed connection. */
  problem?: string;
}

const SERVICE_HOST = /^(?<name>[a-z\d-]+)\.(?<namespace>[a-z\d-]+)(?:\.svc(?:\.|$)|$)/;

/** Finds the Service, node or pod behind `address`, which is `host` or `host:port`. */
export function identifyAddress(address: string, context: RuleContext): AddressOwner | undefined {
  const [, host = address, port] = /^\[?(.*?)\]?:(\d+)$/.exec(address) ?? [];
  const { services, nodes } = context.clusterData.clusterState;
  const dnsName = SERVICE_HOST.exec(host)?.groups;
  const service = services.find(
    ({ name, namespace, clusterIps }) =>
      clusterIps.includes(host) || (name === dnsName?.name && namespace === dnsName.namespace),
  );
  if (service)
    return { name: `Service ${service.namespace}/${service.name}`, problem: describeProblem(service, port) };
  const node = nodes.find(({ ips }) => ips.includes(host));
  if (node) return { name: `node ${node.name}` };
  // A pod that has ended keeps its address in its status, while a newer pod may have it.
  const pod = context.pods.find(
    ({ ips, running, hostNetwork }) => running && !hostNetwork && ips.includes(host),
  );
  return pod && { name: `pod ${pod.namespace}/${pod.name}` };
}

function describeProblem(
  { readyEndpointCount, ports, clusterIps }: Service,
  port: string | undefined,
): string | undefined {
  if (readyEndpointCount === 0) return "The Service has no ready endpoints.";
  // A headless Service resolves to its pods, on any port.
  const lacksPort =
    port && clusterIps.length > 0 && !ports.some((servicePort) => String(servicePort.port) === port);
  return lacksPort ? `The Service has no port ${port}.` : undefined;
}
