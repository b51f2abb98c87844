import * as z from "zod";
import { getErrorMessage } from "../../core/errors";
import { type FieldMapping, parseFieldMapping } from "../../parse/exports/field-mapping";
import { CaCertificates, Token } from "../cluster/connection";
import { LOKISTACK_TENANTS, PRODUCTS, usesLogql } from "./products";

/** Loki reads a timestamp of up to 10 digits as seconds, and its nanoseconds overflow in 2262. */
const [MIN_TIME, MAX_TIME] = [Date.UTC(1971, 0), Date.UTC(2262, 0)];

const Time = z.iso
  .datetime({ offset: true, error: "expected a time such as 2025-03-04T12:00:00Z" })
  .transform(Date.parse)
  .refine((time) => time >= MIN_TIME && time < MAX_TIME, "expected a year from 1971 to 2261");

const FieldMappingText = z.string().transform((text, { issues }): FieldMapping => {
  try {
    return parseFieldMapping(text);
  } catch (error) {
    issues.push({ code: "custom", message: getErrorMessage(error), input: undefined });
    return z.NEVER;
  }
});

const Credentials = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("bearer"), token: Token }),
  z.strictObject({ type: z.literal("api-key"), apiKey: Token }),
  z.strictObject({
    type: z.literal("basic"),
    username: z.string().regex(/^[^:\p{Cc}]{1,1000}$/u, "expected a user name, without a colon"),
    password: z.string().min(1).max(20_000),
  }),
]);
export type Credentials = z.output<typeof Credentials>;

/** A time range of a log store, and how to connect to it. No field names a file. A request is never stored. */
export const LogStoreRequest = z
  .strictObject({
    product: z.enum(PRODUCTS),
    url: z
      .url({ protocol: /^https?$/, error: "expected a URL such as https://logs.example.com" })
      .max(2000)
      .refine((text) => !/[@?#]/.test(text), "leave credentials and queries out of the URL"),
    credentials: Credentials.optional(),
    ca: CaCertificates,
    insecure: z.boolean().default(false),
    tenant: z
      .string()
      .regex(/^[\w!.*'()|-]{1,1000}$/, "expected a tenant id, or several separated by |")
      .optional(),
    /** Becomes a path segment, so it must not be `.` or `..`, or name an API such as `_tasks`. */
    index: z
      .string()
      .regex(/^(?!\.+$|_(?!all$))[^\s/\\?#"]{1,1000}$/, "expected an index name or pattern, such as logs-*")
      .optional(),
    /** A LogQL log query, or a Lucene query string. */
    query: z.string().trim().min(1).max(4000).optional(),
    from: Time,
    /** Exclusive. */
    to: Time,
    /** As `--map-field`, separated by commas. */
    fields: FieldMappingText.default({}),
    pageSize: z.int().min(1).max(10_000).default(5000),
  })
  .check(({ value: { product, tenant, index, query, from, to }, issues }) => {
    const addIssue = (field: string, message: string): void =>
      void issues.push({ code: "custom", path: [field], message, input: undefined });
    if (from >= to) addIssue("to", "must be after from");
    if (product === "lokistack" && tenant !== undefined && !LOKISTACK_TENANTS.includes(tenant))
      addIssue("tenant", `expected ${LOKISTACK_TENANTS.join(" or ")}`);
    if (usesLogql(product)) {
      if (index !== undefined) addIssue("index", "applies only to OpenSearch and Elasticsearch");
      if (query !== undefined && !query.startsWith("{"))
        addIssue(
          "query",
          'expected a log query that starts with a stream selector, such as {namespace="shop"}',
        );
    } else {
      if (index === undefined) addIssue("index", "is required for OpenSearch and Elasticsearch");
      if (tenant !== undefined) addIssue("tenant", "applies only to Loki and LokiStack");
    }
  });
export type LogStoreRequest = z.output<typeof LogStoreRequest>;

/** A request that is accepted over HTTP. As for a cluster connection, the server connects only with TLS. */
export const RemoteLogStoreRequest = LogStoreRequest.refine(({ url }) => /^https:/i.test(url), {
  path: ["url"],
  error: "expected an https URL. For a server without TLS, use the command kubehush query",
});
