import * as z from "zod";
import type { StateFragment } from "../cluster-state";
import { message, text, time } from "../lenient-schemas";
import { Conditions, Metadata } from "./common-schemas";

/** OLM copies a ClusterServiceVersion to each namespace that its operator watches, and sets this label on the copy. */
export const COPIED_CSV_LABEL = "olm.copiedFrom";

/** Excludes InstallPlanPending and BundleUnpacking, which are steps of a normal install. */
const FAILURE_CONDITION = /(?:Failed|Missing|Unhealthy)$/;

export const ClusterServiceVersionObject = z
  .object({
    metadata: Metadata.extend({ labels: z.object({ [COPIED_CSV_LABEL]: text }).nullish() }),
    status: z.object({ phase: text, reason: message, message, lastTransitionTime: time }),
  })
  .transform(({ metadata: { namespace, name, labels }, status }): StateFragment =>
    labels?.[COPIED_CSV_LABEL] || status.reason === "Copied"
      ? {}
      : { operatorInstalls: [{ kind: "ClusterServiceVersion", namespace, name, ...status }] },
  );

export const SubscriptionObject = z
  .object({ metadata: Metadata, status: z.object({ conditions: Conditions }) })
  .transform(({ metadata, status: { conditions } }): StateFragment => ({
    operatorInstalls: conditions.flatMap(({ type, status, ...details }) =>
      status === "True" && FAILURE_CONDITION.test(type)
        ? { kind: "Subscription", ...metadata, phase: type, ...details }
        : [],
    ),
  }));
