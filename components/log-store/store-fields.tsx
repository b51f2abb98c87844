import { type ReactNode, useState } from "react";
import { LOKISTACK_TENANTS, PRODUCTS, PRODUCT_TITLES, type Product } from "@/lib/sources/log-store/products";
import type { Credentials } from "@/lib/sources/log-store/request";
import { CaCertificateField } from "../live/connection-fields";
import { CheckableInput, Field, TextField } from "../ui/field";

const SECRET_HINT = "Kept in memory while the query runs, and never stored.";
const AUTHENTICATION_LABELS: Record<Credentials["type"] | "", string> = {
  "": "None",
  bearer: "Bearer token",
  basic: "User name and password",
  "api-key": "API key",
};

interface Props {
  product: Product;
  onProductChange: (product: Product) => void;
}

export function StoreFields({ product, onProductChange }: Props): ReactNode {
  return (
    <div className="space-y-4">
      <div role="radiogroup" aria-label="Product" className="flex flex-wrap gap-x-6 gap-y-2">
        {PRODUCTS.map((option) => (
          <CheckableInput
            key={option}
            type="radio"
            name="product"
            value={option}
            label={PRODUCT_TITLES[option]}
            checked={product === option}
            onChange={() => onProductChange(option)}
          />
        ))}
      </div>
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField
          label="URL"
          hint={
            product === "lokistack" ? "The route of the gateway, without a path." : "The base URL of the API."
          }
          name="url"
          required
          placeholder="https://logs.example.com"
        />
        <TenantOrIndexField key={product === "loki" ? "tenant" : "index"} product={product} />
      </div>
      <CredentialFields />
      <details>
        <summary className="marker:text-muted cursor-pointer font-medium">TLS options</summary>
        <div className="mt-3 space-y-4">
          <CaCertificateField />
          <CheckableInput
            type="checkbox"
            name="insecure"
            label="Do not verify the certificate. This exposes the credentials to man-in-the-middle attacks."
          />
        </div>
      </details>
    </div>
  );
}

function TenantOrIndexField({ product }: { product: Product }): ReactNode {
  if (product === "loki")
    return (
      <TextField label="Tenant" hint="Sent as X-Scope-OrgID. Empty for a single-tenant Loki." name="tenant" />
    );
  if (product !== "lokistack")
    return (
      <TextField
        label="Index"
        hint="An index, alias, data stream or pattern."
        name="index"
        required
        placeholder="logs-*"
      />
    );
  return (
    <Field label="Tenant">
      {(control) => (
        <select {...control} name="tenant">
          {LOKISTACK_TENANTS.map((tenant) => (
            <option key={tenant}>{tenant}</option>
          ))}
        </select>
      )}
    </Field>
  );
}

function CredentialFields(): ReactNode {
  const [type, setType] = useState("");
  const secretProps = { type: "password", hint: SECRET_HINT, required: true };
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Field label="Authentication">
        {(control) => (
          <select
            {...control}
            name="authentication"
            value={type}
            onChange={({ target }) => setType(target.value)}
          >
            {Object.entries(AUTHENTICATION_LABELS).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        )}
      </Field>
      {type === "bearer" && <TextField label="Token" name="token" {...secretProps} />}
      {type === "api-key" && <TextField label="API key" name="apiKey" {...secretProps} />}
      {type === "basic" && (
        <div className="space-y-4">
          <TextField label="User name" name="username" required />
          <TextField label="Password" name="password" {...secretProps} />
        </div>
      )}
    </div>
  );
}
