import { InputError } from "../core/errors";
import { sanitizeText } from "../core/format";
import { formatFieldNames } from "../parse/exports/field-names";

/** The input has JSON or CSV records, and the user must name their text field, as one of `fieldNames`. */
export class UnknownLayoutError extends InputError {
  /** `textField` is the name that the user gave, if any. */
  constructor(
    path: string,
    readonly fieldNames: string[],
    textField?: string,
  ) {
    const cause = textField === undefined ? "has an unknown layout" : `has no field "${textField}"`;
    super(
      "unknown-layout",
      sanitizeText(
        `${path} ${cause}. Its fields are ${formatFieldNames(fieldNames)}. Name the field that holds the log text; on the command line, with --map-field text=NAME.`,
      ),
      { path },
    );
  }
}
