// biome-ignore-start lint/suspicious/noControlCharactersInRegex: these are the characters to escape
const UNSAFE = /[\0\x01\uD7FF-\uDFFF]/gu;
const ESCAPED = /\x01[01]|\uD7FF[0-9a-f]{3}/g;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: these are the characters to escape

/**
 * Databases cut or refuse NUL, and turn every lone surrogate into U+FFFD, which would make two users one.
 * Each is escaped with the character next to it in Unicode, so the order of strings is kept.
 */
export function escapeText(text: string): string {
  return text.replace(UNSAFE, (character) => {
    const code = character.charCodeAt(0);
    return code < 2 ? `\x01${code}` : `\uD7FF${code.toString(16).slice(1)}`;
  });
}

export function unescapeText(text: string): string {
  return text.replace(ESCAPED, (escaped) => {
    const digits = escaped.slice(1);
    return String.fromCharCode(Number.parseInt(digits.length === 1 ? digits : `d${digits}`, 16));
  });
}
