import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { type IncomingMessage, type ServerResponse, request as sendRequest } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";

const PEM = execFileSync(
  "openssl",
  "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=gateway -keyout - -addext subjectAltName=IP:127.0.0.1".split(
    " ",
  ),
  { encoding: "utf8", stdio: "pipe" },
);

/** The self-signed certificate of every gateway. */
export const GATEWAY_CA = PEM.slice(PEM.indexOf("-----BEGIN CERTIFICATE"));

/** `forward` sends the request upstream, and resolves to the response without relaying it. */
export type Interceptor = (
  request: IncomingMessage,
  response: ServerResponse,
  forward: () => Promise<IncomingMessage>,
) => boolean | Promise<boolean>;

/**
 * Starts a TLS reverse proxy for `upstreamUrl` on loopback. It maps LokiStack's path prefix to a tenant, and skips a
 * request for which `intercept` returns true.
 */
export async function startGateway(upstreamUrl: string, intercept: Interceptor = () => false) {
  const requests: IncomingMessage[] = [];
  const server = createServer({ key: PEM, cert: PEM }, async (request, response) => {
    requests.push(request);
    const [, tenant, path = request.url] = /^\/api\/logs\/v1\/(\w+)(.*)/.exec(request.url!) ?? [];
    const headers = { ...request.headers, ...(tenant && { "x-scope-orgid": tenant }) };
    const forward = async () => {
      const outgoing = request.pipe(sendRequest(upstreamUrl + path, { method: request.method, headers }));
      return (await once(outgoing, "response"))[0] as IncomingMessage;
    };
    if (await intercept(request, response, forward)) return;
    const upstream = await forward();
    upstream.pipe(response.writeHead(upstream.statusCode!, upstream.headers));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close() {
      server.close().closeAllConnections();
    },
  };
}

/** Responds, and returns true as an `Interceptor` must. */
export function respond(
  response: ServerResponse,
  status: number,
  body = "",
  headers: Record<string, string> = {},
) {
  response.writeHead(status, { "Retry-After": "0", ...headers }).end(body);
  return true;
}
