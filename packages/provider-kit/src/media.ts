import { windows1252toString } from "@exodus/bytes/single-byte.js";
import type { FileContent, ImageContent } from "@vellumai/plugin-api";
import { imageDimensionsFromData } from "image-dimensions";
import type { Metadata } from "./metadata.js";
import type { VendorRules } from "./vendors.js";

/** Whose rules a request must keep. Anything unknown is treated as OpenAI's. */
export type Family = "anthropic" | "google" | "openai";

/** The model that a request is for. */
export interface Reader {
  readonly family: Family;
  readonly mediaTypes: readonly string[];
  /** The key of `providerMetadata` under which its server's own data is kept. */
  readonly origin: string;
  readonly rules: VendorRules;
}

export interface MediaPart {
  type: "media";
  mediaType: string;
  /** In base64. */
  data: string;
  filename: string | undefined;
  providerMetadata: Metadata;
}

export type Part = MediaPart | { type: "text"; text: string; providerMetadata?: Metadata };

/** What every vendor reads, by the first bytes of each format. */
const SIGNATURES: Readonly<Record<string, RegExp>> = {
  "image/jpeg": /^\xff\xd8\xff/,
  "image/png": /^\x89PNG/,
  "image/gif": /^GIF8[79]a/,
  "image/webp": /^RIFF.{4}WEBP/s,
  "application/pdf": /^%PDF-/,
};
const COMMON_MEDIA = Object.keys(SIGNATURES);
const BYTE_ORDER_MARKS: Readonly<Record<string, string>> = { "\xff\xfe": "utf-16le", "\xfe\xff": "utf-16be" };
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what text never has
const BINARY = /[\0-\x06\x0e-\x19]/;
const NEVER_TEXT = /^image\/(?!svg)|pdf$|zip$/;
const ANTHROPIC_IMAGES = { pixels: 8_000, base64Length: 5 * 1024 * 1024 };

export function mediaTypesOf(family: Family): readonly string[] {
  return family === "google" ? [...COMMON_MEDIA, "audio/*", "video/*"] : COMMON_MEDIA;
}

function headOf({ source }: ImageContent | FileContent): string {
  return source.type === "base64"
    ? Buffer.from(source.data.slice(0, 1_024), "base64").toString("latin1")
    : "";
}

/** The bytes outrank the declared type, which browsers guess from the file's name. */
export function mediaTypeOf(block: ImageContent | FileContent): string {
  const head = headOf(block);
  const declared = block.source.media_type.replace(/;.*/s, "").trim().toLowerCase().replace("/jpg", "/jpeg");
  return COMMON_MEDIA.find((type) => SIGNATURES[type]?.test(head)) ?? declared;
}

/** Media that a vendor refuses would fail every later request too, so it is sent as words instead. */
export function mediaPart(
  block: ImageContent | FileContent,
  { family, mediaTypes }: Pick<Reader, "family" | "mediaTypes">,
): Part {
  const { source, providerMetadata } = block;
  const data = source.type === "base64" ? source.data : "";
  const head = headOf(block);
  const mediaType = mediaTypeOf(block);
  const extracted = block.type === "file" ? block.extracted_text : undefined;
  const label = `Attachment ${JSON.stringify({ name: source.filename, type: mediaType })}`;

  const isNamed = mediaTypes.includes(mediaType);
  const isText =
    data !== "" &&
    !isNamed &&
    !NEVER_TEXT.test(mediaType) &&
    (head.slice(0, 2) in BYTE_ORDER_MARKS || mediaType.startsWith("text/") || !BINARY.test(head));
  const isReadable = isNamed || (!isText && mediaTypes.includes(mediaType.replace(/\/.*/s, "/*")));
  // Few servers that speak OpenAI's protocol take documents.
  const prefersText = extracted !== undefined && family === "openai";

  if (data && isReadable && !prefersText) {
    if (family === "anthropic" && mediaType.startsWith("image/") && isOversize(data)) {
      return { type: "text", text: `[${label} cannot be shown: it is over 5 MB or 8,000 pixels.]` };
    }
    return { type: "media", mediaType, data, filename: source.filename, providerMetadata };
  }
  const text = extracted ?? (isText ? decode(Buffer.from(data, "base64"), head) : undefined);
  return { type: "text", text: text === undefined ? `[${label} cannot be shown.]` : `[${label}]\n${text}` };
}

function isOversize(data: string): boolean {
  if (data.length > ANTHROPIC_IMAGES.base64Length) return true;
  const size = imageDimensionsFromData(Buffer.from(data, "base64"));
  return size !== undefined && Math.max(size.width, size.height) > ANTHROPIC_IMAGES.pixels;
}

/** Text that is not Unicode is most often Windows' Western encoding, unless only a stray byte is wrong. */
function decode(bytes: Buffer, head: string): string {
  const text = new TextDecoder(BYTE_ORDER_MARKS[head.slice(0, 2)]).decode(bytes);
  const isUnicode = !text.includes("\ufffd") || /[^\0-\x7f\ufffd]/.test(text);
  return isUnicode ? text : windows1252toString(bytes);
}
