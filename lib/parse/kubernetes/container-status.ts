import * as z from "zod";
import type { ObjectReader } from "./kubernetes-object";

/** The output includes the container's whole runtime spec, which is far smaller than this. */
const MAX_BYTES = 4 << 20;

const Name = z.string().regex(/^[a-z\d.-]{1,253}$/);
const Inspection = z.object({
  status: z.object({
    labels: z
      .object({
        "io.kubernetes.pod.namespace": Name,
        "io.kubernetes.pod.name": Name,
        "io.kubernetes.container.name": Name,
      })
      .transform((labels) => ({
        namespace: labels["io.kubernetes.pod.namespace"],
        pod: labels["io.kubernetes.pod.name"],
        container: labels["io.kubernetes.container.name"],
      })),
  }),
});

export type ContainerIdentity = z.output<typeof Inspection>["status"]["labels"];

/** Reads the output of `crictl inspect`. The identity is undefined if the file holds an error message instead. */
export function createContainerStatusReader(onEnd: (identity?: ContainerIdentity) => void): ObjectReader {
  const chunks: Buffer[] = [];
  let byteCount = 0;
  return {
    write(chunk) {
      byteCount += chunk.length;
      if (byteCount <= MAX_BYTES) chunks.push(Buffer.from(chunk));
    },
    end: () => onEnd(parseIdentity(Buffer.concat(chunks).toString())),
  };
}

function parseIdentity(text: string): ContainerIdentity | undefined {
  try {
    // crictl's warnings can precede the document.
    return Inspection.parse(JSON.parse(text.slice(text.search(/^\{/m)))).status.labels;
  } catch {
    return undefined;
  }
}
