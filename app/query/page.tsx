import type { Metadata } from "next";
import type { ReactNode } from "react";
import { QueryForm } from "@/components/log-store/query-form";

export const metadata: Metadata = { title: "Query a log store" };

export default function QueryPage(): ReactNode {
  return (
    <div className="mx-auto max-w-3xl space-y-5 pt-10">
      <div>
        <h1 className="text-2xl font-semibold tracking-tight">Query a log store</h1>
        <p className="text-muted mt-1">
          kubehush only reads. It stores counts and a few redacted samples, and never the credentials.
        </p>
      </div>
      <QueryForm />
    </div>
  );
}
