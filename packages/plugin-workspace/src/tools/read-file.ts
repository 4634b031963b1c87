import type { Stats } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import type { ToolOutput } from "@vellumai/plugin-api";
import { counted } from "../characters.js";
import { locateExisting, type Place, requireFile } from "../files/confine.js";
import { type Encoding, encodingOf, HEAD_BYTES, notText, READ_FLAGS } from "../files/encoding.js";
import { type Position, takePage } from "../files/page.js";
import { noteSeen, versionOf } from "../files/seen.js";
import { Refusal } from "../refusal.js";
import type { Job } from "./definitions.js";

export interface ReadInput {
  path: string;
  offset?: number;
  column?: number;
  limit?: number;
  max_chars?: number;
  include_encoded?: boolean;
}

const CHUNK_BYTES = 256 * 1024;
// What every vendor accepts. An image that one refuses would fail each later request of the conversation.
const IMAGE_TYPES = ["png", "jpeg", "gif", "webp"];
const MAX_IMAGE_BYTES = 3_750_000;
const MAX_IMAGE_SIDE = 8000;

export async function run(input: ReadInput, job: Job): Promise<ToolOutput> {
  const place = await locateExisting(job, input.path);
  requireFile(place.name, place.stats);
  if (job.settings.readOnly) return read(place, input, job);
  // Taken first, so that a change made during the reading counts as unseen.
  const version = await versionOf(place);
  const output = await read(place, input, job);
  await noteSeen(place, version, job);
  return output;
}

async function read(
  { absolute, name, stats }: Place & { stats: Stats },
  input: ReadInput,
  job: Job,
): Promise<ToolOutput> {
  const file = await open(absolute, READ_FLAGS);
  try {
    const encoding = encodingOf(await readAt(file, 0, HEAD_BYTES));
    if (!encoding) return await asImage(await readAt(file, 0, MAX_IMAGE_BYTES), name, stats.size);

    const from = { line: input.offset ?? 1, column: input.column ?? 1 };
    const { lines, next, lastLine, hasEncoded } = await takePage(decoded(file, encoding, job.signal), from, {
      maxLines: input.limit ?? Number.POSITIVE_INFINITY,
      maxChars: input.max_chars ?? job.settings.pageChars,
      showsEncoded: input.include_encoded ?? false,
    });
    if (lastLine === 0) return `[${name} is empty.]`;
    if (lines.length === 0) {
      throw new Refusal(`${name} has ${counted(lastLine, "line")}, so offset ${from.line} is past its end.`);
    }

    // Notices go first, where they survive a plugin that cuts long results.
    const text = lines.join("\n");
    const notices: string[] = [];
    if (next) notices.push(`[${name} (${stats.size} bytes) is truncated. ${howToGoOn(next)}]\n`);
    if (hasEncoded) notices.push("[Encoded data is left out, unless include_encoded is set.]\n");
    if (text.includes("\ufffd")) {
      notices.push(`[\ufffd may stand for bytes that are not valid ${encoding}.]\n`);
    }
    return notices.join("") + text;
  } finally {
    await file.close();
  }
}

function howToGoOn({ line, column }: Position): string {
  const start = column > 1 ? `offset ${line} and column ${column}` : `offset ${line}`;
  return `For the next page, call read_file with ${start}; max_chars sets the size of a page.`;
}

async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

async function* decoded(file: FileHandle, encoding: Encoding, signal: AbortSignal): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding);
  for (let position = 0; ; ) {
    signal.throwIfAborted();
    const bytes = await readAt(file, position, CHUNK_BYTES);
    yield decoder.decode(bytes, { stream: bytes.length > 0 });
    if (bytes.length === 0) return;
    position += bytes.length;
  }
}

async function asImage(bytes: Buffer, name: string, size: number): Promise<ToolOutput> {
  const { imageDimensionsFromData } = await import("image-dimensions");
  const image = imageDimensionsFromData(bytes);
  if (!image || !IMAGE_TYPES.includes(image.type)) {
    throw new Refusal(`${notText(name)} (${size} bytes). read_file shows text, PNG, JPEG, GIF and WebP.`);
  }
  const content = `${name} is an image of ${image.width}x${image.height} pixels and ${size} bytes.`;
  if (size > MAX_IMAGE_BYTES || Math.max(image.width, image.height) > MAX_IMAGE_SIDE) {
    throw new Refusal(
      `${content} The most that can be shown is ${MAX_IMAGE_SIDE} pixels a side and ${MAX_IMAGE_BYTES} bytes.`,
    );
  }
  const source = {
    type: "base64",
    media_type: `image/${image.type}`,
    data: bytes.toString("base64"),
  } as const;
  return { content, contentBlocks: [{ type: "image", source }] };
}
