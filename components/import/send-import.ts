/** The server did not find the log text among the upload's `fieldNames`. */
export class UnknownLayoutRejection extends Error {
  constructor(
    message: string,
    readonly fieldNames: string[],
  ) {
    super(message);
  }
}

/**
 * Posts `body` (undefined for the demo) and resolves to the analysis id. Uses XMLHttpRequest, since `fetch`
 * does not report upload progress.
 */
export function sendImport(
  url: string,
  body: Blob | FormData | undefined,
  signal: AbortSignal,
  onProgress: (sentFraction: number) => void,
): Promise<string> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total || 0);
    request.onload = () => {
      const {
        id,
        fields,
        error = `The server responded with HTTP status ${request.status}.`,
      } = (request.response ?? {}) as { id?: string; fields?: string[]; error?: string };
      if (id) resolve(id);
      else reject(fields?.length ? new UnknownLayoutRejection(error, fields) : new Error(error));
    };
    request.onerror = () =>
      reject(
        new Error(
          "The upload was interrupted. Check that kubehush is still running, and that the files can be read.",
        ),
      );
    request.onabort = () => reject(new Error("Cancelled."));
    signal.addEventListener("abort", () => request.abort());
    request.send(body);
  });
}
