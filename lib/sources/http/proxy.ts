import { BlockList, isIP } from "node:net";

const LOOPBACK_RANGES = ["127.0.0.0/8", "::1/128"];
const HOST_AND_PORT = /^(?:\[(?<ipv6>.+)\]|(?<name>[^:]+))(?::(?<port>\d+))?$/;

/** Selects the proxy for `target` from `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`, by the rules of Go's net/http. */
export function getEnvironmentProxy(
  target: URL,
  environment: Record<string, string | undefined> = process.env,
): string | undefined {
  const getVariable = (name: string): string => environment[name] || environment[name.toLowerCase()] || "";
  const isHttps = target.protocol === "https:";
  const proxy = getVariable(isHttps ? "HTTPS_PROXY" : "HTTP_PROXY");
  const host = target.hostname.replace(/^\[|\]$/g, "");
  const port = target.port || (isHttps ? "443" : "80");
  const exclusions = [...LOOPBACK_RANGES, ...getVariable("NO_PROXY").toLowerCase().split(",")];
  if (!proxy || host === "localhost" || exclusions.some((entry) => matchesEntry(entry.trim(), host, port)))
    return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}

function matchesEntry(entry: string, host: string, port: string): boolean {
  if (entry === "*") return true;
  if (entry.includes("/") || isIP(entry)) return isInRange(host, entry);
  const { ipv6, name = ipv6, port: entryPort = port } = HOST_AND_PORT.exec(entry)?.groups ?? {};
  if (!name || entryPort !== port) return false;
  if (isIP(name) || isIP(host)) return isInRange(host, name);
  const domain = name.replace(/^\*\./, ".");
  return domain.startsWith(".") ? host.endsWith(domain) : `.${host}`.endsWith(`.${domain}`);
}

/** `range` is an address or a CIDR range. A host name is not resolved, so it is in no range. */
function isInRange(host: string, range: string): boolean {
  const version = isIP(host);
  const [family, bitCount] = version === 4 ? (["ipv4", 32] as const) : (["ipv6", 128] as const);
  const [address = "", prefixLength = String(bitCount)] = range.split("/");
  if (!version || isIP(address) !== version) return false;
  if (!/^\d+$/.test(prefixLength) || Number(prefixLength) > bitCount) return false;
  const addresses = new BlockList();
  addresses.addSubnet(address, Number(prefixLength), family);
  return addresses.check(host, family);
}
