import * as z from "zod";

const Server = z
  .url({
    protocol: /^https$/,
    error: "expected the API server's https address, such as https://api.example.com:6443",
  })
  .max(2000)
  .refine(
    (text) => URL.canParse(text) && !/[@?#]/.test(text),
    "leave credentials and queries out of the address",
  );

export const CaCertificates = z
  .string()
  .trim()
  .max(200_000)
  .regex(
    /^(?:-----BEGIN CERTIFICATE-----[\w\s+/=]+-----END CERTIFICATE-----\s*)*$/,
    "expected only PEM certificates",
  )
  .default("");

/**
 * Connection settings that are accepted over HTTP. No field names a file or a program: `context` only selects an
 * entry of the server's own kubeconfig.
 */
export const RemoteConnection = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("context"), context: z.string().min(1).max(1000) }),
  z.strictObject({ type: z.literal("in-cluster") }),
  z.strictObject({
    type: z.literal("token"),
    server: Server,
    ca: CaCertificates,
    insecure: z.boolean().default(false),
  }),
]);

/** The command line can also set `kubeconfig`. Connections are stored, so they contain no token. */
export type Connection = z.output<typeof RemoteConnection> & { kubeconfig?: string };

export const Token = z
  .string()
  .trim()
  .regex(/^[\x21-\x7e]{1,20000}$/, "expected a token, without spaces");
