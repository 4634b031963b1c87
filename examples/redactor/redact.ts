import { isUtf8 } from "node:buffer";

// The look-behinds start a match only at the start of a word, which keeps the search linear.
const SECRETS = /(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+|(?<![\w-])sk-[\w-]{16,}/g;
const LAST_WORD = /(?<![\w.+@-])[\w.+@-]*$/;

export function redact(text: string): string {
  return text.replace(SECRETS, "[redacted]");
}

/** The last word of a stream may yet turn out to be a secret, so it is held back as it is. */
export function redactStream({ text, isFinal }: { text: string; isFinal: boolean }): {
  text: string;
  hold: number;
} {
  const end = isFinal ? text.length : text.search(LAST_WORD);
  return { text: redact(text.slice(0, end)) + text.slice(end), hold: text.length - end };
}

/** Redacts in place every string of these blocks, and the text inside attached text files. */
export function redactAll(blocks: object): void {
  const fields = blocks as Record<string, unknown>;
  for (const [key, value] of Object.entries(fields)) {
    if (typeof value === "string")
      fields[key] = key === "data" && fields.type === "base64" ? redactFile(value) : redact(value);
    else if (typeof value === "object" && value !== null) redactAll(value);
  }
}

function redactFile(base64: string): string {
  const bytes = Buffer.from(base64, "base64");
  return isUtf8(bytes) ? Buffer.from(redact(bytes.toString())).toString("base64") : base64;
}
