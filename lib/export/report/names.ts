export const EXPORT_FORMATS = ["json", "md", "html", "csv"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

/** The formats of `diff`, `check`, `savings` and `drop-rules`. */
export const RESULT_FORMATS = ["json", "md", "html"] as const;
export type ResultFormat = (typeof RESULT_FORMATS)[number];

/** The sections that the text report can print below its first screen. */
export const TEXT_SECTIONS = [
  "actions",
  "history",
  "routine",
  "errors",
  "patterns",
  "call-sites",
  "api",
  "files",
  "all",
] as const;
export type TextSection = (typeof TEXT_SECTIONS)[number];
