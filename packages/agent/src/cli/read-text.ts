import type { Readable } from "node:stream";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { UsageError } from "./status.js";

/** Reads UTF-8, or what a byte-order mark says. `name` is what errors call the stream. */
export async function readText(stream: Readable, name: string, maxBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream) {
      size += chunk.length;
      if (size > maxBytes) throw new Error(`it is over the limit of ${maxBytes.toLocaleString("en")} bytes`);
      chunks.push(chunk);
    }
    const bytes = Buffer.concat(chunks);
    const text = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
    if (text.includes("\0")) throw new TypeError("NUL in text");
    return text;
  } catch (cause) {
    const reason =
      cause instanceof TypeError ? "it is not UTF-8 text; save it as UTF-8" : (cause as Error).message;
    throw new UsageError(`Cannot read ${name}: ${reason}.`, { cause });
  }
}
