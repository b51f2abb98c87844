import type { CollectionScope } from "@/lib/collect/live/settings";

export function describeScope({ namespaces, selector }: CollectionScope): string {
  return [namespaces.join(", ") || "all namespaces", selector].filter(Boolean).join(" · ");
}
