import { testRule } from "../../../test/rule-table";
import { emitLogs } from "../../../test/scenarios";

const formatRequestError = (error: string) =>
  `E client.go:9] Get "https://vault.sec:8200/v1": tls: failed to verify certificate: x509: ${error}`;

testRule("certificate-failure", {
  finds: [
    [
      "an unknown authority",
      emitLogs(20, formatRequestError("certificate signed by unknown authority")),
      "fix",
      "`vault.sec:8200`",
      "CA bundle",
    ],
    [
      "an expired certificate",
      emitLogs(
        20,
        formatRequestError(
          "certificate has expired or is not yet valid: current time 2025-03-04T11:00:00Z is after 2025-01-01T00:00:00Z",
        ),
      ),
      "fix",
      "Renew",
    ],
    [
      "clock skew",
      emitLogs(
        20,
        formatRequestError(
          "certificate has expired or is not yet valid: current time 2025-03-04T11:00:00Z is before 2025-03-05T00:00:00Z",
        ),
      ),
      "fix",
      "clock skew",
    ],
    [
      "a hostname mismatch",
      emitLogs(20, formatRequestError("certificate is valid for vault, not vault.sec")),
      "fix",
      "hostname mismatch",
    ],
    [
      "a rejected certificate",
      emitLogs(
        20,
        "http: TLS handshake error from 10.0.0.3:4410: remote error: tls: unknown certificate authority",
      ),
      "fix",
      "caBundle",
    ],
  ],
  ignores: [
    [
      "a rotation that gives the error as its reason",
      emitLogs(
        60,
        '{"level":"info","msg":"Reissuing the serving certificate","reason":"x509: certificate signed by unknown authority"}',
      ),
    ],
    ["a closed connection", emitLogs(20, "http: TLS handshake error from 10.0.0.3:4410: EOF")],
    [
      "a notice of a future expiry",
      emitLogs(60, "I certs.go:9] certificate expires in 29 days, rotation is scheduled"),
    ],
  ],
});
