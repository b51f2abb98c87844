import { extractInnermostError } from "../model/extract-facts";
import { describeFrequency, formatCode } from "../text/phrases";
import { createFaultRule } from "./fault-rule";

const SERVER_MESSAGE = /Unable to authenticate the request/;

export const unauthorized = createFaultRule({
  id: "unauthorized",
  documentation: {
    summary: "Requests are rejected because their credentials are missing, expired or revoked.",
    evidence: "`Unauthorized` on the client, or `Unable to authenticate the request` on the server.",
    lookAlikes: "Forbidden, where the user is known and lacks a permission.",
  },
  severity: 4,
  remedy: "cluster",
  transient: true,
  describeFault([primary]) {
    const { workload } = primary.subject;
    const error = formatCode(extractInnermostError(primary.text));
    return SERVER_MESSAGE.test(primary.text)
      ? {
          title: `${workload} rejects a client's credentials`,
          cause: `Some client calls ${workload} with credentials that it cannot accept, ${describeFrequency(primary)}: ${error}.`,
          fix: "Find the client by its address in the audit log, among the responses with status 401, and renew its token. A pod that outlived its service account or a key rotation needs a restart.",
        }
      : {
          title: `The credentials of ${workload} are rejected`,
          cause: `${workload} receives ${error} ${describeFrequency(primary)}. Its token or certificate has expired or was revoked, so those requests all fail.`,
          fix: "Restart it to pick up a fresh token, and make it reload credentials from disk. More RBAC permissions will not help.",
        };
  },
});
