import { getErrorMessage } from "../../core/errors";
import { detectFileType, detectSyntax } from "../../parse/file-type";
import { createContainerStatusReader } from "../../parse/kubernetes/container-status";
import { parseKubectlError } from "../../parse/kubernetes/kubectl-error";
import type { ObjectReader as Reader } from "../../parse/kubernetes/kubernetes-object";
import { detectFraming, sampleLines } from "../../parse/log/framings/detect";
import { journalFraming } from "../../parse/log/framings/journal";
import { redact } from "../../parse/secrets/redact";
import type { Chunks } from "../../sources/chunks";
import { decompress } from "../../sources/codecs/decompress";
import { type DecompressionBudget, LimitError } from "../../sources/limits";
import type { SkipCode } from "../../sources/skip-reasons";
import { HEAD_BYTES, isText, openText } from "../../sources/text";
import { AuditReader } from "./audit-reader";
import type { OnFileResult } from "./file-result";
import {
  createCaptureTimeReader,
  createDumpReader,
  createLogReader,
  createObjectReader,
  createOptionalObjectReader,
  createPageReader,
  createTableReader,
} from "./readers";
import { type MappedMember, isTablePath, selectExportReader } from "./select-export-reader";

/** Reads one file. An error other than `LimitError` goes to `onResult`, and loses only the rest of that file. */
export async function readMember(
  member: MappedMember,
  raw: Chunks,
  budget: DecompressionBudget,
  onResult: OnFileResult,
): Promise<void> {
  const reportError = (error: unknown): void => {
    if (error instanceof LimitError) throw error;
    onResult({ error: getErrorMessage(error) });
  };
  const { head, stream } = await openText(decompress(raw, budget), {
    mayBePasted: member.role.kind === "anything",
  });
  const reader = head.length === 0 ? "empty" : await selectReader(member, head, onResult);
  let isTruncated = false;
  try {
    for await (const chunk of stream) {
      if (budget.isStopped) return;
      if (typeof reader !== "string") reader.write(chunk);
      // An empty `head` can precede a read error, so iteration continues to surface it.
      else if (head.length > 0) break;
    }
  } catch (error) {
    isTruncated = true;
    reportError(error);
  }
  try {
    if (typeof reader !== "string") reader.end(isTruncated);
    else if (!isTruncated) onResult({ skipped: reader });
  } catch (error) {
    reportError(error);
  }
}

/** A reader, or the reason to skip the file. */
type ReaderSelection = Reader | Promise<Reader> | SkipCode;

function selectReader(member: MappedMember, head: Buffer, onResult: OnFileResult): ReaderSelection {
  const { path, role } = member;
  const { namespace = "", pod = "", container = "", unit, phase, node = "" } = role.names;
  switch (role.kind) {
    case "container log":
      return createLogReader(path, { namespace, pod, container, node }, detectFraming(head, true), onResult);
    case "container status":
      return createContainerStatusReader((containerIdentity) => onResult({ containerIdentity }));
    case "node log":
      // A collector can write a journal to the same directory. Its lines name their own program and host.
      return journalFraming.matchesSample(sampleLines(head))
        ? createLogReader(path, undefined, journalFraming, onResult)
        : createLogReader(path, { unit: phase ? `${unit}-${phase}` : unit!, node }, undefined, onResult);
    case "journal":
      return createLogReader(path, unit ? { unit, node } : undefined, journalFraming, onResult);
    case "audit log":
      return detectFileType(head).kind === "audit log" ? new AuditReader(onResult) : "audit-log";
    case "capture times":
      return createCaptureTimeReader(head, onResult);
    case "pods":
    case "operator resources":
    case "cluster version":
      return createObjectReader(member, detectSyntax(head), onResult);
    case "identifiers":
    case "cluster state":
      // The total of the API load depends on every APIRequestCount object, so damage must be reported.
      if (role.names.plural === "apirequestcounts")
        return createObjectReader(member, detectSyntax(head), onResult);
      return createOptionalObjectReader(member, detectSyntax(head), onResult);
    default:
      return selectReaderByContent(member, head, onResult);
  }
}

function selectReaderByContent(member: MappedMember, head: Buffer, onResult: OnFileResult): ReaderSelection {
  const { path, role } = member;
  // In a bundle, a lone `error:` line is more likely the log of a container that crashed at startup.
  const kubectlError =
    head.length < HEAD_BYTES ? parseKubectlError(head.toString(), role.kind === "anything") : undefined;
  if (kubectlError && role.kind !== "events")
    return {
      write() {},
      end: () => onResult({ skipped: "kubectl-error", kubectlError: redact(kubectlError) }),
    };
  const fileType = detectFileType(head);
  const selection = selectExportReader(member, head, fileType, onResult);
  if (selection) return skipPrefix(selection.startOffset, selection.reader);
  if (role.kind === "maybe" && isTablePath(path)) return "not-needed";
  if (fileType.kind === "event table" || fileType.kind === "description")
    return createTableReader(fileType.kind, onResult);
  if (fileType.kind === "event page") return createPageReader(onResult);
  if (fileType.kind === "objects" || (fileType.kind === "other objects" && role.kind === "anything"))
    return skipPrefix(
      fileType.startOffset,
      (role.kind === "events" ? createObjectReader : createDumpReader)(member, fileType.syntax, onResult),
    );
  if (role.kind === "events") return createObjectReader(member, detectSyntax(head), onResult);
  if (fileType.kind === "other objects" && fileType.hasClusterState && role.kind === "maybe")
    return skipPrefix(fileType.startOffset, createOptionalObjectReader(member, fileType.syntax, onResult));
  if (!isText(head)) return "binary";
  if (fileType.kind === "markup") return "markup";
  if (fileType.kind === "audit log") return new AuditReader(onResult);
  if (fileType.kind !== "log" && role.kind !== "anything" && role.kind !== "log")
    return fileType.kind === "text" ? "unrecognised-text" : "other-objects";
  return createLogReader(path, undefined, detectFraming(head, false), onResult);
}

/** Drops the first `offset` bytes. The first chunk contains the whole head, so it is at least that long. */
function skipPrefix(offset: number, reader: Reader): Reader {
  let skipCount = offset;
  return {
    write(chunk) {
      reader.write(chunk.subarray(skipCount));
      skipCount = 0;
    },
    end: (isTruncated) => reader.end(isTruncated),
  };
}
