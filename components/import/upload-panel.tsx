"use client";

import { clsx } from "clsx";
import { Database, FileArchive, FolderOpen, Play, Radio } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useRef, useState } from "react";
import { useDropzone } from "react-dropzone";
import type { FieldMapping } from "@/lib/parse/exports/field-mapping";
import { Button, getButtonStyle } from "../ui/button";
import { ErrorNotice } from "../ui/notice";
import { FieldMappingForm, FieldMappingInputs } from "./field-mapping-form";
import { ImportProgress } from "./import-progress";
import { useImportState } from "./import-provider";
import { PasteDialog } from "./paste-dialog";
import { type ImportSelection, selectFiles, selectText } from "./selection";

export function UploadPanel(): ReactNode {
  const { runningImport, error, unknownLayout, startImport, reportError } = useImportState();
  const directoryInput = useRef<HTMLInputElement>(null);
  const [typedMapping, setTypedMapping] = useState<FieldMapping>({});
  const [selectedMapping, setSelectedMapping] = useState<FieldMapping>({});
  const [isMappingOpen, setIsMappingOpen] = useState(false);
  function importSelection(selection: ImportSelection): void {
    setSelectedMapping({});
    // Only the names that the user can see apply.
    startImport(selection, isMappingOpen && !unknownLayout ? typedMapping : undefined);
  }
  function importFiles(files: readonly File[]): void {
    if (files.length > 0) importSelection(selectFiles(files));
    else reportError("The selection contains no files.");
  }
  const { getRootProps, getInputProps, isDragActive, open } = useDropzone({
    noClick: true,
    noKeyboard: true,
    disabled: runningImport !== undefined,
    onDrop: importFiles,
  });
  return (
    <div className="space-y-3">
      <div
        {...getRootProps()}
        className={clsx(
          "flex min-h-64 flex-col items-center justify-center rounded-2xl border-2 border-dashed px-6 py-8 text-center transition",
          isDragActive ? "border-accent bg-accent/8" : "border-line bg-card",
        )}
      >
        <input {...getInputProps({ "aria-label": "Files" })} />
        <input
          ref={directoryInput}
          type="file"
          aria-label="Directory"
          hidden
          {...{ webkitdirectory: "" }}
          onChange={({ target }) => {
            importFiles([...target.files!]);
            target.value = "";
          }}
        />
        {runningImport ? (
          <ImportProgress {...runningImport} />
        ) : (
          <>
            <span className="bg-accent/10 text-accent mb-3 rounded-xl p-3">
              <FileArchive aria-hidden className="size-6" />
            </span>
            <p className="text-base font-medium">
              {isDragActive ? "Drop to analyse" : "Drop a must-gather, support bundle, logs or events here"}
            </p>
            <p className="text-muted mt-1">
              Archives, files, a directory or the export of a log store, of any size. Tokens and keys are
              redacted before anything is stored.
            </p>
            <div className="mt-5 flex flex-wrap justify-center gap-2">
              <Button variant="primary" onClick={open}>
                Choose files
              </Button>
              <Button onClick={() => directoryInput.current!.click()}>
                <FolderOpen /> Choose a directory
              </Button>
              <PasteDialog onText={(text) => importSelection(selectText(text))} />
              <Link href="/connect" className={getButtonStyle("secondary")}>
                <Radio /> Connect to a cluster
              </Link>
              <Link href="/query" className={getButtonStyle("secondary")}>
                <Database /> Query a log store
              </Link>
              <Button onClick={() => startImport()}>
                <Play /> Try the demo
              </Button>
            </div>
          </>
        )}
      </div>
      {unknownLayout ? (
        <FieldMappingForm
          inputName={unknownLayout.selection.name}
          fieldNames={unknownLayout.fieldNames}
          mapping={selectedMapping}
          onChange={setSelectedMapping}
          onSubmit={() => startImport(unknownLayout.selection, selectedMapping)}
        />
      ) : (
        <>
          {error && <ErrorNotice>{error}</ErrorNotice>}
          <details
            open={isMappingOpen}
            onToggle={({ currentTarget }) => setIsMappingOpen(currentTarget.open)}
          >
            <summary className="text-muted hover:text-ink w-fit cursor-pointer">
              Name the fields of a JSON or CSV export
            </summary>
            <p className="text-muted my-2">
              Only for a layout that is not recognised. Use dots for nested keys, as in meta.pod, then choose
              the file.
            </p>
            <FieldMappingInputs mapping={typedMapping} onChange={setTypedMapping} />
          </details>
        </>
      )}
    </div>
  );
}
