import { type JsonObject, isJsonObject } from "./json-value";

interface TrieNode {
  children?: Map<string, TrieNode>;
  /** The index of the name that ends here, or -1. */
  index: number;
}

/**
 * Reads the values of many dotted names in one pass over a document's keys. Each dot can be a level of nesting or
 * part of a key, as in `{"kubernetes": {"pod.name": …}}`.
 */
export class FieldExtractor {
  private readonly root: TrieNode = { index: -1 };
  private readonly indexes = new Map<string, number>();
  private readonly values: unknown[] = [];
  private readonly setIndexes: number[] = [];

  constructor(private readonly ignoresCase: boolean) {}

  /** Registers `dottedName`, and returns its index in the result of `extractValues`. */
  addName(dottedName: string): number {
    const name = this.normalizeKey(dottedName);
    let index = this.indexes.get(name);
    if (index !== undefined) return index;
    this.indexes.set(name, (index = this.values.push(undefined) - 1));
    const segments = name.split(".");
    const nodes = [this.root];
    segments.forEach((segment, position) => {
      const node = nodes[position]!.children?.get(segment) ?? { index: -1 };
      nodes.forEach((ancestor, start) =>
        (ancestor.children ??= new Map()).set(segments.slice(start, position + 1).join("."), node),
      );
      nodes.push(node);
    });
    nodes.at(-1)!.index = index;
    return index;
  }

  /** A missing or null field is undefined. The next call overwrites the result. */
  extractValues(document: JsonObject): unknown[] {
    const { values, setIndexes } = this;
    while (setIndexes.length > 0) values[setIndexes.pop()!] = undefined;
    this.visitObject(document, this.root.children!);
    return values;
  }

  private normalizeKey(key: string): string {
    return this.ignoresCase ? key.toLowerCase() : key;
  }

  private visitObject(object: JsonObject, children: Map<string, TrieNode>): void {
    for (const key in object) {
      const node = children.get(this.normalizeKey(key));
      if (!node) continue;
      let value = object[key];
      // The `fields` of a hit hold each value in an array.
      if (Array.isArray(value) && value.length === 1) value = value[0];
      if (node.index >= 0 && value !== null) {
        this.values[node.index] = value;
        this.setIndexes.push(node.index);
      }
      if (node.children && isJsonObject(value)) this.visitObject(value, node.children);
    }
  }
}
