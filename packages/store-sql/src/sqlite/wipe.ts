/** Zeroes the unused middles of a file's pages, as laid out in https://www.sqlite.org/fileformat2.html#b_tree_pages. */
import { closeSync, fdatasync, openSync, read, readSync, statSync, writeSync } from "node:fs";
import { promisify } from "node:util";
import type { Connection } from "./connection.js";

/** So much is read at once, and wiped under one lock. */
const CHUNK_BYTES = 2 * 2 ** 20;
/** By a page's first byte, if it belongs to a table or an index. Any other page starts with a page number. */
const HEADER_BYTES: Record<number, number> = { 2: 12, 5: 12, 10: 8, 13: 8 };
/** In a larger file, the first byte of a page number could be one of those. */
const MAX_PAGES = 2 ** 25;
const ZEROS = Buffer.alloc(2 ** 16);

/** By inode. They stay open, since closing any descriptor of a file drops all of this process's locks on it. */
const descriptors = new Map<string, number>();

/** Node closes a worker thread's descriptors when that ends, and the other threads' locks would go with them. */
export function canWipe(): boolean {
  return process.getBuiltinModule("node:worker_threads").isMainThread;
}

/** Call it once the WAL has been emptied. It changes no byte that is in use, so a crash midway harms nothing. */
export async function wipe(file: string, connection: Connection): Promise<void> {
  const fd = descriptors.get(inodeOf(file)) ?? openSync(file, "r+");
  descriptors.set(inodeOf(file), fd);
  await wipeEachChunk(file, fd, connection);
  // When a write splits a page, SQLite renumbers its neighbours, which can move one to the part that is done.
  await connection.emptyWal();
  await wipeEachChunk(file, fd, connection);
}

async function wipeEachChunk(file: string, fd: number, connection: Connection): Promise<void> {
  const chunk = Buffer.alloc(CHUNK_BYTES);
  for (let start = 0, { size } = statSync(file); start < size; start += CHUNK_BYTES) {
    const { bytesRead } = await promisify(read)(fd, chunk, 0, CHUNK_BYTES, start);
    if (strayBytesIn(chunk.subarray(0, bytesRead), pageSizeOf(fd)).length === 0) continue;
    await connection.editFile(() => {
      const pages = chunk.subarray(0, readSync(fd, chunk, 0, CHUNK_BYTES, start));
      for (const { length, byteOffset } of strayBytesIn(pages, pageSizeOf(fd)))
        writeSync(fd, ZEROS, 0, length, start + byteOffset);
    });
    await promisify(fdatasync)(fd);
  }
}

/** Closes the file's descriptor if no other connection relies on its locks. Leaving `alone` takes them again. */
export async function endWiping(file: string, connection: Connection): Promise<void> {
  const inode = inodeOf(file);
  const fd = descriptors.get(inode);
  if (fd !== undefined) await connection.alone(async () => descriptors.delete(inode) && closeSync(fd));
}

/** What lies between each page's cell pointers and its cells, unless that is all zeros. */
function strayBytesIn(pages: Buffer, pageSize: number): Buffer[] {
  const found: Buffer[] = [];
  for (let at = 0; at + pageSize <= pages.length; at += pageSize) {
    const page = pages.subarray(at, at + pageSize);
    const headerBytes = HEADER_BYTES[page.readUInt8(0)];
    if (!headerBytes) continue;
    const [start, end] = [headerBytes + 2 * page.readUInt16BE(3), page.readUInt16BE(5) || pageSize];
    const gap = page.subarray(start, end);
    if (gap.equals(ZEROS.subarray(0, gap.length))) continue;
    // If a cell lies in the gap, the page is damaged, and its rows may yet be recovered.
    if (firstCellOf(page.subarray(headerBytes, start)) >= end) found.push(gap);
  }
  return found;
}

function firstCellOf(pointers: Buffer): number {
  let first = Infinity;
  for (let at = 0; at < pointers.length; at += 2) first = Math.min(first, pointers.readUInt16BE(at));
  return first;
}

/** Throws for a file whose pages could be mistaken. */
function pageSizeOf(fd: number): number {
  const header = Buffer.alloc(100);
  readSync(fd, header, 0, 100, 0);
  if (header.readUInt32BE(52) > 0) throw new Error("turn its auto_vacuum off, and run VACUUM.");
  if (header.readUInt8(20) > 0 || header.readUInt32BE(28) >= MAX_PAGES)
    throw new Error("it has reserved bytes or too many pages, so run VACUUM yourself.");
  return header.readUInt16BE(16) === 1 ? 2 ** 16 : header.readUInt16BE(16);
}

function inodeOf(file: string): string {
  const { dev, ino } = statSync(file, { bigint: true });
  return `${dev}:${ino}`;
}
