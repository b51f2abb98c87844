"use client";

import type { ReactNode } from "react";
import {
  type FieldMapping,
  MAX_FIELD_NAME_LENGTH,
  RECORD_FIELDS,
  type RecordField,
} from "@/lib/parse/exports/field-mapping";
import { Button } from "../ui/button";
import { Field } from "../ui/field";

const LABELS: Record<RecordField, string> = {
  text: "Log text",
  time: "Time",
  namespace: "Namespace",
  pod: "Pod",
  container: "Container",
  node: "Node",
  level: "Level",
};

interface InputsProps {
  mapping: FieldMapping;
  onChange: (mapping: FieldMapping) => void;
  /** The fields of a rejected upload. Without them, the user types each name. */
  fieldNames?: string[];
}

export function FieldMappingInputs({ mapping, onChange, fieldNames }: InputsProps): ReactNode {
  return (
    <div className="grid grid-cols-2 gap-3 sm:grid-cols-4">
      {RECORD_FIELDS.map((field) => {
        const name = mapping[field] ?? "";
        const setName = ({ target }: { target: { value: string } }): void =>
          onChange({ ...mapping, [field]: target.value });
        return (
          <Field key={field} label={LABELS[field]}>
            {(control) =>
              fieldNames ? (
                <select {...control} value={name} onChange={setName} required={field === "text"}>
                  <option value="">{field === "text" ? "Select a field" : "Automatic"}</option>
                  {fieldNames.map((fieldName) => (
                    <option key={fieldName} value={fieldName}>
                      {fieldName}
                    </option>
                  ))}
                </select>
              ) : (
                <input
                  {...control}
                  value={name}
                  onChange={setName}
                  placeholder="Automatic"
                  maxLength={MAX_FIELD_NAME_LENGTH}
                  autoComplete="off"
                  spellCheck={false}
                />
              )
            }
          </Field>
        );
      })}
    </div>
  );
}

interface FormProps extends Required<InputsProps> {
  inputName: string;
  onSubmit: () => void;
}

/** Asks for the fields of an upload whose layout is unknown. */
export function FieldMappingForm({ inputName, onSubmit, ...inputs }: FormProps): ReactNode {
  return (
    <form
      aria-label="Field names"
      className="border-line bg-card space-y-3 rounded-xl border p-4"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      <p role="alert" className="wrap-anywhere">
        <span className="font-medium">The log text of {inputName} was not found.</span> Select its field, and
        any others that the records have.
      </p>
      <FieldMappingInputs {...inputs} />
      <Button type="submit" variant="primary">
        Analyse with these fields
      </Button>
    </form>
  );
}
