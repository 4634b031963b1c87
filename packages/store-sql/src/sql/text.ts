// biome-ignore-start lint/suspicious/noControlCharactersInRegex: these are the characters to escape
const UNSAFE = /[\0\x01\uD7FF-\uDFFF]/gu;
const ESCAPED = /\x01[01]|\uD7FF[0-9a-f]{3}|\x012.*?\x013/gs;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: these are the characters to escape

/** These enclose a tenant's id at the start of a key. No text escapes to either. */
export const TENANT_START = "\x012";
export const TENANT_END = "\x013";

/** Text as it is stored, which is bound unchanged. */
export class Escaped {
  constructor(readonly text: string) {}
}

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
    if (escaped.startsWith(TENANT_START)) return "";
    const digits = escaped.slice(1);
    return String.fromCharCode(Number.parseInt(digits.length === 1 ? digits : `d${digits}`, 16));
  });
}
