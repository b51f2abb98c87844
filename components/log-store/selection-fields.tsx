import { type ReactNode, useState } from "react";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "@/lib/core/format";
import { RECORD_FIELDS } from "@/lib/parse/exports/field-mapping";
import { type Product, usesLogql } from "@/lib/sources/log-store/products";
import { Field, TextField } from "../ui/field";

const CUSTOM_RANGE = 0;
const LOOKBACK_OPTIONS: [lookbackMs: number, label: string][] = [
  [15 * MINUTE_MS, "Last 15 minutes"],
  [HOUR_MS, "Last hour"],
  [6 * HOUR_MS, "Last 6 hours"],
  [DAY_MS, "Last 24 hours"],
  [7 * DAY_MS, "Last 7 days"],
  [CUSTOM_RANGE, "Custom"],
];

export function SelectionFields({ product }: { product: Product }): ReactNode {
  const [lookbackMs, setLookbackMs] = useState(HOUR_MS);
  return (
    <div className="space-y-4">
      {usesLogql(product) ? (
        <TextField
          key="logql"
          label="Query"
          hint="A LogQL log query. Empty for all namespaces."
          name="query"
          placeholder='{namespace="shop"}'
        />
      ) : (
        <TextField
          key="lucene"
          label="Query"
          hint="A Lucene query string. Empty for all documents."
          name="query"
          placeholder="kubernetes.namespace_name:shop"
        />
      )}
      <div className="grid gap-4 sm:grid-cols-3">
        <Field label="Time range">
          {(control) => (
            <select
              {...control}
              name="lookbackMs"
              value={lookbackMs}
              onChange={({ target }) => setLookbackMs(Number(target.value))}
            >
              {LOOKBACK_OPTIONS.map(([value, label]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </select>
          )}
        </Field>
        {lookbackMs === CUSTOM_RANGE && (
          <>
            <TextField label="From (UTC)" name="from" type="datetime-local" required />
            <TextField label="To (UTC)" name="to" type="datetime-local" required />
          </>
        )}
      </div>
      <TextField
        label="Field names"
        hint={`Only for a custom layout. Name the fields that hold any of: ${RECORD_FIELDS.join(", ")}.`}
        name="fields"
        placeholder="text=body,time=created_at"
      />
    </div>
  );
}
