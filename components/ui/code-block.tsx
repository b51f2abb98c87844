import type { ReactNode } from "react";
import { CopyButton } from "./copy-button";

export function CodeBlock({ text }: { text: string }): ReactNode {
  return (
    <div className="bg-well mt-1 flex items-start gap-2 rounded-lg py-1 pr-1 pl-3">
      <pre className="min-w-0 flex-1 py-1.5 text-xs leading-5 whitespace-pre-wrap">{text}</pre>
      <CopyButton text={text} />
    </div>
  );
}
