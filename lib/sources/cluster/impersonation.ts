import type { OutgoingHttpHeaders } from "node:http";
import type { User } from "./kubeconfig-file";

/** An array is sent as one header for each value, because the API server does not split a value at commas. */
export function createImpersonationHeaders(user: User): OutgoingHttpHeaders {
  const valuesByName = {
    "Impersonate-User": user.as ? [user.as] : [],
    "Impersonate-Uid": user["as-uid"] ? [user["as-uid"]] : [],
    "Impersonate-Group": user["as-groups"] ?? [],
    ...Object.fromEntries(
      Object.entries(user["as-user-extra"] ?? {}).map(([key, values]) => [
        `Impersonate-Extra-${encodeExtraKey(key)}`,
        values,
      ]),
    ),
  };
  // Node writes header values as Latin-1, and the API server reads them as UTF-8.
  return Object.fromEntries(
    Object.entries(valuesByName)
      .filter(([, values]) => values.length > 0)
      .map(([name, values]) => [name, values.map((value) => Buffer.from(value).toString("latin1"))]),
  );
}

/** Parentheses are the only characters that `encodeURIComponent` keeps and a header name cannot contain. */
function encodeExtraKey(key: string): string {
  return encodeURIComponent(key).replaceAll("(", "%28").replaceAll(")", "%29");
}
