/** The lexical rules needed to tell code from comments and string literals. */
export interface Language {
  name: "go" | "java" | "python" | "javascript";
  /** Matches a string literal as group 1, or text to ignore. A closing delimiter is optional, to avoid backtracking. */
  tokens: RegExp;
  /** Matches a placeholder of the language's format strings. */
  placeholder: RegExp;
}

const C_COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const DOUBLE_QUOTED = String.raw`"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?`;
const SINGLE_QUOTED = DOUBLE_QUOTED.replaceAll('"', "'");
const TRIPLE_QUOTED = String.raw`"""[^]*?(?:(?<!\\)"""|$)`;
const INTERPOLATION = String.raw`\$\{(?:[^{}]|\{[^{}]*\}){0,400}\}`;
const TEMPLATE_LITERAL = String.raw`\x60(?:[^\x60\\$]+|\\[^]|${INTERPOLATION}|\$)*\x60?`;
const REGEX_LITERAL = String.raw`/(?<=(?:[(,=:[!&|?]|=>|return) ?/)(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,400}/`;
const PRINTF_VERB = String.raw`%(?:\(\w+\)|\[\d+\]|\d+\$)?[-+#0,]*[\d*]*(?:\.[\d*]+)?[a-zA-Z]`;
const BRACE_FIELD = String.raw`\{(?:[^{}]|\{[^{}]*\}){0,400}\}`;

function defineLanguage(
  name: Language["name"],
  ignored: string[],
  strings: string[],
  placeholders: string[],
): Language {
  return {
    name,
    tokens: new RegExp(`${ignored.join("|")}|(${strings.join("|")})`, "g"),
    placeholder: new RegExp([PRINTF_VERB, ...placeholders].join("|"), "g"),
  };
}

const LANGUAGES_BY_FILE_NAME: [RegExp, Language][] = [
  [/\.go$/, defineLanguage("go", [C_COMMENT], [DOUBLE_QUOTED, SINGLE_QUOTED, "`[^`]*`?"], [])],
  [
    /\.java$/,
    defineLanguage("java", [C_COMMENT], [TRIPLE_QUOTED, DOUBLE_QUOTED, SINGLE_QUOTED], [String.raw`\{\d*\}`]),
  ],
  [
    /\.py$/,
    defineLanguage(
      "python",
      ["#.*"],
      [TRIPLE_QUOTED, TRIPLE_QUOTED.replaceAll('"', "'"), DOUBLE_QUOTED, SINGLE_QUOTED],
      [BRACE_FIELD],
    ),
  ],
  [
    /\.(?:[cm]?[jt]s|[jt]sx)$/,
    defineLanguage(
      "javascript",
      [C_COMMENT, REGEX_LITERAL],
      [DOUBLE_QUOTED, SINGLE_QUOTED, TEMPLATE_LITERAL],
      [INTERPOLATION],
    ),
  ],
];

export function detectLanguage(path: string): Language | undefined {
  return LANGUAGES_BY_FILE_NAME.find(([fileName]) => fileName.test(path))?.[1];
}

/** Replaces each comment with spaces and each string literal with `"___"`. Offsets are the same as in `text`. */
export function maskCode(text: string, { tokens }: Language): string {
  return text.replace(tokens, (token, literal: string | undefined) =>
    literal && literal.length > 1 ? `"${"_".repeat(token.length - 2)}"` : " ".repeat(token.length),
  );
}

/** Returns the start and end offsets of the string literals in `maskedCode`, with their delimiters. */
export function listLiteralRanges(maskedCode: string): [start: number, end: number][] {
  return [...maskedCode.matchAll(/"_*"/g)].map(({ 0: literal, index }) => [index, index + literal.length]);
}

/** Removes the delimiters of a string literal. */
export function unquoteLiteral(literal: string): string {
  const delimiterLength = /^(?:"""|''')/.test(literal) ? 3 : 1;
  return literal.slice(delimiterLength, -delimiterLength);
}
