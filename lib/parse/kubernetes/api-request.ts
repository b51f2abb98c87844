import { sanitizeText } from "../../core/format";
import { redact } from "../secrets/redact";

/** Who sends a request. Several programs can share one user. */
export interface ApiClient {
  username: string;
  /** The product of the user agent, without its version. Empty if there is none. */
  program: string;
}

/** The caller of a request that failed authentication. */
const NO_USERNAME = "(unauthenticated)";
const MAX_NAME_LENGTH = 320;
const MAX_CACHED_NAMES = 20_000;
const cleanedNames = new Map<string, string>();

/** Redacts and truncates a name that the client chose. */
export function cleanRequestField(text = ""): string {
  let cleaned = cleanedNames.get(text);
  if (cleaned === undefined) {
    cleaned = sanitizeText(redact(text)).slice(0, MAX_NAME_LENGTH).toWellFormed();
    if (cleanedNames.size === MAX_CACHED_NAMES) cleanedNames.clear();
    if (text.length <= MAX_NAME_LENGTH) cleanedNames.set(text, cleaned);
  }
  return cleaned;
}

export function createApiClient(username = "", userAgent = ""): ApiClient {
  return {
    username: cleanRequestField(username) || NO_USERNAME,
    program: cleanRequestField(userAgent.split(/[/ ]/, 1)[0]),
  };
}

export function parseServiceAccount(username: string): { namespace: string; name: string } | undefined {
  const [, namespace, name] = /^system:serviceaccount:([^:]+):(.+)$/.exec(username) ?? [];
  return namespace && name ? { namespace, name } : undefined;
}

/** Returns the node in the user name of a kubelet, or of OpenShift's per-node network components. */
export function parseNodeUser(username: string): string | undefined {
  return /^system:(?:node|ovn-node|multus):(.+)$/.exec(username)?.[1];
}
