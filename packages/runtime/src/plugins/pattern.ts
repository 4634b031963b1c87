/** An escape, a whole character class, a counted repeat, or a brace or bracket that stands alone. */
const PARTS = /\\(?:[pPu]\{[^}]*\}|.)|\[(?:\\.|[^\]\\])*\]|\{\d+(?:,\d*)?\}|[{}\]]|\(\?P</gsu;
const CLASS_PARTS = /\\[dDsSwW]-|-\\[dDsSwW]-?|\\./gsu;
const SPELLINGS: Readonly<Record<string, string>> = { "\\A": "^", "\\Z": "$", "\\z": "$", "(?P<": "(?<" };

/**
 * The validator reads patterns in Unicode mode, which refuses what other languages and a plain JavaScript
 * literal take, such as `\-` or `[\w-.]`. This gives the same pattern in a form that the mode accepts.
 */
export function unicodePattern(pattern: string): string {
  return pattern.replace(PARTS, (part) => {
    if (part.startsWith("[")) return part.replace(CLASS_PARTS, inClass);
    if (part.length === 1) return `\\${part}`;
    return SPELLINGS[part] ?? plainEscape(part);
  });
}

function inClass(part: string): string {
  return /\\[dsw]/i.test(part) ? part.replaceAll("-", "\\-") : plainEscape(part);
}

/** Rewrites escaped punctuation as a code point, which Unicode mode always accepts. */
function plainEscape(part: string): string {
  return /^\\[^a-z\d]$/iu.test(part) ? `\\u{${part.codePointAt(1)?.toString(16)}}` : part;
}
