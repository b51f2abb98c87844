import type { ReactNode } from "react";

interface Stat {
  label: string;
  value: ReactNode;
  note?: string;
}

export function Stats({ items }: { items: Stat[] }): ReactNode {
  return (
    <dl className="border-line bg-line grid grid-cols-2 gap-px overflow-hidden rounded-xl border lg:auto-cols-fr lg:grid-flow-col lg:grid-cols-none">
      {items.map(({ label, value, note }) => (
        <div key={label} className="bg-card px-5 py-3">
          <dt className="text-muted text-xs">{label}</dt>
          <dd className="mt-0.5 text-xl font-semibold tracking-tight">{value}</dd>
          {note && <dd className="text-muted text-xs">{note}</dd>}
        </div>
      ))}
    </dl>
  );
}
