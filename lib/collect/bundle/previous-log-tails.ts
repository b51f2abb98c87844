import { deduplicateBy } from "../../core/arrays";
import type { WorkloadResolver } from "../../mine/patterns/workload-resolver";
import type { PreviousLogTail } from "../collected-data";
import type { BundleFile } from "./bundle";
import { resolveLogOrigin } from "./log-origin";

/** Attributes the tail of each previous log to its container. */
export function listPreviousLogTails(files: BundleFile[], workloads: WorkloadResolver): PreviousLogTail[] {
  const tails = files.flatMap(({ path, logs }) =>
    logs.flatMap(({ tail, origin, streams }) => {
      // The tail of a file with several streams mixes their lines.
      if (!tail || streams.length !== 1) return [];
      const { emitter, instance } = resolveLogOrigin(origin ?? streams[0]!.labels, path, workloads);
      return { namespace: emitter.namespace, pod: instance, container: emitter.container ?? "", ...tail };
    }),
  );
  return deduplicateBy(tails, ({ namespace, pod, container }) => `${namespace}/${pod}/${container}`);
}
