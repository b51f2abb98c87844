import * as z from "zod";
import { groupBy } from "../../core/arrays";

/** Removes unused blocks from YAML text, which is much cheaper than parsing them. */
export type PruneYaml = (text: string) => string;

const MANAGED_FIELDS = /^( {2}| {4})managedFields:\n(?=\1- apiVersion: )(?:\1[ -].*\n)+/gm;

/** Matches by kubectl's indentation, so text inside a value, which is indented further, is never changed. */
export const pruneManagedFields: PruneYaml = (text) => text.replace(MANAGED_FIELDS, "");

/** The keys to keep in a mapping, or in each mapping of a list. An empty tree keeps the whole value. */
type FieldTree = Map<string, FieldTree>;

/** Captures the indentation with any dash, the key, and the line ending if no value follows on that line. */
const KEY_LINE = /^( {0,64}(?:- )?)([^\s#-][^\n:]{0,320}):(?:(\n)| )/gm;
/** Excludes quoted keys, merge keys and Go's field names, which `normalizeObject` converts after parsing. */
const PLAIN_KEY = /^[a-z][\w./-]*$/;

/** Returns a function that removes the nested fields that none of `schemas` reads, from an object or a list. */
export function createSchemaPruner(schemas: z.ZodType[]): PruneYaml {
  const root = buildFieldTree(schemas);
  root.set("items", root);
  return (text) => pruneFields(text, root);
}

/** A field is kept whole if any schema reads it as something other than an object, such as a record. */
function buildFieldTree(schemas: z.core.$ZodType[]): FieldTree {
  const objects = schemas.map(unwrapSchema);
  if (!objects.every((schema) => schema instanceof z.ZodObject)) return new Map();
  const fields = objects.flatMap(({ shape }) => Object.entries<z.ZodType>(shape));
  return new Map(
    groupBy(fields, ([key]) => key).map((sameKey) => [
      sameKey[0][0],
      buildFieldTree(sameKey.map(([, field]) => field)),
    ]),
  );
}

/** Removes transforms, modifiers such as `optional`, and arrays. */
function unwrapSchema(schema: z.core.$ZodType): z.core.$ZodType {
  if (schema instanceof z.ZodPipe) return unwrapSchema(schema.in);
  return "unwrap" in schema ? unwrapSchema((schema as z.ZodOptional).unwrap()) : schema;
}

function pruneFields(text: string, root: FieldTree): string {
  const parents = [{ indent: -1, fields: root, isEmpty: false }];
  let pruned = "";
  let keptStart = 0;
  KEY_LINE.lastIndex = 0;
  for (let match; (match = KEY_LINE.exec(text));) {
    const [, prefix = "", key = "", lineEnding] = match;
    const indent = prefix.length;
    while (parents.at(-1)!.indent >= indent) parents.pop();
    const parent = parents.at(-1)!;
    const fields = parent.fields.get(key);
    const isFirstKey = parent.isEmpty || prefix.endsWith("- ");
    parent.isEmpty = false;
    if (fields?.size && lineEnding) {
      parents.push({ indent, fields, isEmpty: true });
      continue;
    }
    const blockEnd = (KEY_LINE.lastIndex = findBlockEnd(text, match.index, indent));
    if (fields || parent.fields === root || !PLAIN_KEY.test(key)) continue;
    // A mapping without any key would be parsed as null, so its first key stays, without a value.
    pruned += text.slice(keptStart, match.index) + (isFirstKey ? `${prefix}${key}:\n` : "");
    keptStart = blockEnd;
  }
  return pruned + text.slice(keptStart);
}

const blockEndPatterns: RegExp[] = [];

/** Returns the index of the first line after the value of the key at `start`. A list may have its key's indentation. */
function findBlockEnd(text: string, start: number, indent: number): number {
  const pattern = (blockEndPatterns[indent] ??= new RegExp(
    String.raw`\n(?!${" ".repeat(indent)}(?: |-\s)| *[#\n])`,
    "g",
  ));
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : text.length;
}
