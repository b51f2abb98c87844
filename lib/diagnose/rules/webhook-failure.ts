import { extractCapture, extractInnermostError, listWorkloads } from "../model/extract-facts";
import { formatCode, formatList } from "../text/phrases";
import { createFaultRule } from "./fault-rule";

const WEBHOOK =
  /failed calling (?:admission )?webhook "([^"]+)"|conversion webhook for ([\w./-]+), Kind=\w+ failed/i;
const SERVICE = /https:\/\/([a-z\d][\w-]*)\.([a-z\d][\w-]*)\.svc/;

export const webhookFailure = createFaultRule({
  id: "webhook-failure",
  documentation: {
    summary: "The API server cannot call an admission or conversion webhook.",
    evidence: "`failed calling webhook`, with its name. All callers make one finding.",
    lookAlikes:
      "A webhook that responds and denies the request. A certificate error, which has its own rule.",
  },
  severity: 5,
  remedy: "cluster",
  transient: true,
  minCount: 3,
  matchesPattern: ({ maskedText }) => WEBHOOK.test(maskedText),
  getSharedKey: ({ text }) => extractCapture(text, WEBHOOK),
  describeFault(annotatedPatterns, context) {
    const { text } = annotatedPatterns[0];
    const webhook = extractCapture(text, WEBHOOK)!;
    const [, service, namespace] = SERVICE.exec(text) ?? [];
    return {
      title: `Webhook ${webhook} is unavailable`,
      cause: `Calls to ${formatCode(webhook)} fail: ${formatCode(extractInnermostError(text))}. Writes that it guards are ${/failing open/.test(text) ? "admitted unchecked" : "refused"}, as ${formatList(listWorkloads(annotatedPatterns))} reports.`,
      fix: `Restore the pods behind ${service ? `Service ${formatCode(`${namespace}/${service}`)}` : "the webhook"}. If its product was uninstalled, delete the webhook configuration left behind.`,
      commands: service
        ? [
            {
              purpose: "See whether the webhook has endpoints",
              command: context.formatCommand("describe", `service/${service}`, "-n", namespace!),
            },
          ]
        : [],
    };
  },
});
