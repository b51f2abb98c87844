import http from "node:http";
import https from "node:https";
import { isIP } from "node:net";
import { checkServerIdentity } from "node:tls";
import { HttpsProxyAgent } from "hpagent";
import { HttpProxyAgent } from "http-proxy-agent";
import { SocksProxyAgent } from "socks-proxy-agent";
import { InputError } from "../../core/errors";

/** The idle connection count and idle timeout are client-go's. */
const POOL_OPTIONS = { keepAlive: true, maxFreeSockets: 25, timeout: 90_000 };

/**
 * Creates a connection pool for `target`, through `proxyUrl` if it is set. Pass TLS options with each request: the
 * pool reuses a connection only for equal options.
 */
export function createAgent(target: URL, proxyUrl: string | undefined): http.Agent {
  const isHttps = target.protocol === "https:";
  if (!proxyUrl) return new (isHttps ? https : http).Agent(POOL_OPTIONS);
  const proxy = URL.canParse(proxyUrl) ? new URL(proxyUrl) : undefined;
  switch (proxy?.protocol) {
    case "http:":
    case "https:":
      return isHttps
        ? new HttpsProxyAgent({ ...POOL_OPTIONS, proxy })
        : new HttpProxyAgent(proxy, POOL_OPTIONS);
    case "socks5:":
    case "socks5h:":
      return createSocksAgent(target, proxy);
    default:
      // `proxyUrl` can contain a password, so the message omits it.
      throw new InputError(
        "invalid-config",
        `The proxy for ${target.origin} is not an http, https or socks5 URL.`,
        { server: target.origin },
      );
  }
}

function createSocksAgent(target: URL, proxy: URL): http.Agent {
  // As in Go, the proxy resolves the host name.
  proxy.protocol = "socks5h:";
  // The library would apply `timeout` to active connections too.
  const options: https.AgentOptions = { ...POOL_OPTIONS, timeout: undefined };
  // The library does not pass an IP address to TLS, so Node would verify the certificate against "localhost".
  const address = target.hostname.replace(/^\[|\]$/g, "");
  if (isIP(address))
    options.checkServerIdentity = (name, certificate) =>
      checkServerIdentity(name === "localhost" ? address : name, certificate);
  return new SocksProxyAgent(proxy, options);
}
