import { MINUTE_MS } from "../../core/format";
import type { RuleContext } from "../model/rule-context";

/** The default progress deadline of a Deployment. A rollout leaves pods and operators unready for less. */
const ROLLOUT_GRACE_MS = 10 * MINUTE_MS;

/** True if a bad state that began at `since` has lasted longer than a rollout explains. False if that is unknown. */
export function outlastsRollout(since: number | undefined, { clusterData }: RuleContext): boolean {
  return since !== undefined && (clusterData.window?.liveUntil ?? -Infinity) - since >= ROLLOUT_GRACE_MS;
}
