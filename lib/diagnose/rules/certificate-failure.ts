import type { AnnotatedPattern } from "../model/annotated-pattern";
import { extractCapture, extractCaptures } from "../model/extract-facts";
import { statesFailure } from "../model/failure-keywords";
import type { Rule } from "../model/rule";
import { describeFrequency, formatCode, formatCodeList } from "../text/phrases";

interface CertificateFault {
  /** Part of the finding id. */
  key: string;
  regex: RegExp;
  problem: string;
  fix: string;
}

const FAULTS: CertificateFault[] = [
  {
    key: "not-yet-valid",
    regex: /current time \S+ is before|certificate is not yet valid/i,
    problem: "receives a certificate that is not yet valid",
    fix: "Check the clocks of this node and of the issuer: a certificate from the future means clock skew.",
  },
  {
    key: "expired",
    regex: /certificate has expired|CERT_HAS_EXPIRED|CertificateExpired/i,
    problem: "receives an expired certificate",
    fix: "Renew the certificate on the peer, and restart or reload whatever still presents the old one.",
  },
  {
    key: "hostname-mismatch",
    regex:
      /x509: certificate (?:is valid for|is not valid for|relies on legacy)|doesn't contain any IP SANs|hostname mismatch/i,
    problem: "receives a certificate with a hostname mismatch",
    fix: "Reissue the certificate with the name or address that clients use, or connect by a name in its SANs.",
  },
  {
    key: "unknown-authority",
    regex:
      /signed by unknown authority|unable to get local issuer|self.signed certificate|PKIX path|certificate verify failed/i,
    problem: "does not trust the peer's certificate",
    fix: "Give it the CA that signed the certificate: re-inject the CA bundle, or restart it if the CA was rotated.",
  },
  {
    key: "rejected",
    regex:
      /remote error: tls: (?:bad|unknown|expired|revoked) certificate|alert (?:bad certificate|unknown ca|certificate)/i,
    problem: "has its certificate rejected",
    fix: "Make the peer's CA bundle match the certificate that this pod presents. For a webhook, that is its `caBundle`; restart the pod if its certificate was reissued.",
  },
  {
    key: "verification-failed",
    regex: /x509: |failed to verify (?:client )?certificate/i,
    problem: "cannot verify a certificate",
    fix: "Reissue the certificate, or correct the CA bundle, according to the error.",
  },
];
const REMOTE_SERVER = /https:\/\/((?!localhost|127\.)[\w.-]+(?::\d+)?)/;
const PEER = /https:\/\/([\w.-]+(?::\d+)?)|from "?((?:\d+\.){3}\d+)/;

export const certificateFailure: Rule = {
  id: "certificate-failure",
  documentation: {
    summary: "TLS verification keeps failing.",
    evidence:
      "An x509 error on the side that verifies, or a bad-certificate alert on the side that presented it.",
    lookAlikes: "A handshake that ends in EOF. Notices of a rotation, or of a future expiry.",
    verdict: "`fix`",
  },
  severity: 4,
  remedy: "cluster",
  transient: true,
  getGroupKey(annotated) {
    const { text, subjectKey } = annotated;
    const fault = classifyFault(text);
    if (!fault || isHandledError(annotated)) return undefined;
    return `${extractCapture(text, REMOTE_SERVER) ?? subjectKey} ${fault.key}`;
  },
  explainGroup(annotatedPatterns) {
    const [primary] = annotatedPatterns;
    const { problem, fix } = classifyFault(primary.text)!;
    const peers = extractCaptures(annotatedPatterns, PEER);
    const detail = extractCapture(primary.text, /((?:x509|remote error): [^"\]\n]+)/);
    return {
      verdict: "fix",
      confidence: "high",
      title: `${primary.subject.workload} ${problem}`,
      cause: `${primary.subject.workload} ${problem} ${describeFrequency(primary)}${peers.length > 0 ? `, connecting with ${formatCodeList(peers)}` : ""}${detail ? `: ${formatCode(detail)}` : ""}. Those connections fail, and the pod that logs it is often not the one at fault.`,
      fix: `${fix} Keep verification on.`,
    };
  },
};

function classifyFault(text: string): CertificateFault | undefined {
  return FAULTS.find(({ regex }) => regex.test(text));
}

/** True for an info record that gives the error only as the `reason` for an action, such as a rotation. */
function isHandledError({ pattern, maskedTemplate }: AnnotatedPattern): boolean {
  const [message, reason] = maskedTemplate.split(/ (?:reason|because)=/);
  return (
    pattern.level === "info" && reason !== undefined && !statesFailure(message!) && !classifyFault(message!)
  );
}
