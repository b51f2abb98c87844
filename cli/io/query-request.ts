import { readFileSync } from "node:fs";
import { InputError, getErrorMessage } from "../../lib/core/errors";
import { type FieldMapping, formatFieldMapping } from "../../lib/parse/exports/field-mapping";
import type { Product } from "../../lib/sources/log-store/products";
import { type Credentials, LogStoreRequest } from "../../lib/sources/log-store/request";

const DEFAULT_SINCE_SECONDS = 3600;
/** The fields of a request whose flag has another name. */
const FIELD_LABELS: Record<string, string> = {
  url: "<url>",
  ca: "--ca-file",
  token: "The token",
  apiKey: "The API key",
  password: "The password",
};

export interface QueryRequestFlags {
  query?: string;
  index?: string;
  since?: number;
  from?: string;
  to?: string;
  mapField?: FieldMapping;
  pageSize?: number;
  tenant?: string;
  tokenFile?: string;
  apiKeyFile?: string;
  username?: string;
  passwordFile?: string;
  caFile?: string;
  insecureSkipTlsVerify?: boolean;
}

export function buildQueryRequest(product: Product, url: string, flags: QueryRequestFlags): LogStoreRequest {
  const {
    query,
    index,
    tenant,
    pageSize,
    since = DEFAULT_SINCE_SECONDS,
    to = new Date().toISOString(),
  } = flags;
  // The schema reports an invalid `to`, and a `since` that reaches too far back.
  const from =
    flags.from ?? new Date(Math.max(0, (Date.parse(to) || Date.now()) - 1000 * since)).toISOString();
  const parsed = LogStoreRequest.safeParse({
    ...{ product, url, query, index, tenant, pageSize, from, to },
    credentials: readCredentials(flags),
    ca: flags.caFile && readTextFile(flags.caFile, "--ca-file"),
    insecure: flags.insecureSkipTlsVerify,
    fields: flags.mapField && formatFieldMapping(flags.mapField),
  });
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues as [(typeof parsed.error.issues)[0]];
  const field = String(path.at(-1));
  const flag = FIELD_LABELS[field] ?? `--${field}`;
  throw new InputError("invalid-argument", `${flag}: ${message}.`, { flag });
}

/** No flag takes a secret, because the process list shows arguments. A flag takes precedence over the variables. */
function readCredentials({
  tokenFile,
  apiKeyFile,
  username,
  passwordFile,
}: QueryRequestFlags): Credentials | undefined {
  const hasFlag = (tokenFile ?? apiKeyFile ?? username ?? passwordFile) !== undefined;
  const variables: NodeJS.Dict<string> = hasFlag ? {} : process.env;
  const token = readSecret(tokenFile, "--token-file", variables.KUBEHUSH_QUERY_TOKEN);
  const apiKey = readSecret(apiKeyFile, "--api-key-file", variables.KUBEHUSH_QUERY_API_KEY);
  const password = readSecret(
    passwordFile,
    "--password-file",
    (username === undefined ? variables : process.env).KUBEHUSH_QUERY_PASSWORD,
  );
  if ((username === undefined) !== (password === undefined))
    throw new InputError(
      "invalid-argument",
      "Basic authentication requires both --username, and --password-file or KUBEHUSH_QUERY_PASSWORD.",
      { flag: "--username" },
    );
  if ([token, apiKey, password].filter((secret) => secret !== undefined).length > 1)
    throw new InputError("invalid-argument", "Give only one of a token, an API key and a password.");
  if (token !== undefined) return { type: "bearer", token };
  if (apiKey !== undefined) return { type: "api-key", apiKey };
  return password === undefined ? undefined : { type: "basic", username: username!, password };
}

function readSecret(
  file: string | undefined,
  flag: string,
  variableValue: string | undefined,
): string | undefined {
  return file === undefined ? variableValue || undefined : readTextFile(file, flag).replace(/\r?\n$/, "");
}

function readTextFile(path: string, flag: string): string {
  try {
    return readFileSync(path === "-" ? 0 : path, "utf8");
  } catch (error) {
    // A user may have passed the secret itself, so the message omits `path`.
    const reason = (error as NodeJS.ErrnoException).code ?? getErrorMessage(error);
    throw new InputError("read-failed", `Cannot read the file of ${flag}: ${reason}.`, { flag });
  }
}
