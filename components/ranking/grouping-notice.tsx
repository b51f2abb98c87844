import { Tag, Users } from "lucide-react";
import type { ReactNode } from "react";
import { type Grouping, describeGroupingStatus } from "@/lib/explore/owners";
import { type Params, buildHref } from "../query/params";
import { CardLink } from "../ui/card";
import { Notice } from "../ui/notice";

/** Names the selected owner, and explains a label that the analysis lacks. */
export function GroupingNotice({ grouping, params }: { grouping?: Grouping; params: Params }): ReactNode {
  const statusText = describeGroupingStatus(grouping);
  return (
    <>
      {statusText && <Notice icon={Tag}>{statusText}</Notice>}
      {grouping?.owner !== undefined && (
        <Notice icon={Users}>
          Showing only the owner <strong className="font-medium">{grouping.owner}</strong>.{" "}
          <CardLink href={buildHref(params, { by: grouping.by, owner: undefined })}>All owners</CardLink>
        </Notice>
      )}
    </>
  );
}
