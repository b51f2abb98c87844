import type { ReactNode } from "react";
import { formatEmitter } from "@/lib/core/format";
import type { Finding } from "@/lib/diagnose/model/finding";
import {
  describeAffectedWorkloads,
  describeTiming,
  describeVolume,
  listResponsibilities,
  splitProse,
} from "@/lib/export/document/report-text";
import { Card } from "../ui/card";
import { CodeBlock } from "../ui/code-block";

export function FindingExplanation({ finding }: { finding: Finding }): ReactNode {
  const { cause, evidence, affected } = finding;
  return (
    <div className="grid grid-cols-1 gap-4 leading-6 wrap-anywhere lg:grid-cols-2">
      <Card title="Cause">
        <p>
          <Prose text={cause} />
        </p>
        <h3 className="text-muted mt-4 text-xs font-medium">Evidence</h3>
        <ul className="marker:text-muted mt-1 list-disc space-y-1.5 pl-4 text-[13px]">
          {evidence.map((line, index) => (
            <li key={index}>
              <Prose text={line} />
            </li>
          ))}
          {affected.length > 1 && <li>Seen in {affected.map(formatEmitter).join(", ")}.</li>}
        </ul>
      </Card>
      <Card title="Fix">
        <FindingFix finding={finding} />
      </Card>
    </div>
  );
}

export function FindingFix({ finding }: { finding: Finding }): ReactNode {
  const { fix, link, commands, verify, manifestLocations } = finding;
  return (
    <>
      <p className="leading-6 wrap-anywhere">
        <Prose text={fix} />{" "}
        {link && (
          <a href={link} target="_blank" rel="noreferrer" className="text-accent underline">
            {link}
          </a>
        )}
      </p>
      {manifestLocations?.map((location) => (
        <p key={location.fix} className="mt-2 text-[13px] wrap-anywhere">
          <Prose text={location.fix} />
        </p>
      ))}
      {[...commands, { purpose: "Verify", command: verify }].map(({ purpose, command }) => (
        <div key={command} className="mt-3 wrap-anywhere">
          <h3 className="text-muted text-xs font-medium">{purpose}</h3>
          <CodeBlock text={command} />
        </div>
      ))}
    </>
  );
}

export function FindingSummary({
  finding,
  isDetailed,
}: {
  finding: Finding;
  isDetailed?: boolean;
}): ReactNode {
  // `ActivityBadge` shows the mark, in the user's time zone.
  const timing = describeTiming({ ...finding, activity: undefined });
  const parts = [describeAffectedWorkloads(finding), describeVolume(finding), timing];
  if (isDetailed)
    parts.push(...listResponsibilities(finding), `${finding.confidence} confidence`, `rule ${finding.rule}`);
  return (
    <span className={`text-muted block wrap-anywhere ${isDetailed ? "" : "text-xs"}`}>
      {parts.join(" · ")}
    </span>
  );
}

export function Prose({ text }: { text: string }): ReactNode {
  return splitProse(text).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="bg-well rounded box-decoration-clone px-1 py-px text-[0.88em]">
        {part}
      </code>
    ),
  );
}
