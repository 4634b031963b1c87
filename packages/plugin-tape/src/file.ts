import { appendFileSync, closeSync, fchmodSync, fstatSync, mkdirSync, openSync, readSync } from "node:fs";
import { readFile, rename, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { TapeEntry } from "./entries.js";
import { checkHeader, decodeTape, encoder, encodeTape, HEADER } from "./format.js";

const MAX_BYTES = 256 * 2 ** 20;
const OWNER_ONLY = 0o600;

/** Starts a tape, or goes on with one. Any other file is refused, untouched. */
export function tapeWriter(file: string): (entry: TapeEntry) => void {
  mkdirSync(dirname(file), { recursive: true });
  const descriptor = openSync(file, "a+", OWNER_ONLY);
  try {
    const { size } = fstatSync(descriptor);
    const read = (position: number, length: number): Buffer => {
      const bytes = Buffer.alloc(length);
      return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
    };
    if (size === 0) appendFileSync(descriptor, HEADER);
    else checkHeader(read(0, 200).toString().split("\n")[0] ?? "", file);
    // Half a line, which a crash left, would spoil the next.
    if (size > 0 && read(size - 1, 1).toString() !== "\n") appendFileSync(descriptor, "\n");
    fchmodSync(descriptor, OWNER_ONLY);
  } finally {
    closeSync(descriptor);
  }
  const encode = encoder();
  return (entry) => appendFileSync(file, encode(entry), { mode: OWNER_ONLY });
}

export async function readTape(file: string): Promise<TapeEntry[]> {
  if ((await stat(file)).size > MAX_BYTES)
    throw new Error(`${file} is over the limit of 256 MiB for a tape.`);
  return decodeTape(await readFile(file, "utf8"), file);
}

/** Replaces the file in one step. */
export async function writeTape(file: string, entries: readonly TapeEntry[]): Promise<void> {
  const draft = `${file}.${process.pid}.new`;
  await writeFile(draft, encodeTape(entries), { mode: OWNER_ONLY });
  await rename(draft, file);
}
