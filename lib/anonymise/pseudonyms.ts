import type { IdentifierKind } from "../parse/kubernetes/identifiers";

export type PseudonymKind = IdentifierKind | "address" | "id" | "file" | "input" | "term" | "label";

/** Assigns `host-1`, `host-2` and so on, in order of first use. */
export class Pseudonyms {
  private readonly assigned = new Map<string, string>();
  private readonly counts = new Map<string, number>();

  /** `isRealName` excludes a pseudonym that is also a name in the input, such as a node named `host-1`. */
  constructor(private readonly isRealName: (pseudonym: string) => boolean) {}

  getPseudonym({ kind, name }: { kind: PseudonymKind; name: string }): string {
    const key = `${kind} ${name}`;
    let pseudonym = this.assigned.get(key);
    if (pseudonym === undefined) {
      pseudonym = this.createPseudonym(kind === "node" || kind === "domain" ? "host" : kind);
      this.assigned.set(key, pseudonym);
    }
    return pseudonym;
  }

  private createPseudonym(prefix: string): string {
    let count = (this.counts.get(prefix) ?? 0) + 1;
    while (this.isRealName(`${prefix}-${count}`)) count++;
    this.counts.set(prefix, count);
    return `${prefix}-${count}`;
  }
}
