import type { Readable } from "node:stream";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { UsageError } from "./status.js";

/** Reads UTF-8, or what a byte-order mark says. `name` is what errors call the stream. */
export async function readText(stream: Readable, name: string, maxBytes: number): Promise<string> {
  let text = "";
  for await (const piece of streamText(stream, name, maxBytes)) text += piece;
  return text;
}

/** The same text, a piece at a time. */
export async function* streamText(stream: Readable, name: string, maxBytes: number): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let size = 0;
  try {
    for await (const chunk of stream) {
      size += chunk.length;
      if (size > maxBytes) throw new Error(`it is over the limit of ${maxBytes.toLocaleString("en")} bytes`);
      decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? "utf-8", { fatal: true });
      const text = decoder.decode(chunk, { stream: true });
      if (text.includes("\0")) throw new TypeError("NUL in text");
      yield text;
    }
    yield decoder?.decode() ?? "";
  } catch (cause) {
    const reason =
      cause instanceof TypeError ? "it is not UTF-8 text; save it as UTF-8" : (cause as Error).message;
    throw new UsageError(`Cannot read ${name}: ${reason}.`, { cause });
  }
}
