import { type ExportLayout, detectExportLayout, hasTextField } from "../../parse/exports/detect-export";
import type { FieldMapping } from "../../parse/exports/field-mapping";
import type { FileType } from "../../parse/file-type";
import type { ObjectReader } from "../../parse/kubernetes/kubernetes-object";
import type { BundleMember } from "../../sources/bundle-layout";
import { ExportReader, type OnExportResult, createUnknownLayoutResult } from "./export-reader";

/** A member, with the import options that its reader needs. */
export interface MappedMember extends BundleMember {
  fieldMapping?: FieldMapping;
}

export interface ExportReaderSelection extends Pick<ExportLayout, "startOffset"> {
  reader: ObjectReader;
}

/** The file types that can also be records of an unknown layout. */
const UNCLAIMED_TYPES: FileType["kind"][] = ["other objects", "log", "text"];

/** Returns undefined if the file is not an export, or if another reader is more likely to be right. */
export function selectExportReader(
  member: MappedMember,
  head: Buffer,
  fileType: FileType,
  onResult: OnExportResult,
): ExportReaderSelection | undefined {
  const { path, role, fieldMapping = {} } = member;
  const layout =
    role.kind === "events" || fileType.kind === "audit log" ? undefined : detectExportLayout(head);
  if (!layout || (layout.kind !== "export" && !UNCLAIMED_TYPES.includes(fileType.kind))) return undefined;
  const hasMapping = Object.keys(fieldMapping).length > 0;
  const { kind, startOffset, sample } = layout;
  if (kind === "export" || (hasMapping && hasTextField(layout, fieldMapping)))
    return { reader: new ExportReader(member, layout, fieldMapping, onResult), startOffset };

  const isUnknown =
    kind === "unknown" ? role.kind !== "log" : role.kind === "anything" && fieldMapping.text !== undefined;
  if (!isUnknown || (role.kind === "maybe" && fileType.kind === "log" && !isTablePath(path)))
    return undefined;
  return {
    reader: { write() {}, end: () => onResult(createUnknownLayoutResult(member, sample)) },
    startOffset,
  };
}

/** Such a file in a bundle is read only if it is an export. */
export function isTablePath(path: string): boolean {
  return /\.[ct]sv$/i.test(path);
}
