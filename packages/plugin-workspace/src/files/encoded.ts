/** Longer than a key, a certificate or a token, which a task may need to see. */
const MIN_CHARS = 4096;

/** Base64 on one line, or wrapped by line feeds or by their escapes in JSON. */
const BASE64 = /(?<![\w+/-])[\w+/-]{60,}(?:(?:\n|\\n)[A-Za-z\d+/]{60,})*={0,2}/g;

/** Fits the note that `read_file` shows in place of encoded data, and no text that only speaks of it. */
export const ENCODED_NOTE = /\[\d+ characters of encoded data left out\]/;

export function encodedNote(data: string): string {
  return `[${data.length} characters of encoded data left out]`;
}

/** Splits a text so that its odd pieces are the long runs of encoded data, which no model can read. */
export function splitEncoded(text: string): string[] {
  const pieces: string[] = [];
  let from = 0;
  for (const { 0: run, index } of text.matchAll(BASE64)) {
    // A gene, a number or a list of digests lacks one of these.
    if (run.length < MIN_CHARS || ![/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(run))) continue;
    pieces.push(text.slice(from, index), run);
    from = index + run.length;
  }
  return [...pieces, text.slice(from)];
}

export function withoutEncoded(text: string): string {
  return splitEncoded(text)
    .map((piece, index) => (index % 2 === 1 ? encodedNote(piece) : piece))
    .join("");
}
