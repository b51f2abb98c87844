import { detectLanguage, listLiteralRanges, maskCode, unquoteLiteral } from "./languages";
import { LineIndex } from "./line-index";

/** A field of a manifest. `value` is unquoted, and can contain template actions. */
interface Field {
  key: string;
  value: string;
  line: number;
  text: string;
  children: Field[];
}

export interface Manifest {
  kind: string;
  name: string;
  /** Undefined unless `metadata.namespace` has a value. */
  namespace?: Pick<Field, "line" | "text">;
}

const FIELD = /^([\s-]*)["']?([\w./-]+)["']?:(?:\s+(.*)|$)/;
const FLOW_FIELD = /[{,]\s*["']?(name|namespace)["']?:\s*((?:\{\{.*?\}\}|\$\{\w+\}|[^,{}])*)/g;
/** An action of a Go or Jinja template that precedes a field on its line, such as `{{- if .Namespace }}`. */
const LEADING_ACTION = /^(\s*)(?:\{[{%].*?[}%]\})+/;
const MAX_LINE_LENGTH = 1000;

/** Finds the manifests in YAML or indented JSON, or in the multi-line string literals of source code. */
export function listManifests(path: string, text: string): Manifest[] {
  const language = detectLanguage(path);
  if (!language) return collectManifests(parseDocuments(text, 1));
  const lines = new LineIndex(text);
  return listLiteralRanges(maskCode(text, language)).flatMap(([start, end]) =>
    collectManifests(parseDocuments(unquoteLiteral(text.slice(start, end)), lines.getLineNumber(start))),
  );
}

/** A template is not valid YAML, so this reads only keys and their indentation. Returns one field per mapping. */
function parseDocuments(text: string, firstLine: number): Field[] {
  const mappings: Field[] = [];
  let ancestors: { indent: number; field: Field }[] = [];
  const openMapping = (indent: number): void => {
    const field = { key: "", value: "", line: 0, text: "", children: [] };
    mappings.push(field);
    ancestors.push({ indent, field });
  };
  for (const [index, lineText] of text.split(/\r?\n/).entries()) {
    if (/^\s*(?:---|\},?\s*\{?$)/.test(lineText))
      ancestors = ancestors.filter(({ indent }) => indent + 1 <= lineText.search(/\S/));
    const content = lineText.slice(0, MAX_LINE_LENGTH).replace(LEADING_ACTION, "$1");
    const [, prefix, key, value = ""] = FIELD.exec(content) ?? [];
    if (prefix === undefined || !key) continue;
    const indent = prefix.length;
    // A mapping is half a column left of its keys, so that it outlasts them and ends at the next list item.
    const closedIndent = prefix.includes("-") ? indent - 0.5 : indent;
    ancestors = ancestors.filter((ancestor) => ancestor.indent < closedIndent);
    if (ancestors.at(-1)?.indent !== indent - 0.5) {
      const parent = ancestors.at(-1)?.field;
      openMapping(indent - 0.5);
      if (parent) parent.children = mappings.at(-1)!.children;
    }
    const field = { key, value: unquoteValue(value), line: firstLine + index, text: lineText, children: [] };
    ancestors.at(-1)!.field.children.push(field);
    ancestors.push({ indent, field });
  }
  return mappings;
}

function collectManifests(mappings: Field[]): Manifest[] {
  const findField = (fields: Field[], name: string): Field | undefined =>
    fields.find(({ key }) => key === name);
  return mappings.flatMap(({ children }) => {
    const [kind, metadata] = [findField(children, "kind"), findField(children, "metadata")];
    if (!kind || !metadata) return [];
    const flowFields = [...metadata.value.matchAll(FLOW_FIELD)].map(([, key, value]) => ({
      ...metadata,
      key: key!,
      value: unquoteValue(value!),
    }));
    const fields = [...metadata.children, ...flowFields];
    const [name, namespace] = [findField(fields, "name"), findField(fields, "namespace")];
    if (!name) return [];
    const hasNamespace = namespace && !["", "null", "~"].includes(namespace.value);
    return { kind: kind.value, name: name.value, namespace: hasNamespace ? namespace : undefined };
  });
}

function unquoteValue(value: string): string {
  return value
    .replace(/(?:^|\s)#.*/, "")
    .trim()
    .replace(/,$/, "")
    .replace(/^(["'])(.*)\1$/, "$2");
}
