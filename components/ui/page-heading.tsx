import type { ReactNode } from "react";

export function PageHeading({
  title,
  hint,
  children,
}: {
  title: string;
  hint: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2">
      <div className="flex flex-wrap items-baseline gap-x-3">
        <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
        <p className="text-muted">{hint}</p>
      </div>
      {children}
    </div>
  );
}
