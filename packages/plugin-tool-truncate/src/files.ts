import type { ContentBlock, FileContent } from "@vellumai/plugin-api";

const UTF_16 = /^(\xff\xfe|\xfe\xff)/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what text never has
const NOT_TEXT = /^%PDF-|[\0-\x06\x0e-\x19]/;

/** How much text a block holds as a file: the characters extracted from it, or else the bytes of a text file. */
function textSizeOf(block: ContentBlock): number {
  if (block.type !== "file") return 0;
  if (block.extracted_text !== undefined) return block.extracted_text.length;
  const data = dataOf(block);
  const head = Buffer.from(data.slice(0, 1024), "base64").toString("latin1");
  return UTF_16.test(head) || !NOT_TEXT.test(head) ? Buffer.byteLength(data, "base64") : 0;
}

/** Cuts the largest text files to their starts until all fit in `limit`, with a notice after each. Null if they fit. */
export function shortenFiles(blocks: readonly ContentBlock[], limit: number): ContentBlock[] | null {
  const sizes = blocks.map(textSizeOf);
  const ascending = sizes.filter(Boolean).sort((a, b) => a - b);
  let [left, share] = [limit, Number.POSITIVE_INFINITY];
  for (const [index, size] of ascending.entries()) {
    share = Math.floor(left / (ascending.length - index));
    if (size > share) break;
    left -= size;
  }
  if (sizes.every((size) => size <= share)) return null;
  return blocks.flatMap((block, index) => {
    const size = sizes[index] ?? 0;
    if (block.type !== "file" || size <= share) return [block];
    const start = startOf(block, share);
    const unit = block.extracted_text === undefined ? "bytes" : "characters";
    const name = JSON.stringify(block.source.filename ?? "The file");
    const text = `[Truncated: ${name} has ${size} ${unit}, and only the first ${textSizeOf(start)} are shown.]`;
    return [start, { type: "text", text }];
  });
}

/** The bytes are cut as they are, so that the provider finds their encoding as it would have. */
function startOf(file: FileContent, room: number): FileContent {
  if (file.extracted_text !== undefined) {
    return { ...file, extracted_text: structuredClone(file.extracted_text.slice(0, room).toWellFormed()) };
  }
  const bytes = Buffer.from(dataOf(file).slice(0, Math.ceil(room / 3) * 4 + 4), "base64");
  const lineEnd = bytes.lastIndexOf("\n", room - 1) + 1;
  let end = lineEnd > room / 2 ? lineEnd : room;
  if (UTF_16.test(bytes.toString("latin1", 0, 2))) end += end % 2;
  else while (end > room - 3 && (bytes[end] ?? 0) >> 6 === 0b10) end--;
  return { ...file, source: { ...file.source, type: "base64", data: bytes.toString("base64", 0, end) } };
}

function dataOf({ source }: FileContent): string {
  return source.type === "base64" ? source.data : "";
}
