import { listUnique } from "../core/arrays";
import type { ManifestLocation } from "../diagnose/model/finding";
import { formatCode } from "../diagnose/text/phrases";
import { formatSourceLine } from "../mine/patterns/source-location";
import { createExcerpt } from "./excerpt";
import { detectLanguage } from "./languages";
import { listManifests } from "./manifests";
import { VARIABLE, countSignificantCharacters, createFormat, matchesFormat } from "./message-format";

interface ManifestMatch {
  object: string;
  /** Undefined if the manifest sets no namespace. */
  location?: ManifestLocation;
  isNameTemplated: boolean;
  isGenerated: boolean;
}

const MANIFEST_FILE = /\.(?:ya?ml|json|jsonnet|libsonnet|tpl|tmpl|gotmpl|template|j2|jinja2?)$/;
const TEST_FILE = /(?:_test|\.test|\.spec)\.\w+$/;
const GENERATED_HEADER = /^\W*Code generated .*DO NOT EDIT/m;
const TEMPLATE_ACTION = /\{\{.*?\}\}|\$?\{[^{}]*\}|\$\(\w+\)|\$\w+|%[sv]/g;
/** The minimum count of letters and digits outside the actions of a templated name. */
const MIN_NAME_LITERAL_LENGTH = 4;
const MAX_MATCHES = 10_000;

/** Finds the lines that set a namespace in the manifests of `objects`, each of which is `Kind/name`. */
export class ManifestSearch {
  private readonly matches: ManifestMatch[] = [];
  private readonly kindField: RegExp;

  constructor(private readonly objects: string[]) {
    const kinds = listUnique(objects.map((object) => /^\w*/.exec(object)![0]));
    this.kindField = new RegExp(String.raw`\bkind["']?:\s+["']?(?:${kinds.join("|")})\b`);
  }

  isCandidateFile(path: string): boolean {
    const isSupported = MANIFEST_FILE.test(path) || detectLanguage(path) !== undefined;
    return this.objects.length > 0 && isSupported && !TEST_FILE.test(path);
  }

  searchFile(path: string, text: string): void {
    if (!this.kindField.test(text)) return;
    const isGenerated = GENERATED_HEADER.test(text);
    for (const { kind, name, namespace } of listManifests(path, text)) {
      const nameFormat = createFormat(name.replace(TEMPLATE_ACTION, VARIABLE));
      const isNameTemplated = nameFormat.length > 1;
      if (isNameTemplated && countSignificantCharacters(nameFormat) < MIN_NAME_LITERAL_LENGTH) continue;
      for (const object of this.objects) {
        if (!object.startsWith(`${kind}/`) || !matchesFormat(nameFormat, object.slice(kind.length + 1)))
          continue;
        const location = namespace && createLocation(object, path, namespace.line, namespace.text);
        if (this.matches.length < MAX_MATCHES)
          this.matches.push({ object, location, isNameTemplated, isGenerated });
      }
    }
  }

  /** Returns every manifest with the name of `object`, or else the only one whose templated name can expand to it. */
  selectLocations(object: string, isComplete: boolean): ManifestLocation[] {
    const allMatches = this.matches.filter((match) => match.object === object);
    const matches = allMatches.every(({ isGenerated }) => isGenerated)
      ? allMatches
      : allMatches.filter(({ isGenerated }) => !isGenerated);
    const exactMatches = matches.filter(({ isNameTemplated }) => !isNameTemplated);
    const selected = matches.length === 1 && isComplete ? matches : exactMatches;
    return selected.flatMap(({ location }) => location ?? []);
  }
}

function createLocation(object: string, path: string, line: number, text: string): ManifestLocation {
  const statement = createExcerpt(text);
  const fix = `Remove the namespace of ${formatCode(object)} at ${formatCode(formatSourceLine({ path, line }))}: ${formatCode(statement)}`;
  return { path, line, statement, object, fix };
}
