import { expect, test } from "vitest";
import { createResponseError, toClusterError } from "./cluster-error";

const server = "https://api.example.test";

test.each([
  ["a refused connection", { code: "ECONNREFUSED" }, "connection-failed", { server }],
  ["an aborted request", { name: "TimeoutError" }, "timeout", { server }],
  ["an untrusted certificate", { code: "DEPTH_ZERO_SELF_SIGNED_CERT" }, "tls-failed", { server }],
  ["an unknown error", new Error("unexpected"), "request-failed", { server }],
])("toClusterError assigns a code and values to %s", (_name, cause, code, values) => {
  expect(toClusterError(cause, server)).toMatchObject({ code, values });
});

test.each([
  [401, undefined, "unauthorized", undefined],
  [403, undefined, "permission-denied", undefined],
  [429, "3", "request-failed", 3000],
])("createResponseError assigns a code and values to status %i", (status, retryAfter, code, retryAfterMs) => {
  expect(createResponseError(status, "", retryAfter)).toMatchObject({
    code,
    values: { status, retryAfterMs },
  });
});
