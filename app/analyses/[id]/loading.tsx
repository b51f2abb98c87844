import type { ReactNode } from "react";

export default function Loading(): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="motion-safe:animate-pulse space-y-5">
      <div className="bg-line h-8 w-2/3 rounded-lg" />
      <div className="bg-line/60 h-40 rounded-xl" />
      <div className="bg-line/60 h-72 rounded-xl" />
    </div>
  );
}
