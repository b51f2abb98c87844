import type { FileWithPath } from "react-dropzone";
import { PASTED_INPUT_NAME } from "../../lib/core/pasted-input";

/** Dropped, selected or pasted input, as a request body. */
export interface ImportSelection {
  name: string;
  size: number;
  body: Blob | FormData;
}

export function selectText(text: string): ImportSelection {
  const body = new Blob([text]);
  return { name: PASTED_INPUT_NAME, size: body.size, body };
}

export function selectFiles(files: readonly FileWithPath[]): ImportSelection {
  const paths = files.map((file) =>
    (file.webkitRelativePath || file.path || file.name).replace(/^\.?\//, ""),
  );
  const [firstRoot, ...otherRoots] = new Set(paths.map((path) => path.split("/")[0]!));
  const name = otherRoots.length === 0 ? firstRoot! : `${firstRoot} and ${otherRoots.length} more`;
  const size = files.reduce((sum, file) => sum + file.size, 0);
  if (files.length === 1 && paths[0] === name) return { name, size, body: files[0]! };

  const body = new FormData();
  files.forEach((file, index) => body.append("file", file, paths[index]));
  return { name, size, body };
}
