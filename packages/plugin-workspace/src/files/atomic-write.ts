import { randomUUID } from "node:crypto";
import { access, constants, mkdir, open, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Place } from "./confine.js";

/** Replaces a file in one step, keeping its mode and owner. A crash leaves the old bytes or the new. */
export async function writeAtomically(
  { absolute, stats }: Place,
  bytes: Buffer,
  signal: AbortSignal,
): Promise<void> {
  const folder = dirname(absolute);
  // A rename would succeed on a file that its owner has made read-only.
  if (stats) await access(absolute, constants.W_OK);
  else await mkdir(folder, { recursive: true });

  const temporary = join(folder, `.${randomUUID()}.tmp`);
  const file = await open(temporary, "wx", stats ? 0o600 : 0o666);
  try {
    await file.writeFile(bytes);
    if (stats) {
      // Only root may give a file away, but a member may keep its group.
      await file.chown(stats.uid, stats.gid).catch(() => file.chown(-1, stats.gid).catch(() => {}));
      await file.chmod(stats.mode);
    }
    await file.sync();
    await file.close();
    signal.throwIfAborted();
    await rename(temporary, absolute);
  } catch (error) {
    await file.close().finally(() => rm(temporary, { force: true }));
    throw error;
  }
  await syncFolder(folder);
}

/** Makes the rename outlast a power cut, where the file system can. The write has succeeded either way. */
async function syncFolder(path: string): Promise<void> {
  const folder = await open(path, "r").catch(() => null);
  await folder?.sync().catch(() => {});
  await folder?.close();
}
